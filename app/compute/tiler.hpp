#pragma once

#include "compute/runner.hpp"

#include <texel/engine.hpp>

namespace texel {

/// Whole rows of an image, of which the first is row `first`.
struct Band {
  View rows;
  int first = 0;
};

/// Runs one pass in parts that fit the device. Any division gives the same pixels.
class Tiler {
public:
  Tiler(Runner& runner, const Pass& pass, const RunOptions& options);

  /// Gathers what the pass needs to know of its whole source: for a plain copy, the range.
  const cl::Buffer& measure(View source);
  /// Fills `result`, which is `area` of the pass's result. `source` holds the rows that it needs.
  void run(Band source, Rect area, MutableView result);

private:
  Runner& runner_;
  const Pass& pass_;
  RunOptions options_;
  cl::Buffer findings_;
};

/// Calls `attempt` on the area, and on both halves of any area for which it returns false.
void divide_until(Rect area, const std::function<bool(Rect)>& attempt);

} // namespace texel
