#include "view/camera.hpp"

#include <algorithm>
#include <cmath>

namespace texel::view {
namespace {

/// A piece, along one axis.
struct Run {
  int first = 0;
  int count = 0;
  double source_first = 0;
  double source_length = 0;
  bool mirrored = false;
};

/// The image starts and ends on whole frame pixels, so at 100% its pixels come through untouched.
struct Placing {
  Placing(double corner, double scale, int image_pixels)
      : start(static_cast<int>(std::lround(corner))),
        extent(std::max(1, static_cast<int>(std::lround(image_pixels * scale)))),
        image(image_pixels) {}

  /// The image pixel under the centre of a frame pixel. It may lie outside the image.
  int pixel_at(double in_frame) const {
    const double pixel = std::floor((std::floor(in_frame) + 0.5 - start) * image / extent);
    return static_cast<int>(std::clamp<double>(pixel, -1, image));
  }
  /// The first frame pixel of an image pixel.
  int first_of(int pixel) const {
    return start + static_cast<int>(std::ceil(1.0 * pixel * extent / image - 0.5));
  }

  int start, extent, image;
};

std::vector<Run> runs_along(const Placing& placing, int frame, Edge surround) {
  constexpr int most_copies_each_way = 4;
  constexpr double sliver = 1e-3;
  const auto [start, extent, image] = placing;
  const double step = static_cast<double>(image) / extent;

  std::vector<Run> runs;
  const int copies =
      surround == Edge::repeat || surround == Edge::mirror ? most_copies_each_way : 0;
  for (std::int64_t copy = -copies; copy <= copies; ++copy) {
    const std::int64_t begin = start + copy * extent;
    const int first = static_cast<int>(std::clamp<std::int64_t>(begin, 0, frame));
    const int end = static_cast<int>(std::clamp<std::int64_t>(begin + extent, 0, frame));
    const bool mirrored = surround == Edge::mirror && copy % 2 != 0;
    const std::int64_t hidden = mirrored ? begin + extent - end : first - begin;
    runs.push_back({first, end - first, hidden * step, (end - first) * step, mirrored});
  }
  if (surround == Edge::clamp) {
    runs.push_back({0, start, 0.5, sliver});
    runs.push_back({start + extent, frame - start - extent, image - 0.5, sliver});
  }
  std::erase_if(runs, [](const Run& run) { return run.count <= 0; });
  return runs;
}

} // namespace

Camera::Camera(Size image, Size frame) : image_(image), frame_(frame) { fit(); }

Position Camera::in_image(Position in_frame) const {
  return {(in_frame.x - corner_.x) / scale_, (in_frame.y - corner_.y) / scale_};
}

std::optional<Point> Camera::pixel_at(Position in_frame) const {
  const Point pixel{Placing(corner_.x, scale_, image_.width).pixel_at(in_frame.x),
                    Placing(corner_.y, scale_, image_.height).pixel_at(in_frame.y)};
  const bool is_inside =
      pixel.x >= 0 && pixel.x < image_.width && pixel.y >= 0 && pixel.y < image_.height;
  return is_inside ? std::optional(pixel) : std::nullopt;
}

Rect Camera::cell_of(Point pixel) const {
  const Placing across(corner_.x, scale_, image_.width);
  const Placing down(corner_.y, scale_, image_.height);
  const int x = across.first_of(pixel.x);
  const int y = down.first_of(pixel.y);
  return {x, y, across.first_of(pixel.x + 1) - x, down.first_of(pixel.y + 1) - y};
}

Rect Camera::pixels_in_sight() const {
  const auto along = [](const Placing& placing, int frame) {
    const int first = std::clamp(placing.pixel_at(0), 0, placing.image - 1);
    return std::pair(first,
                     std::clamp(placing.pixel_at(frame - 1), 0, placing.image - 1) + 1 - first);
  };
  const auto [x, width] = along({corner_.x, scale_, image_.width}, frame_.width);
  const auto [y, height] = along({corner_.y, scale_, image_.height}, frame_.height);
  return {x, y, width, height};
}

double Camera::fitting_scale() const {
  return std::min(
      {1.0 * frame_.width / image_.width, 1.0 * frame_.height / image_.height, largest_scale});
}

void Camera::fit() {
  scale_ = fitting_scale();
  corner_ = {centre().x - image_.width * scale_ / 2, centre().y - image_.height * scale_ / 2};
  fitted_ = true;
}

void Camera::zoom(double factor, Position pivot) {
  const Position held = in_image(pivot);
  scale_ = std::clamp(scale_ * factor, std::min(1.0, fitting_scale() / 2), largest_scale);
  pan(pivot.x - held.x * scale_ - corner_.x, pivot.y - held.y * scale_ - corner_.y);
}

void Camera::pan(double right, double down) {
  const auto in_sight = [](double corner, double extent, double frame) {
    extent = std::max(extent, 1.0);
    const double least_shown = std::min(extent, frame / 8);
    return std::clamp(corner, least_shown - extent, frame - least_shown);
  };
  corner_ = {in_sight(corner_.x + right, image_.width * scale_, frame_.width),
             in_sight(corner_.y + down, image_.height * scale_, frame_.height)};
  fitted_ = false;
}

void Camera::resize(Size frame) {
  const Position before = centre();
  frame_ = frame;
  fitted_ ? fit() : pan(centre().x - before.x, centre().y - before.y);
}

std::vector<Piece> Camera::pieces(Edge surround) const {
  std::vector<Piece> all;
  for (const Run& y : runs_along({corner_.y, scale_, image_.height}, frame_.height, surround)) {
    for (const Run& x : runs_along({corner_.x, scale_, image_.width}, frame_.width, surround)) {
      all.push_back({{x.first, y.first, x.count, y.count},
                     {x.source_first, y.source_first, x.source_length, y.source_length},
                     x.mirrored,
                     y.mirrored});
    }
  }
  return all;
}

} // namespace texel::view
