#pragma once

#include <texel/image.hpp>

namespace texel::compare {

/// The largest part of an image that some work-groups all divide. No work-item then lies outside
/// it, so a kernel needs no guard.
class FittedRange {
public:
  explicit FittedRange(Size image) : image_(image), size_(image) {}

  /// Returns false, and changes nothing, if no part of the image would be left. A flat group has
  /// only to divide the number of pixels.
  bool admit(Size group, bool is_flat);
  Size size() const { return size_; }

private:
  Size image_;
  Size size_;
  // What the width, the height and their product must be multiples of.
  std::int64_t across_ = 1;
  std::int64_t down_ = 1;
  std::int64_t in_all_ = 1;
};

inline bool divides(Size group, bool is_flat, Size image) {
  FittedRange range(image);
  return range.admit(group, is_flat) && range.size() == image;
}

} // namespace texel::compare
