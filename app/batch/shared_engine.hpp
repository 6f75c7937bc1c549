#pragma once

#include <texel/engine.hpp>

#include <atomic>
#include <future>
#include <mutex>

namespace texel::batch {

/// An engine that starts while the first files are decoded. Any sooner, and loading the driver
/// would hold the dynamic loader's lock just when the workers need it to start.
class SharedEngine {
public:
  explicit SharedEngine(std::function<Device()> choose_device);
  /// One that is running already, and outlives this.
  explicit SharedEngine(const Engine& engine) : started_(&engine) {}

  /// Waits for the engine. Throws a NoDeviceError.
  const Engine& get() const;

  /// As `Engine::allocate`, but ordinary memory for as long as the engine is starting.
  Image allocate(Shape shape) const;

  /// The first call starts the engine and builds a pipeline's programs, in the background.
  void warm_up(const Pipeline& pipeline, Shape source, const Variant& variant);

private:
  std::shared_future<Engine> engine_;
  mutable std::atomic<const Engine*> started_ = nullptr;
  std::once_flag warming_started_;
  std::future<void> warming_;
};

} // namespace texel::batch
