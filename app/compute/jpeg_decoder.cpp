#include "compute/jpeg_decoder.hpp"

#include "compute/engine_state.hpp"
#include "compute/jpeg_index.hpp"

#include <algorithm>

namespace texel {
namespace {

/// The planes then stay in a CPU's cache, and few pages are touched for the first time.
constexpr std::size_t cached_bytes_per_unit = std::size_t{3} << 20;

std::size_t mcu_row_bytes(const JpegScan& scan) {
  return std::ranges::fold_left(jpeg::planes_for(scan, 1) | std::views::transform(&Surface::bytes),
                                0UZ, std::plus{});
}

/// A row of pixels takes chroma from two at most.
int mcu_rows_within(const JpegScan& scan, std::size_t bytes) {
  return static_cast<int>(
      std::min<std::size_t>(scan.mcus().height, std::max(2UZ, bytes / mcu_row_bytes(scan))));
}

} // namespace

struct JpegDecoder::State {
  State(Runner& own_runner, JpegScan own_scan, Profile* own_profile, JpegLimits own_limits)
      : runner(own_runner), scan(std::move(own_scan)), profile(own_profile),
        index(runner, scan, own_limits.scan_bytes, profile),
        mcu_rows(mcu_rows_within(scan,
                                 std::min(own_limits.plane_bytes,
                                          cached_bytes_per_unit * runner.device().compute_units))) {
  }

  /// Gives nothing if `work` finds the device out of memory.
  template <typename Work> auto attempt(const Work& work) {
    return using_driver(runner.device(), [&] {
      try {
        return work();
      } catch (const cl::Error& error) {
        if (!is_out_of_memory(error)) {
          throw;
        }
        return decltype(work()){};
      }
    });
  }

  bool submit(const Planner& plan, std::vector<RunInput> inputs, RunOutput output) {
    if (planes.empty()) {
      for (const Surface& plane : jpeg::planes_for(scan, mcu_rows)) {
        planes.push_back(runner.keep(plane, MemoryPool::Afterwards::reused));
      }
    }
    for (std::size_t c = 0; c < 3; ++c) {
      inputs.emplace_back(planes[std::min(c, planes.size() - 1)]->memory);
    }
    const std::optional<Loaded> loaded = runner.load(plan, profile);
    return loaded && runner.run(*loaded, {std::move(inputs), std::move(output), profile});
  }

  /// Fills as much of the planes as the next row can spare.
  bool decode_more() {
    if (decoded_mcus == index.end_mcu() && !index.advance()) {
      return false;
    }
    const int oldest_row = std::max(next_row - 1, 0) / scan.mcu_pixels().height;
    const jpeg::Range mcus = index.in_whole_rounds(
        {decoded_mcus, std::min(index.end_mcu(), (oldest_row + mcu_rows) * scan.mcus().width)});
    const jpeg::Range stretches = index.stretches_of(mcus);
    decoded_mcus = mcus.end;
    return submit(
        [&](const Device& limits) {
          return plan_decoding(scan, index.sizes(), mcu_rows, stretches, mcus, limits);
        },
        index.inputs(), {});
  }

  /// Decodes until some rows are ready, and returns the end of those. 0 if it gave up.
  int ready_rows() {
    for (;;) {
      const int whole = decoded_mcus / scan.mcus().width;
      const int waits_for_chroma = scan.step(scan.components.size() - 1).height - 1;
      const int end = whole == scan.mcus().height
                          ? scan.size.height
                          : whole * scan.mcu_pixels().height - waits_for_chroma;
      if (end > next_row) {
        return end;
      }
      if (!decode_more()) {
        return 0;
      }
    }
  }

  bool colour(int rows, RunOutput output) {
    const jpeg::Range range{next_row, next_row + rows};
    next_row = range.end;
    return submit(
        [&](const Device& limits) { return plan_colouring(scan, mcu_rows, range, limits); }, {},
        std::move(output));
  }

  Runner& runner;
  JpegScan scan;
  Profile* profile;
  jpeg::ScanIndex index;
  int mcu_rows;
  std::vector<std::shared_ptr<const Block>> planes;
  int decoded_mcus = 0;
  int next_row = 0;
};

JpegDecoder::JpegDecoder(const Engine& engine, JpegScan scan, Profile* profile, JpegLimits limits)
    : state_(using_driver(engine.device(), [&] {
        return std::make_unique<State>(engine.state_->runner, std::move(scan), profile, limits);
      })) {}

JpegDecoder::~JpegDecoder() = default;

std::size_t JpegDecoder::memory_bytes(const JpegScan& scan, JpegLimits limits) {
  return jpeg::ScanIndex::memory_bytes(scan, limits.scan_bytes) +
         mcu_rows_within(scan, limits.plane_bytes) * mcu_row_bytes(scan);
}

void JpegDecoder::prepare(const Engine& engine) {
  using_driver(engine.device(), [&] {
    engine.state_->runner.load([](const Device& limits) {
      return jpeg::plan_counting({{1, 1}, {1, 1}, 1}, 1, {}, limits);
    });
  });
}

bool JpegDecoder::read(MutableView rows) {
  return state_->attempt([&] {
    for (int done = 0; done < rows.shape.size.height;) {
      const int count =
          std::min(state_->ready_rows() - state_->next_row, rows.shape.size.height - done);
      if (count <= 0 || !state_->colour(count, rows.rows(done, count))) {
        return false;
      }
      done += count;
    }
    return true;
  });
}

std::optional<DeviceImage> JpegDecoder::read_on_device() {
  State& state = *state_;
  return state.attempt([&]() -> std::optional<DeviceImage> {
    const Shape shape{state.scan.size, {static_cast<int>(state.scan.components.size())}};
    state.mcu_rows = state.scan.mcus().height;
    while (state.decoded_mcus < state.scan.mcus().pixels()) {
      if (!state.decode_more()) {
        return std::nullopt;
      }
    }
    const auto block = state.runner.keep({storage_of(Layout::buffer, shape.format), shape.size},
                                         MemoryPool::Afterwards::reused);
    if (!state.colour(shape.size.height, block->memory)) {
      return std::nullopt;
    }
    return DeviceImage(std::make_shared<DeviceImage::State>(
        DeviceImage::State{&state.runner, shape, Layout::buffer, block}));
  });
}

} // namespace texel
