#pragma once

#include "batch/reduction.hpp"

namespace texel::batch {

/// A first operation that shrinks, moved to the frame as it is stored and as a decoder reduces it.
/// Shrinking comes before turning, so that only the small image is turned.
class ShrinkOnLoad {
public:
  ShrinkOnLoad(LeadingScale scale, const Frame& frame)
      : scale_(std::move(scale)), stored_size_(frame.shape.size), orientation_(frame.orientation),
        reducer_(frame.reducer) {}

  /// From a plane with these samples per pixel of the frame, to the upright result's size over
  /// `step`.
  Pipeline pipeline(int reduction, double scale_x, double scale_y, Size step = {1, 1}) const;

private:
  LeadingScale scale_;
  Size stored_size_;
  int orientation_;
  Reducer reducer_;
};

} // namespace texel::batch
