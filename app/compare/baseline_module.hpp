#pragma once

// OpenCV is in a module of its own, so that no other command waits for it to load.

#include "ops/lowering.hpp"

#include <functional>

namespace texel::compare {

/// OpenCV's nearest counterpart of an operation.
struct Counterpart {
  std::string function;
  bool same_maths = false;
  Shape result;
  std::function<void(View source, MutableView result)> run{};
};

struct BaselineModule {
  /// One for each operation; none if OpenCV lacks any of them.
  std::vector<Counterpart> (*find)(std::span<const SingleStep> steps);
  void (*use_threads)(int count);
};

} // namespace texel::compare
