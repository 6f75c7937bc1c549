#include "compute/engine_state.hpp"
#include "compute/stream.hpp"
#include "plan/choice.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t most_recent_plans = 32;

void check_result(View result, Shape expected) {
  if (result.shape != expected) {
    throw Error(fmt::format("the result must be {} {}, but its view is {} {}",
                            to_string(expected.size), to_string(expected.format),
                            to_string(result.shape.size), to_string(result.shape.format)));
  }
  check_view(result, "result");
}

/// For images too large for the device: a pass at a time, through host memory.
void run_in_tiles(Runner& runner, std::span<const Pass> passes, View source, MutableView result,
                  const RunOptions& options) {
  Image held = overlap(source, result) ? Image::copy_of(source) : Image();
  for (const Pass& pass : passes) {
    const bool is_last = &pass == &passes.back();
    Image made = is_last ? Image() : runner.allocate(pass.result);
    Tiler(runner, pass, options)
        .run({held.view().data != nullptr ? View(held.view()) : source}, whole_of(pass.result.size),
             is_last ? result : made.view());
    held = std::move(made);
  }
}

} // namespace

void check_view(View view, std::string_view role) {
  Pipeline().result_shape(view.shape);
  if (view.data == nullptr) {
    throw Error(fmt::format("the {} has no pixels", role));
  }
  if (view.shape.size.height > 1 &&
      static_cast<std::size_t>(std::abs(view.stride)) < view.shape.row_bytes()) {
    throw Error(fmt::format("the {}'s stride is {} bytes, but a row takes {}", role, view.stride,
                            view.shape.row_bytes()));
  }
}

std::shared_ptr<const Prepared> Engine::State::prepare(const Pipeline& pipeline, Shape source,
                                                       bool source_on_device,
                                                       const RunOptions& options) {
  std::unique_lock lock(mutex);
  const auto found = std::ranges::find_if(recent, [&](const auto& known) {
    return known->source == source && known->variant == options.variant &&
           known->source_on_device == source_on_device && known->pipeline == pipeline;
  });
  if (found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
    return recent.front();
  }
  lock.unlock();

  auto made = std::make_shared<Prepared>(
      Prepared{pipeline, source, options.variant, source_on_device, plan_passes(pipeline, source)});
  const auto load = [&](const Tuning* tuned) {
    return runner.load(
        [&](const Device& limits) {
          return plan_chain(made->passes, source,
                            {limits, options.variant, source_on_device, false, tuned});
        },
        options.profile);
  };
  made->chain = load(&tuning);
  if (!made->chain && !tuning.empty()) {
    made->chain = load(nullptr); // The tuned layout may take more room.
  }

  lock.lock();
  recent.push_front(made);
  recent.resize(std::min(recent.size(), most_recent_plans));
  return made;
}

Engine::Engine(const std::string& selector) : Engine(find_device(selector)) {}
Engine::Engine(const Device& device)
    : state_(using_driver(device, [&] { return std::make_unique<State>(device); })) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

const Device& Engine::device() const { return state_->runner.device(); }

Image Engine::allocate(Shape shape) const {
  Pipeline().result_shape(shape);
  return using_driver(device(), [&] { return state_->runner.allocate(shape); });
}

void Engine::run(const Pipeline& pipeline, View source, MutableView result,
                 const RunOptions& options) const {
  check_view(source, "source");
  using_driver(device(), [&] {
    const auto prepared = state_->prepare(pipeline, source.shape, false, options);
    check_result(result, prepared->passes.back().result);
    if (!prepared->chain ||
        !state_->runner.run(*prepared->chain, {{source}, result, options.profile})) {
      run_in_tiles(state_->runner, prepared->passes, source, result, options);
    }
  });
}

Image Engine::run(const Pipeline& pipeline, View source, const RunOptions& options) const {
  Image result = allocate(pipeline.result_shape(source.shape));
  run(pipeline, source, result.view(), options);
  return result;
}

void Engine::stream(const Pipeline& pipeline, Shape source, const RowReader& read,
                    const RowWriter& write, const RunOptions& options) const {
  using_driver(device(), [&] {
    stream_passes(state_->runner, state_->prepare(pipeline, source, false, options)->passes, read,
                  write, options);
  });
}

std::size_t Engine::stream_bytes(const Pipeline& pipeline, Shape source) {
  return streaming_bytes(plan_passes(pipeline, source));
}

DeviceImage Engine::upload(View source, Layout layout) const {
  check_view(source, "source");
  return using_driver(device(), [&] {
    Runner& runner = state_->runner;
    layout = choose_layout({layout}, device());
    const auto loaded = runner.load([&](const Device& limits) {
      return plan_chain({}, source.shape, {limits, {layout}, false, true});
    });
    const auto block = loaded ? runner.keep(loaded->job[*loaded->job.output]) : nullptr;
    if (!block || !runner.run(*loaded, {{source}, block->memory})) {
      throw UnsupportedError(fmt::format("{} cannot hold a {} image as {}", device().name,
                                         to_string(source.shape.size), name_of(layout)));
    }
    return DeviceImage(std::make_shared<DeviceImage::State>(
        DeviceImage::State{&runner, source.shape, layout, block}));
  });
}

void Engine::run(const Pipeline& pipeline, const DeviceImage& source, MutableView result,
                 const RunOptions& options) const {
  const DeviceImage::State& image = source.state();
  if (image.runner != &state_->runner) {
    throw Error("the image was uploaded by another engine");
  }
  RunOptions fixed = options;
  fixed.variant.layout = image.layout;
  if (options.variant.layout != Layout::automatic && options.variant.layout != image.layout) {
    throw UnsupportedError(fmt::format("the image was uploaded as {}, not as {}",
                                       name_of(image.layout), name_of(options.variant.layout)));
  }
  using_driver(device(), [&] {
    const auto prepared = state_->prepare(pipeline, image.shape, true, fixed);
    check_result(result, prepared->passes.back().result);
    if (!prepared->chain ||
        !state_->runner.run(*prepared->chain, {{image.block->memory}, result, options.profile})) {
      throw UnsupportedError(fmt::format("{} cannot hold every step at once", device().name));
    }
  });
}

void Engine::prepare(const Pipeline& pipeline, Shape source, const Variant& variant) const {
  using_driver(device(), [&] { state_->prepare(pipeline, source, false, {variant}); });
}

std::vector<std::string> Engine::program_sources(const Pipeline& pipeline, Shape source,
                                                 const Variant& variant) const {
  std::vector<std::string> sources;
  const JobRequest request{.device = device(), .variant = variant, .tuning = &state_->tuning};
  for (Launch& launch : plan_chain(plan_passes(pipeline, source), source, request).launches) {
    sources.push_back(std::move(launch.program));
  }
  return sources;
}

} // namespace texel
