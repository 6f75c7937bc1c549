#include "compute/stream.hpp"

#include "plan/bands.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

namespace texel {
namespace {

Shape with_rows(Shape shape, int rows) { return {{shape.size.width, rows}, shape.format}; }

/// One pass as a source of rows. It keeps the stretch of its own source that the next band needs.
class Streamed {
public:
  Streamed(Runner& runner, const Pass& pass, RowReader read, const RunOptions& options)
      : pass_(pass), banding_(banding_of(pass)), tiler_(runner, pass, options),
        read_(std::move(read)),
        held_(runner.allocate(with_rows(pass.source, banding_.source_rows))) {}

  int band_rows() const { return banding_.result_rows; }

  void make(MutableView rows) {
    const auto [width, height] = rows.shape.size;
    for (int done = 0; done < height;) {
      // A request that starts inside a band stops at its end, and so needs no more than the band.
      const int count = std::min(height - done, band_rows() - made_ % band_rows());
      const Rect area{0, made_, width, count};
      const Rect needed =
          banding_.holds_all ? whole_of(pass_.source.size) : part_for(pass_, area).source;
      hold(needed.y, needed.bottom());
      tiler_.run({held_.view().rows(0, end_ - first_), first_}, area, rows.rows(done, count));
      done += count;
      made_ += count;
    }
  }

  /// Reads and drops the source's rows before `row`.
  void skip_to(int row) {
    while (end_ < row) {
      const int count = std::min(row - end_, banding_.source_rows);
      read_(held_.view().rows(0, count));
      first_ = end_ += count;
    }
  }

private:
  void hold(int first, int end) {
    skip_to(first);
    if (end - first_ > banding_.source_rows) {
      const MutableView rows = held_.view();
      std::memmove(rows.data, rows.row(first - first_), (end_ - first) * rows.stride);
      first_ = first;
    }
    if (end > end_) {
      read_(held_.view().rows(end_ - first_, end - end_));
      end_ = end;
    }
  }

  const Pass& pass_;
  Banding banding_;
  Tiler tiler_;
  RowReader read_;
  Image held_;
  int first_ = 0; ///< The source's rows from `first_` to before `end_` are held.
  int end_ = 0;
  int made_ = 0;
};

} // namespace

void stream_passes(Runner& runner, std::span<const Pass> passes, const RowReader& read,
                   const RowWriter& write, const RunOptions& options) {
  std::deque<Streamed> stages;
  RowReader next = read;
  for (const Pass& pass : passes) {
    Streamed& stage = stages.emplace_back(runner, pass, next, options);
    next = [&stage](MutableView rows) { stage.make(rows); };
  }
  const Shape result = passes.back().result;
  const int band_rows = stages.back().band_rows();
  Image band = runner.allocate(with_rows(result, band_rows));
  for (int y = 0; y < result.size.height; y += band_rows) {
    const MutableView rows = band.view().rows(0, std::min(band_rows, result.size.height - y));
    next(rows);
    write(rows);
  }
  stages.front().skip_to(passes.front().source.size.height);
}

std::size_t streaming_bytes(std::span<const Pass> passes) {
  std::size_t bytes = passes.back().result.row_bytes() * banding_of(passes.back()).result_rows;
  for (const Pass& pass : passes) {
    bytes += pass.source.row_bytes() * banding_of(pass).source_rows;
  }
  return bytes;
}

} // namespace texel
