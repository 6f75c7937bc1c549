#pragma once

#include "batch/request.hpp"

namespace texel::batch {

/// The operations that take one frame, as it is decoded, to the pixels of one output.
class Route {
public:
  /// Throws an Error that names `--max-pixels` if any image on the way is too large.
  Route(const Pipeline& asked, const Frame& frame, FileFormat format, const Recipe& recipe);

  /// Upright, in a pixel format that the file format can hold.
  Shape result() const { return result_; }

  /// How far the decoder may shrink the frame with no visible change in the result.
  int allowed_reduction() const { return allowed_reduction_; }
  /// The whole way, from a frame that the decoder shrank by `reduction`.
  Pipeline pipeline(int reduction) const;

  /// Whether the route only shrinks and turns, which Y, Cb and Cr can each do alone.
  bool suits_planes() const;
  /// From a plane with these samples per pixel of the frame, to the result's size or half of it.
  Pipeline plane_pipeline(int reduction, double scale_x, double scale_y, bool halved) const;

private:
  Pipeline shrink_and_turn(Window window, Size size, int reduction, double scale_x,
                           double scale_y) const;

  int orientation_;
  Reducer reducer_;
  Size stored_size_;
  Shape result_;
  bool may_approximate_;
  int allowed_reduction_ = 1;
  std::optional<LeadingScale> shrink_; ///< The first operation, if it shrinks.
  Pipeline before_;                    ///< Deepens the samples, if that is asked for.
  Pipeline after_;                     ///< What follows the shrinking and turning.
};

} // namespace texel::batch
