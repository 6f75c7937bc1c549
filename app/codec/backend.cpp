#include "codec/backend.hpp"

#include <fmt/core.h>

namespace texel {

void WholeFrameReader::read(MutableView rows, int first_row) {
  if (rows.shape == frame.shape && rows.stride > 0) {
    decode(rows);
    return;
  }
  if (first_row == 0) {
    held_ = Image(frame.shape);
    decode(held_.view());
  }
  copy_pixels(held_.view().rows(first_row, rows.shape.size.height), rows);
  if (ends_frame(rows, first_row)) {
    held_ = {};
  }
}

void WholeFrameWriter::write(View rows, int first_row) {
  if (rows.shape == frame.shape && rows.stride == std::ptrdiff_t(rows.shape.row_bytes())) {
    encode(rows);
    return;
  }
  if (first_row == 0) {
    held_ = Image(frame.shape);
  }
  copy_pixels(rows, held_.view().rows(first_row, rows.shape.size.height));
  if (first_row + rows.shape.size.height == frame.shape.size.height) {
    encode(held_.view());
    held_ = {};
  }
}

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > largest_side || height > largest_side) {
    throw Error(fmt::format("the header gives a size of {}x{}, but each side must be 1 to {} "
                            "pixels, whatever --max-pixels allows",
                            width, height, largest_side));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

} // namespace texel
