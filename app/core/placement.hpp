#pragma once

#include <texel/pipeline.hpp>

#include <array>

namespace texel {

/// How far a result has departed from its source. Each step may include those before it.
enum class Change : std::uint8_t {
  none,
  scaled,   ///< The whole scene, the same way up, perhaps sharpened.
  turned,   ///< Flipped, or turned by quarters.
  cropped,  ///< A part of the scene.
  filtered, ///< Recoloured, filtered, padded or warped, but an affine map leads to the source.
  altered,  ///< Anything else.
};

/// x' = m[0] x + m[1] y + m[2] and y' = m[3] x + m[4] y + m[5].
using Affine = std::array<double, 6>;

/// The map that applies `inner` and then `outer`.
Affine composed(const Affine& outer, const Affine& inner);

/// Not finite if the map flattens the plane.
Affine inverse_of(const Affine& map);

/// Where a result lies in its source.
struct Placement {
  Change change = Change::none;
  Affine to_source = {1, 0, 0, 0, 1, 0};
  Size source{};

  // These two mean something only up to `Change::cropped`.

  /// The part of the source that a result of this size shows.
  Window window(Size result) const;
  /// The EXIF orientation which, undone, turns that part as the result is.
  int orientation() const;
};

} // namespace texel
