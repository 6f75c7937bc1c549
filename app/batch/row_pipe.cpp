#include "batch/row_pipe.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

// The ring holds one of the engine's bands, so that neither side stops while the device works.
constexpr std::size_t pipe_band_bytes = std::size_t{2} << 20;
constexpr int bands_in_ring = 8;

int pipe_band_rows(Shape shape) {
  return static_cast<int>(std::max<std::size_t>(1, pipe_band_bytes / shape.row_bytes()));
}

Shape ring_shape(Shape shape) {
  shape.size.height = std::min(shape.size.height, bands_in_ring * pipe_band_rows(shape));
  return shape;
}

} // namespace

RowPipe::RowPipe(Shape shape) : band_rows_(pipe_band_rows(shape)), ring_(ring_shape(shape)) {}

std::size_t RowPipe::memory_bytes(Shape shape) { return ring_shape(shape).bytes(); }

MutableView RowPipe::reserve(int most) {
  return wait_for_stretch(committed_, released_, ring_.shape().size.height, most);
}

void RowPipe::commit(int rows) { advance(committed_, rows); }

View RowPipe::peek(int most) { return wait_for_stretch(released_, committed_, 0, most); }

void RowPipe::release(int rows) { advance(released_, rows); }

void RowPipe::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  moved_.notify_all();
}

/// The rows from `start`, which may be up to `lead` rows ahead of `end`.
MutableView RowPipe::wait_for_stretch(const int& start, const int& end, int lead, int most) {
  std::unique_lock lock(mutex_);
  moved_.wait(lock, [&] { return closed_ || start < end + lead; });
  if (closed_) {
    throw Closed{};
  }
  const int ring_rows = ring_.shape().size.height;
  const int first = start % ring_rows;
  return ring_.view().rows(first,
                           std::min({most, band_rows_, end + lead - start, ring_rows - first}));
}

void RowPipe::advance(int& count, int rows) {
  const std::lock_guard lock(mutex_);
  count += rows;
  moved_.notify_all();
}

} // namespace texel::batch
