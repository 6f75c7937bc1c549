#include "compute/engine_state.hpp"
#include "compute/stream.hpp"
#include "plan/choice.hpp"
#include "plan/memory.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t most_recent_plans = 32;
/// A plan keeps its layers alive, and a program may make a new one for each frame.
constexpr std::size_t most_recent_layer_bytes = std::size_t{256} << 20;

void check_result(View result, Shape expected) {
  if (result.shape != expected) {
    throw Error(fmt::format("the result must be {} {}, but its view is {} {}",
                            to_string(expected.size), to_string(expected.format),
                            to_string(result.shape.size), to_string(result.shape.format)));
  }
  check_view(result, "result");
}

/// Prepares a small layer once for all runs. A large one is made for each, as far as it shows.
void keep_small_layer(const Call& call, Pass& pass) {
  constexpr std::size_t most_kept_bytes = std::size_t{8} << 20;
  if (!pass.layer_passes.empty() && pass.layer_passes.back().result.bytes() <= most_kept_bytes) {
    PlacedLayer& layer = *pass.step.layer;
    layer.image = std::make_shared<Image>(run_in_sections(
        call, pass.layer_passes, layer.image->view(), whole_of(layer.place.size())));
    pass.layer_passes.clear();
  }
}

/// What is left of a run once its last trim is measured.
struct Remainder {
  Pipeline pipeline;
  View source;
  Image held{};
};

Remainder past_trims(const Engine& engine, const Pipeline& pipeline, View source,
                     const RunOptions& options) {
  Remainder left{pipeline, source};
  while (std::optional<Trimming> cut = first_trim(left.pipeline)) {
    if (!cut->before.empty()) {
      left.held = engine.run(cut->before, left.source, options);
      left.source = left.held.view();
    }
    const std::optional<Rect> bounds = engine.content_bounds(left.source, cut->tolerance, options);
    left.source = left.source.region(bounds.value_or(whole_of(left.source.shape.size)));
    left.pipeline = std::move(cut->after);
  }
  return left;
}

} // namespace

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
  for (Pass& pass : made->passes) {
    made->layer_bytes += pass.step.layer ? pass.step.layer->image->shape().bytes() : 0;
    keep_small_layer(call(options), pass);
  }
  made->chain = call(options).load(
      [&](const Constraints& request) { return plan_chain(made->passes, source, request); },
      source_on_device);

  lock.lock();
  recent.push_front(made);
  const auto layer_bytes = recent | std::views::transform(&Prepared::layer_bytes);
  while (recent.size() > most_recent_plans ||
         (recent.size() > 1 &&
          std::ranges::fold_left(layer_bytes, 0UZ, std::plus{}) > most_recent_layer_bytes)) {
    recent.pop_back();
  }
  return made;
}

bool Engine::State::run_whole(const Prepared& prepared, RunInput source, MutableView result,
                              const RunOptions& options) {
  check_result(result, prepared.passes.back().result);
  if (!prepared.chain) {
    return false;
  }
  RunData data{{std::move(source)}, result, options.profile};
  std::list<Image> layers;
  for (const Pass& pass : prepared.passes) {
    if (pass.step.layer) {
      data.inputs.emplace_back(
          layer_for(call(options), pass, whole_of(pass.result.size), layers.emplace_back()));
    }
  }
  return runner.run(*prepared.chain, data);
}

Engine::Engine(const std::string& selector) : Engine(find_device(selector)) {}
Engine::Engine(const Device& device)
    : state_(using_driver(device, [&] { return std::make_unique<State>(device); })) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() {
  if (is_forked_from_drivers()) {
    std::ignore = state_.release(); // Giving it back to the driver could hang.
  }
}

const Device& Engine::device() const { return state_->runner.device(); }

Image Engine::allocate(Shape shape) const {
  check_shape(shape);
  return using_driver(device(), [&] { return state_->runner.allocate(shape); });
}

Shape Engine::result_shape(const Pipeline& pipeline, View source, const RunOptions& options) const {
  const Remainder left = past_trims(*this, pipeline, source, options);
  return left.pipeline.result_shape(left.source.shape);
}

void Engine::run(const Pipeline& pipeline, View source, MutableView result,
                 const RunOptions& options) const {
  check_view(source, "source");
  if (pipeline.needs_pixels()) {
    const Remainder left = past_trims(*this, pipeline, source, options);
    run(left.pipeline, left.source, result, options);
    return;
  }
  using_driver(device(), [&] {
    const auto prepared = state_->prepare(pipeline, source.shape, false, options);
    if (!state_->run_whole(*prepared, source, result, options)) {
      run_in_sections(state_->call(options), prepared->passes, source, whole_of(result.shape.size),
                      result);
    }
  });
}

Image Engine::run(const Pipeline& pipeline, View source, const RunOptions& options) const {
  const Remainder left = past_trims(*this, pipeline, source, options);
  Image result = allocate(left.pipeline.result_shape(left.source.shape));
  run(left.pipeline, left.source, result.view(), options);
  return result;
}

void Engine::stream(const Pipeline& pipeline, Shape source, const RowReader& read,
                    const RowWriter& write, const RunOptions& options) const {
  stream({&pipeline, 1}, source, read, {&write, 1}, options);
}

void Engine::stream(std::span<const Pipeline> pipelines, Shape source, const RowReader& read,
                    std::span<const RowWriter> writers, const RunOptions& options) const {
  if (pipelines.empty() || pipelines.size() != writers.size()) {
    throw Error("a stream needs at least one pipeline, and a writer for each");
  }
  if (std::ranges::any_of(pipelines, &Pipeline::needs_pixels)) {
    Image whole = allocate(source);
    read(whole.view());
    for (const auto& [pipeline, write] : std::views::zip(pipelines, writers)) {
      write(run(pipeline, whole.view(), options).view());
    }
    return;
  }
  using_driver(device(), [&] {
    std::vector<std::shared_ptr<const Prepared>> held;
    std::vector<std::span<const Pass>> plans;
    for (const Pipeline& pipeline : pipelines) {
      plans.emplace_back(
          held.emplace_back(state_->prepare(pipeline, source, false, options))->passes);
    }
    stream_plans(state_->call(options), read, plans, writers);
  });
}

std::size_t Engine::run_bytes(const Pipeline& pipeline, Shape source) {
  return whole_bytes(plan_passes(pipeline, source));
}

std::size_t Engine::stream_bytes(const Pipeline& pipeline, Shape source) {
  return stream_bytes({&pipeline, 1}, source);
}

std::size_t Engine::stream_bytes(std::span<const Pipeline> pipelines, Shape source) {
  std::vector<std::vector<Pass>> plans;
  std::size_t whole = 0;
  for (const Pipeline& pipeline : pipelines) {
    const std::vector<Pass>& passes = plans.emplace_back(plan_passes(pipeline, source));
    whole = std::max(whole, source.bytes() + whole_bytes(passes) + passes.back().result.bytes());
  }
  return std::ranges::any_of(pipelines, &Pipeline::needs_pixels)
             ? whole
             : streaming_bytes(std::vector<std::span<const Pass>>(plans.begin(), plans.end()));
}

DeviceImage Engine::upload(View source, Layout layout) const {
  check_view(source, "source");
  return using_driver(device(), [&] {
    Runner& runner = state_->runner;
    layout = choose_layout({layout}, device());
    const auto loaded = runner.load([&](const Device& limits) {
      return plan_chain({}, source.shape, {limits, {layout}, false, true});
    });
    const auto block =
        loaded ? runner.keep(loaded->submission[*loaded->submission.output]) : nullptr;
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
  const DeviceImage::State& image = *source.state_;
  if (image.runner != &state_->runner) {
    throw Error("the image was uploaded by another engine");
  }
  if (pipeline.needs_pixels()) {
    throw UnsupportedError("an uploaded image cannot be trimmed; trim it before the upload");
  }
  RunOptions fixed = options;
  fixed.variant.layout = image.layout;
  if (options.variant.layout != Layout::automatic && options.variant.layout != image.layout) {
    throw UnsupportedError(fmt::format("the image was uploaded as {}, not as {}",
                                       name_of(image.layout), name_of(options.variant.layout)));
  }
  using_driver(device(), [&] {
    const auto prepared = state_->prepare(pipeline, image.shape, true, fixed);
    if (!state_->run_whole(*prepared, image.block->memory, result, fixed)) {
      throw UnsupportedError(fmt::format("{} cannot hold every step at once", device().name));
    }
  });
}

void Engine::prepare(const Pipeline& pipeline, Shape source, const Variant& variant) const {
  using_driver(device(), [&] { state_->prepare(pipeline, source, false, {variant}); });
}

std::vector<std::string> Engine::program_sources(const Pipeline& pipeline, Shape source,
                                                 const Variant& variant) const {
  const Constraints request{.device = device(), .variant = variant, .tuning = &state_->tuning};
  std::vector<Launch> launches =
      plan_chain(plan_passes(pipeline, source), source, request).launches;
  if (const std::optional<Trimming> cut = first_trim(pipeline)) {
    launches.append_range(
        plan_bounds(cut->before.result_shape(source), cut->tolerance, request).launches);
  }
  return launches | std::views::transform(&Launch::program) | std::ranges::to<std::vector>();
}

} // namespace texel
