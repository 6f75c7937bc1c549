#pragma once

#include "batch/reading.hpp"

namespace texel::batch {

/// The operations that take one frame, as it is decoded, to the pixels of one output.
class Route {
public:
  /// `frame` and `recoding` are as `set_up_reading` left them.
  Route(const Pipeline& asked, const Frame& frame, const Target& target, const Recipe& recipe,
        Recoding recoding = Recoding::none);

  /// For the encoder: upright, in a pixel format that the file format can hold.
  const Frame& result() const { return result_; }
  /// How the encoder will store it.
  const Coding& coding() const { return coding_; }
  /// What the palette of an indexed frame must still go through.
  const Pipeline& recolouring() const { return recolouring_; }

  /// The whole way.
  const Pipeline& pipeline() const { return pipeline_; }

private:
  Frame result_;
  Coding coding_;
  Pipeline recolouring_;
  Pipeline pipeline_;
};

} // namespace texel::batch
