#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace texel {

/// A curve for each colour, a cube of colours, or the curves and then the cube.
struct ColourTable {
  using Rgb = std::array<float, 3>;

  struct Grid {
    int side = 0;               ///< 0 if the table has no such part.
    Rgb lowest = {0, 0, 0};     ///< The input at the first entry of each axis.
    Rgb highest = {1, 1, 1};    ///< And at the last.
    std::vector<Rgb> entries{}; ///< In a cube, red changes fastest and blue slowest.
    bool operator==(const Grid&) const = default;
  };
  Grid curves;
  Grid cube;

  bool operator==(const ColourTable&) const = default;
};

/// Reads Adobe's and Resolve's forms of the .cube format. Throws a UsageError that names the line.
ColourTable parse_cube(std::string_view text);

} // namespace texel
