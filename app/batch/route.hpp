#pragma once

#include "batch/reading.hpp"
#include "batch/shrink_on_load.hpp"

namespace texel::batch {

/// The operations that take one frame, as it is decoded, to the pixels of one output.
class Route {
public:
  /// `frame` and `recoding` are as `prepare_reading` left them.
  Route(const Pipeline& asked, const Frame& frame, const Target& target, const Recipe& recipe,
        Recoding recoding = Recoding::none);

  /// For the encoder: upright, in a pixel format that the file format can hold.
  const Frame& result() const { return result_; }
  /// How the encoder will store it.
  const Coding& coding() const { return coding_; }
  /// What the palette of an indexed frame must still go through.
  const Pipeline& recolouring() const { return recolouring_; }

  /// How far the decoder may shrink the frame with no visible change in the result.
  int allowed_reduction() const { return allowed_reduction_; }
  /// The whole way, from a frame that the decoder shrank by `reduction`.
  Pipeline pipeline(int reduction) const;

  /// Whether the route only shrinks, turns and overlays, which Y, Cb and Cr can each do alone.
  bool suits_planes() const;
  /// From a plane with these samples per pixel of the frame, to the result's size over `step`.
  Pipeline plane_pipeline(int index, int reduction, double scale_x, double scale_y,
                          Size step) const;

private:
  Pipeline turn_;
  Frame result_;
  Coding coding_;
  Pipeline recolouring_;
  bool may_approximate_ = false;
  int allowed_reduction_ = 1;
  std::optional<ShrinkOnLoad> shrink_; ///< The first operation, if it shrinks.
  Pipeline before_;                    ///< Deepens the samples, if that is asked for.
  Pipeline after_;                     ///< What follows the shrinking and turning.
};

} // namespace texel::batch
