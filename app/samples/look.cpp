#include "samples/samples.hpp"

#include <algorithm>
#include <cmath>

namespace texel::samples {

op::Lut warm_look() {
  constexpr int side = 17;
  ColourTable table{.cube = {.side = side}};
  for (int index = 0; index < side * side * side; ++index) {
    const auto along = [&](int stride) {
      return static_cast<float>(index / stride % side) / static_cast<float>(side - 1);
    };
    ColourTable::Rgb colour = {along(1), along(side), along(side * side)};
    const float grey = 0.3F * colour[0] + 0.6F * colour[1] + 0.1F * colour[2];
    const float warmth = 1.2F * grey * (1 - grey) * (3 * grey - 1);
    for (const auto [value, tint] : std::views::zip(colour, std::array{0.6F, 0.1F, -0.7F})) {
      const float steeper = std::lerp(value, value * value * (3 - 2 * value), 0.5F);
      value = std::clamp(steeper + tint * warmth, 0.0F, 1.0F);
    }
    table.cube.entries.push_back(colour);
  }
  return {"images/look.cube", std::make_shared<ColourTable>(std::move(table))};
}

} // namespace texel::samples
