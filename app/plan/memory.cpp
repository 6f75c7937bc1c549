#include "plan/memory.hpp"

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t band_bytes = std::size_t{12} << 20;
constexpr int block_rows = 16; ///< The strip schedule works on this many at once.

int rows_in_band(Shape shape) {
  return static_cast<int>(std::clamp<std::size_t>(band_bytes / shape.row_bytes(), 1, largest_side));
}

Banding with_band(const Pass& pass, int result_rows) {
  const auto [width, height] = pass.result.size;
  Banding banding{result_rows, 1, pass.measure() != Measure::nothing};
  int top = 0;
  for (int y = 0; y < height && !banding.holds_all; y += result_rows) {
    const Rect read = section_for(pass, {0, y, width, std::min(result_rows, height - y)}).source;
    banding.holds_all = read.y < top || read.bottom() > pass.source().size.height;
    banding.source_rows = std::max(banding.source_rows, read.height);
    top = read.y;
  }
  if (banding.holds_all) {
    banding.source_rows = pass.source().size.height;
  }
  return banding;
}

std::size_t layer_bytes(const Pass& pass, int rows) {
  if (pass.layer_passes.empty()) {
    return 0;
  }
  const Rect seen = pass.step.layer_area(whole_of(pass.result.size));
  const int height = pass.step.is<family::Blend>() ? std::min(seen.height, rows) : seen.height;
  return Shape{{seen.width, height}, pass.step.layer->format}.bytes();
}

} // namespace

std::size_t whole_bytes(std::span<const Pass> passes) {
  std::size_t bytes = 0;
  std::vector<Shape> spent; // As in a submission, these are used again.
  for (const Pass& pass : passes) {
    bytes += layer_bytes(pass, largest_side);
    if (const auto found = std::ranges::find(spent, pass.result); found != spent.end()) {
      spent.erase(found);
    } else if (&pass != &passes.back()) {
      bytes += pass.result.bytes();
    }
    if (&pass != &passes.front()) {
      spent.push_back(pass.source());
    }
  }
  return bytes;
}

std::size_t streaming_bytes(std::span<const std::span<const Pass>> plans) {
  std::size_t shared_source = 0;
  std::size_t others = 0;
  for (const std::span<const Pass> passes : plans) {
    for (const Pass& pass : passes) {
      const Banding banding = banding_of(pass);
      const std::size_t held = pass.source().row_bytes() * banding.source_rows;
      shared_source = std::max(shared_source, &pass == &passes.front() ? held : 0);
      others += (&pass == &passes.front() ? 0 : held) + layer_bytes(pass, banding.result_rows) +
                (&pass == &passes.back() ? pass.result.row_bytes() * banding.result_rows : 0);
    }
  }
  return shared_source + others;
}

Banding banding_of(const Pass& pass) {
  // A band takes new rows to the budget, or to the overlap, so that it is not mostly overlap.
  const int overlap = with_band(pass, 1).source_rows;
  const int limit = overlap + std::max(rows_in_band(pass.source()), overlap / 2);
  int rows = std::min(rows_in_band(pass.result), pass.result.size.height);
  for (;; rows = rows * 3 / 4) {
    const bool in_blocks = rows > block_rows && rows < pass.result.size.height;
    const Banding banding = with_band(pass, in_blocks ? rows / block_rows * block_rows : rows);
    if (banding.source_rows <= limit || rows == 1) {
      return banding;
    }
  }
}

} // namespace texel
