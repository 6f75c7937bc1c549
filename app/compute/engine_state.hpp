#pragma once

#include "compute/sections.hpp"
#include "compute/tuning_cache.hpp"

#include <texel/engine.hpp>

#include <list>

namespace texel {

/// What a pipeline comes to for one shape and variant.
struct Prepared {
  Pipeline pipeline;
  Shape source;
  Variant variant;
  bool source_on_device = false;

  std::vector<Pass> passes{};
  std::size_t layer_bytes = 0;
  std::optional<Loaded> chain{}; ///< Nothing if the whole images do not fit the device.
};

struct Engine::State {
  explicit State(const Device& device) : runner(device), tuning(load_tuning(device)) {}

  /// Remembers recent answers: working out the weights of a resize can take longer than running it.
  std::shared_ptr<const Prepared> prepare(const Pipeline& pipeline, Shape source,
                                          bool source_on_device, const RunOptions& options);

  Call call(const RunOptions& options) { return {runner, tuning, options}; }
  /// Runs the whole chain at once, or returns false if the device has no room for that.
  bool run_whole(const Prepared& prepared, RunInput source, MutableView result,
                 const RunOptions& options);

  Runner runner;
  const Tuning tuning;
  std::mutex mutex;
  std::list<std::shared_ptr<const Prepared>> recent;
};

struct DeviceImage::State {
  const Runner* runner;
  Shape shape;
  Layout layout;
  std::shared_ptr<const Block> block;
};

} // namespace texel
