#include "codec/canvas.hpp"

#include "codec/samples.hpp"

#include <algorithm>
#include <cstring>

namespace texel {
namespace {

Shape canvas_shape(Shape frame) {
  return {frame.size, {frame.format.colours() + 1, frame.format.depth}};
}

} // namespace

Rect changed_area(View before, View after) {
  const auto [width, height] = after.shape.size;
  const std::size_t pixel_bytes = after.shape.format.pixel_bytes();
  Rect area{width, height};
  int right = 0;
  for (int y = 0; y < height; ++y) {
    const ByteSpan old = samples_of(before, y);
    const ByteSpan now = samples_of(after, y);
    if (std::memcmp(old.data(), now.data(), now.size()) != 0) {
      const std::size_t same_at_start = std::ranges::mismatch(old, now).in1 - old.begin();
      const std::size_t same_at_end =
          std::mismatch(old.rbegin(), old.rend(), now.rbegin()).first - old.rbegin();
      area.x = std::min<int>(area.x, same_at_start / pixel_bytes);
      right = std::max<int>(right, width - same_at_end / pixel_bytes);
      area.y = std::min(area.y, y);
      area.height = y + 1 - area.y;
    }
  }
  area.width = right - area.x;
  return area.height > 0 ? area : Rect{};
}

Rect area_to_store(const Image& before, View after) {
  if (before.shape() != after.shape) {
    return {0, 0, after.shape.size.width, after.shape.size.height};
  }
  const Rect area = changed_area(before.view(), after);
  return area == Rect{} ? Rect{0, 0, 1, 1} : area;
}

void CanvasReader::set_patches(std::vector<Patch> patches) {
  patches_ = std::move(patches);
  sequence.frames = static_cast<int>(patches_.size());
  frame.delay_ms = patches_.at(0).delay_ms;
  // The canvas, what a patch covers, and the patch.
  memory_bytes = (sequence.frames > 1 ? 3 : 1) * canvas_shape(frame.shape).bytes();
}

void CanvasReader::seek(int index) {
  wanted_ = index;
  frame.delay_ms = patches_.at(index).delay_ms;
}

void CanvasReader::read(MutableView rows, int first_row) {
  while (drawn_ <= wanted_) {
    draw_next();
  }
  copy_leading_channels(canvas_.rows(first_row, rows.shape.size.height), rows);
}

void CanvasReader::draw_next() {
  if (drawn_ == 0) {
    // Zeros from the system take no memory until something is drawn on them.
    const Shape shape = canvas_shape(frame.shape);
    canvas_memory_.reset(std::calloc(shape.bytes(), 1));
    if (!canvas_memory_) {
      throw std::bad_alloc();
    }
    canvas_ = view_of(canvas_memory_.get(), shape, shape.row_bytes());
  } else if (const Patch& last = patches_[drawn_ - 1]; last.disposal == Disposal::clear) {
    fill_with_zeros(canvas_.region(last.area));
  } else if (last.disposal == Disposal::restore && last.area.size().pixels() > 0) {
    copy_pixels(covered_.view(), canvas_.region(last.area));
  }
  const Patch& patch = patches_[drawn_];
  const MutableView area = canvas_.region(patch.area);
  if (patch.disposal == Disposal::restore && patch.area.size().pixels() > 0) {
    covered_ = Image::copy_of(area);
  }
  draw(drawn_++, area);
}

} // namespace texel
