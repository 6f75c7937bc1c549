#include "batch/shared_engine.hpp"

namespace texel::batch {

SharedEngine::SharedEngine(std::function<Device()> choose_device)
    : engine_(std::async(std::launch::deferred,
                         [choose = std::move(choose_device)] { return Engine(choose()); })) {}

const Engine& SharedEngine::get() const {
  return started_ != nullptr ? *started_ : *(started_ = &engine_.get());
}

Image SharedEngine::allocate(Shape shape) const {
  const Engine* engine = started_;
  return engine != nullptr ? engine->allocate(shape) : Image(shape);
}

void SharedEngine::warm_up(const Pipeline& pipeline, Shape source, const Variant& variant) {
  if (!engine_.valid()) {
    return; // It was running already, so there is little to wait for.
  }
  std::call_once(warming_started_, [&] {
    // Nobody asks for its exception: the real run meets the same one.
    warming_ =
        std::async(std::launch::async, [=, this] { get().prepare(pipeline, source, variant); });
  });
}

} // namespace texel::batch
