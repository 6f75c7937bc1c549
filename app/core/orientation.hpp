#pragma once

namespace texel {

/// What makes an image upright: mirror its stored axes, then swap them.
struct Orientation {
  bool backwards_x = false;
  bool backwards_y = false;
  bool transposes = false;

  bool operator==(const Orientation&) const = default;
};

/// From EXIF's 1 to 8.
constexpr Orientation orientation_of(int exif) {
  return {exif == 2 || exif == 3 || exif == 7 || exif == 8,
          exif == 3 || exif == 4 || exif == 6 || exif == 7, exif >= 5};
}

} // namespace texel
