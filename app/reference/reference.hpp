#pragma once

#include <texel/pipeline.hpp>
#include <texel/variant.hpp>

#include <array>
#include <vector>

/// Every operation again, slow and plain, in double precision. It shares no arithmetic with the
/// planner or the kernels, and exists only to check them.
namespace texel::reference {

/// Red, green, blue and alpha, with 1 for white. Grey fills the first three.
using Pixel = std::array<double, 4>;

struct Picture {
  Shape shape;
  std::vector<Pixel> pixels;

  explicit Picture(Shape of) : shape(of), pixels(of.size.pixels()) {}
  explicit Picture(View view);

  int width() const { return shape.size.width; }
  int height() const { return shape.size.height; }
  Pixel& at(int x, int y) { return pixels[std::size_t{1} * y * width() + x]; }
  const Pixel& at(int x, int y) const { return pixels[std::size_t{1} * y * width() + x]; }
};

/// The exact result: clipped after each operation if the depth is whole, but never rounded.
/// Throws an UnsupportedError for a user's kernel.
Picture evaluate(const Pipeline& pipeline, View source);

/// Rounded to the picture's own format.
Image to_image(const Picture& picture);

/// How far a pixel is from the exact one, in levels of the depth.
///
/// The colour of a nearly transparent pixel is the quotient of two tiny sums, so its error counts
/// in proportion below an alpha of 1/16, or of one level at 8 bits. A float beyond 1 counts
/// relative to its size.
double error_of(const Pixel& exact, const Pixel& actual, Format format);
double largest_error(const Picture& exact, View actual);

/// The most error that one operation may have, in levels of the depth.
double error_bound(Depth depth, const Variant& variant);

} // namespace texel::reference
