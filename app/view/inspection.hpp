#pragma once

// Showing an image's own pixels: where they are, and what they hold.

#include "view/camera.hpp"

#include <string>

namespace texel::view {

/// The zooms from which the grid, and the values in it, have room.
constexpr double grid_scale = 8;
constexpr double values_scale = 50;

/// "x 3  y 5   R 255  G 128  B 0", at the image's own depth.
std::string describe_pixel(View image, Point pixel);

/// Draws lines between the image's pixels, and their values, as far as the zoom allows.
void draw_grid(MutableView frame, const Camera& camera, View image, std::optional<Point> chosen);

} // namespace texel::view
