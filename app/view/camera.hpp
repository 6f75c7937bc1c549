#pragma once

#include <texel/pipeline.hpp>

#include <optional>
#include <vector>

namespace texel::view {

/// A place in the frame, in pixels.
struct Position {
  double x = 0;
  double y = 0;
};

/// The column and row of a pixel of the image.
struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

/// A rectangle of the frame, and the part of the image that fills it.
struct Piece {
  Rect target;
  Window source;
  bool mirrored_x = false;
  bool mirrored_y = false;
};

/// Where an image lies in a frame. Some of the image is always in sight.
class Camera {
public:
  static constexpr double largest_scale = 96;

  /// Starts with `fit`.
  Camera(Size image, Size frame);

  Size frame() const { return frame_; }
  /// Frame pixels per image pixel.
  double scale() const { return scale_; }
  Position in_image(Position in_frame) const;
  Position centre() const { return {frame_.width / 2.0, frame_.height / 2.0}; }

  /// The pixel that is drawn at a place; nothing beyond the image.
  std::optional<Point> pixel_at(Position in_frame) const;
  /// Where a pixel is drawn.
  Rect cell_of(Point pixel) const;
  /// The pixels that are drawn, in whole or part.
  Rect pixels_in_sight() const;

  /// Shows the whole image, as large as the frame allows.
  void fit();
  /// The point of the image at `pivot` stays there.
  void zoom(double factor, Position pivot);
  void pan(double right, double down);
  /// Keeps the middle of the view, or the fit if nothing has moved since `fit`.
  void resize(Size frame);

  /// The image, and around it what `surround` says lies beyond its edges.
  std::vector<Piece> pieces(Edge surround) const;

private:
  double fitting_scale() const;

  Size image_;
  Size frame_;
  double scale_ = 1;
  Position corner_; ///< The image's top left.
  bool fitted_ = true;
};

} // namespace texel::view
