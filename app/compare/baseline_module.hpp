#pragma once

// OpenCV is in a module of its own, so that no other command waits for it to load.

#include "ops/step.hpp"

#include <functional>

namespace texel::compare {

/// OpenCV's nearest counterpart of an operation.
struct Counterpart {
  std::string function; ///< Empty if it has none.
  bool same_maths = false;
  std::function<void(View source, MutableView result)> run{};
};

struct BaselineModule {
  /// `step` is all that the operation comes down to on `source`.
  Counterpart (*find)(const Operation& operation, const Step& step, Shape source);
  void (*use_threads)(int count);
};

} // namespace texel::compare
