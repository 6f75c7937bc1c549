#include "codec/canvas.hpp"

#include "codec/samples.hpp"

#include <algorithm>

namespace texel {
namespace {

Shape canvas_shape(Shape frame) {
  return {frame.size, {frame.format.colours() + 1, frame.format.depth}};
}

void clear_to_transparent(MutableView area) {
  for (int y = 0; y < area.shape.size.height; ++y) {
    std::ranges::fill(samples_of(area, y), 0);
  }
}

} // namespace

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
  copy_leading_channels(canvas_.view().rows(first_row, rows.shape.size.height), rows);
}

void CanvasReader::draw_next() {
  if (drawn_ == 0) {
    canvas_ = Image(canvas_shape(frame.shape));
    clear_to_transparent(canvas_.view());
  } else if (const Patch& last = patches_[drawn_ - 1]; last.disposal == Disposal::clear) {
    clear_to_transparent(canvas_.view().region(last.area));
  } else if (last.disposal == Disposal::restore && last.area.size().pixels() > 0) {
    copy_pixels(covered_.view(), canvas_.view().region(last.area));
  }
  const Patch& patch = patches_[drawn_];
  const MutableView area = canvas_.view().region(patch.area);
  if (patch.disposal == Disposal::restore && patch.area.size().pixels() > 0) {
    covered_ = Image::copy_of(area);
  }
  draw(drawn_++, area);
}

} // namespace texel
