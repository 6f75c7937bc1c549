#include "view/inspection.hpp"

#include "core/sample_type.hpp"
#include "samples/paint.hpp"
#include "view/font.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace texel::view {
namespace {

std::vector<std::string> values_at(View image, Point pixel) {
  const Format format = image.shape.format;
  std::vector<std::string> values;
  with_sample_type(format.depth, [&](auto sample) {
    for (int channel = 0; channel < format.channels; ++channel) {
      std::memcpy(&sample,
                  image.row(pixel.y) + (pixel.x * format.channels + channel) * sizeof sample,
                  sizeof sample);
      values.push_back(fmt::format("{:.{}g}", 1.0 * sample, format.depth == Depth::f32 ? 4 : 5));
    }
  });
  return values;
}

/// Moves each sample towards the far end of its range, so that a line shows on any colour.
void contrast_with(MutableView frame, Rect area) {
  for (int y = area.y; y < area.bottom(); ++y) {
    for (std::byte& sample : std::span(frame.row(y) + 3 * area.x, 3 * area.width)) {
      const int level = std::to_integer<int>(sample);
      sample = static_cast<std::byte>(level < 80 ? level + 56 : level - 56);
    }
  }
}

void draw_values(MutableView frame, Rect cell, const std::vector<std::string>& values) {
  const Size size = frame.shape.size;
  const int middle_x = cell.x + cell.width / 2;
  const int middle_y = cell.y + cell.height / 2;
  const std::byte* under = frame.row(std::clamp(middle_y, 0, size.height - 1)) +
                           3 * std::clamp(middle_x, 0, size.width - 1);
  const auto level = [under](int channel) { return std::to_integer<int>(under[channel]); };
  const bool is_light = 3 * level(0) + 6 * level(1) + level(2) > 10 * 120;
  const int height = std::min(cell.height / 4, 22);
  int top = middle_y - height * static_cast<int>(values.size()) / 2;
  for (const std::string& value : values) {
    draw_text(frame, middle_x - text_width(value, height) / 2, top, value, height,
              is_light ? Ink{0, 0, 0} : Ink{255, 255, 255});
    top += height;
  }
}

void draw_outline(MutableView frame, Rect cell) {
  for (const Rect side : {Rect{cell.x, cell.y, cell.width, 2},
                          {cell.x, cell.bottom() - 1, cell.width + 1, 2},
                          {cell.x, cell.y, 2, cell.height},
                          {cell.right() - 1, cell.y, 2, cell.height}}) {
    samples::fill(frame, side, {1, 0.85, 0});
  }
}

} // namespace

std::string describe_pixel(View image, Point pixel) {
  const Format format = image.shape.format;
  std::string text = fmt::format("x {}  y {} ", pixel.x, pixel.y);
  for (int channel = 0; const std::string& value : values_at(image, pixel)) {
    const std::array colours = {format.colours() == 1 ? "grey"
                                : format.bgr          ? "B"
                                                      : "R",
                                "G", format.bgr ? "R" : "B"};
    text += fmt::format("  {} {}", channel < format.colours() ? colours.at(channel) : "A", value);
    ++channel;
  }
  return text;
}

void draw_grid(MutableView frame, const Camera& camera, View image, std::optional<Point> chosen) {
  if (camera.scale() < grid_scale) {
    return;
  }
  const Rect seen = camera.pixels_in_sight();
  const Rect first = camera.cell_of({seen.x, seen.y});
  const Rect last = camera.cell_of({seen.right() - 1, seen.bottom() - 1});
  const int left = std::max(first.x, 0);
  const int top = std::max(first.y, 0);
  const int right = std::min(last.right(), frame.shape.size.width);
  const int bottom = std::min(last.bottom(), frame.shape.size.height);
  for (int x = seen.x + 1; x < seen.right(); ++x) {
    contrast_with(frame, {camera.cell_of({x, seen.y}).x, top, 1, bottom - top});
  }
  for (int y = seen.y + 1; y < seen.bottom(); ++y) {
    contrast_with(frame, {left, camera.cell_of({seen.x, y}).y, right - left, 1});
  }
  for (int y = seen.y; y < seen.bottom() && camera.scale() >= values_scale; ++y) {
    for (int x = seen.x; x < seen.right(); ++x) {
      draw_values(frame, camera.cell_of({x, y}), values_at(image, {x, y}));
    }
  }
  if (chosen) {
    draw_outline(frame, camera.cell_of(*chosen));
  }
}

} // namespace texel::view
