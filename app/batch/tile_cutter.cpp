#include "batch/tile_cutter.hpp"

#include "batch/workers.hpp"
#include "codec/colour.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace texel::batch {
namespace {

/// Pyramids that are cut at the same time divide the cores.
std::atomic<int> cutters_at_work = 0;

/// A row of tiles, and one row that waits for its partner to be halved.
Shape held_shape(const Tiling& tiling, Size level, Format format) {
  return {{level.width, std::min(level.height, tiling.side + 2 * tiling.overlap + 1)}, format};
}

} // namespace

Tiling tiling_of(const Target& target, Size size, const Recipe& recipe) {
  return target.pyramid == Pyramid::tiff ? Tiling::of_tiff(size, target.encoding.pyramid_tile)
                                         : Tiling::of_deep_zoom(size, recipe.tile.value_or(254),
                                                                recipe.tile_overlap.value_or(1));
}

TileCutter::TileCutter(Tiling tiling, const Frame& frame, const Context& context, Code code,
                       Store store)
    : tiling_(std::move(tiling)), engine_(context.engine.get()), cores_(context.cores),
      variant_(context.request.recipe.variant), halving_{.filter = Filter::box},
      code_(std::move(code)), store_(std::move(store)) {
  if (context.request.recipe.pipelines.front().settings().linear) {
    halving_.linear = true;
    halving_.curve = curve_of(frame.colour);
  }
  for (const Size level : tiling_.levels) {
    const Shape held = held_shape(tiling_, level, frame.shape.format);
    levels_.push_back({engine_.allocate(held), engine_.allocate(held)});
  }
  ++cutters_at_work;
}

TileCutter::~TileCutter() {
  levels_.clear();
  --cutters_at_work;
}

std::size_t TileCutter::memory_bytes(const Tiling& tiling, Format format) {
  std::size_t bytes = 0;
  for (const Size level : tiling.levels) {
    bytes += 2 * held_shape(tiling, level, format).bytes();
  }
  return bytes;
}

void TileCutter::write(View rows) {
  int done = 0;
  pull(rows.shape.size.height, [&](MutableView piece) {
    copy_pixels(rows.rows(done, piece.shape.size.height), piece);
    done += piece.shape.size.height;
  });
}

void TileCutter::pull(int rows, const RowReader& read) {
  supply(0, rows, read);
  if (levels_.front().end == tiling_.levels.front().height) {
    for (Level& level : levels_) {
      level.coded.get();
    }
    levels_.clear();
  }
}

/// Takes in a level's next rows, which `make` fills up to the end of each row of tiles.
void TileCutter::supply(std::size_t index, int rows, const RowReader& make) {
  Level& level = levels_.at(index);
  const auto wanted = [&] { return tiling_.tile(index, 0, level.tile_row); };
  while (rows > 0) {
    const int count = std::min(rows, wanted().bottom() - level.end);
    make(level.filling.view().rows(level.end - level.first, count));
    level.end += count;
    rows -= count;
    if (level.end < wanted().bottom()) {
      return;
    }
    cut(index);
    if (index + 1 < levels_.size()) {
      halve(index);
    }
    std::swap(level.filling, level.coding);
    if (level.tile_row < tiling_.grid(index).height) {
      const int first = std::min(wanted().y, level.end / 2 * 2);
      copy_pixels(level.coding.view().rows(first - level.first, level.end - first),
                  level.filling.view().rows(0, level.end - first));
      level.first = first;
    }
  }
}

/// Starts on the tiles that end at the last row held, and then waits for those before them, so that
/// no core runs out of tiles in between.
void TileCutter::cut(std::size_t index) {
  Level& level = levels_[index];
  const auto [columns, rows] = tiling_.grid(index);
  std::vector<Tile> tiles;
  for (int& row = level.tile_row; row < rows && tiling_.tile(index, 0, row).bottom() == level.end;
       ++row) {
    for (int column = 0; column < columns; ++column) {
      Rect area = tiling_.tile(index, column, row);
      area.y -= level.first;
      tiles.push_back({static_cast<int>(index), column, row, level.filling.view().region(area)});
    }
  }
  const std::size_t first = std::exchange(tiles_cut_, tiles_cut_ + tiles.size());
  const auto code_all = [this, first, tiles = std::move(tiles)] {
    for_each_index(tiles.size(), cores_ / cutters_at_work, [&](std::size_t at) {
      store_in_turn(first + at, tiles[at].level, code_(tiles[at]));
    });
  };
  std::future<void> before = std::exchange(level.coded, std::async(std::launch::async, code_all));
  if (before.valid()) {
    before.get();
  }
}

void TileCutter::store_in_turn(std::size_t turn, int level, Bytes coded) {
  if (!store_) {
    return;
  }
  const std::lock_guard lock(storing_);
  waiting_[turn].first = level;
  waiting_[turn].second = std::move(coded);
  while (const auto next = waiting_.extract(tiles_stored_)) {
    store_(next.mapped().first, next.mapped().second);
    ++tiles_stored_;
  }
}

/// A last row or column without a partner is averaged with itself, if the next level has room.
void TileCutter::halve(std::size_t index) {
  const Level& level = levels_[index];
  const Level& next = levels_[index + 1];
  const int end =
      level.end == tiling_.levels[index].height ? tiling_.levels[index + 1].height : level.end / 2;
  supply(index + 1, end - next.end, [&](MutableView halved) {
    const Size size = halved.shape.size;
    const int top = 2 * next.end;
    const View source =
        level.filling.view().rows(top - level.first, std::min(2 * size.height, level.end - top));
    engine_.run(Pipeline(halving_).resample({0, 0, 2.0 * size.width, 2.0 * size.height}, size),
                source, halved, {variant_});
  });
}

} // namespace texel::batch
