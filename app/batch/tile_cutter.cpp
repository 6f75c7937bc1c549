#include "batch/tile_cutter.hpp"

#include "codec/colour.hpp"

#include <algorithm>
#include <cstring>

namespace texel::batch {
namespace {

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

TileCutter::TileCutter(Tiling tiling, const Frame& frame, const Context& context, TakeTiles take)
    : tiling_(std::move(tiling)), engine_(context.engine.get()),
      variant_(context.request.recipe.variant), halving_{.filter = Filter::box},
      take_(std::move(take)) {
  if (context.request.recipe.pipelines.front().settings().linear) {
    halving_.linear = true;
    halving_.curve = curve_of(frame.colour);
  }
  for (const Size level : tiling_.levels) {
    levels_.push_back({engine_.allocate(held_shape(tiling_, level, frame.shape.format))});
  }
}

std::size_t TileCutter::memory_bytes(const Tiling& tiling, Format format) {
  std::size_t bytes = 0;
  for (const Size level : tiling.levels) {
    bytes += held_shape(tiling, level, format).bytes();
  }
  return bytes;
}

void TileCutter::write(View rows) {
  int done = 0;
  supply(0, rows.shape.size.height, [&](MutableView piece) {
    copy_pixels(rows.rows(done, piece.shape.size.height), piece);
    done += piece.shape.size.height;
  });
  if (levels_.front().end == tiling_.levels.front().height) {
    levels_.clear();
  }
}

/// Takes in a level's next rows, which `make` fills up to the end of each row of tiles.
void TileCutter::supply(std::size_t index, int rows, const RowReader& make) {
  Level& level = levels_.at(index);
  const auto wanted = [&] { return tiling_.tile(index, 0, level.tile_row); };
  const auto has_tiles_left = [&] { return level.tile_row < tiling_.grid(index).height; };
  while (rows > 0) {
    const int count = std::min(rows, wanted().bottom() - level.end);
    make(level.held.view().rows(level.end - level.first, count));
    level.end += count;
    rows -= count;
    if (level.end < wanted().bottom()) {
      return;
    }
    for (; has_tiles_left() && wanted().bottom() == level.end; ++level.tile_row) {
      cut(index);
    }
    if (index + 1 < levels_.size()) {
      halve(index);
    }
    if (has_tiles_left()) {
      const int first = std::min(wanted().y, level.end / 2 * 2);
      const MutableView held = level.held.view();
      std::memmove(held.data, held.row(first - level.first), (level.end - first) * held.stride);
      level.first = first;
    }
  }
}

void TileCutter::cut(std::size_t index) {
  const Level& level = levels_[index];
  std::vector<View> tiles;
  for (int column = 0; column < tiling_.grid(index).width; ++column) {
    Rect area = tiling_.tile(index, column, level.tile_row);
    area.y -= level.first;
    tiles.push_back(level.held.view().region(area));
  }
  take_(static_cast<int>(index), level.tile_row, tiles);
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
        level.held.view().rows(top - level.first, std::min(2 * size.height, level.end - top));
    engine_.run(Pipeline(halving_).resample({0, 0, 2.0 * size.width, 2.0 * size.height}, size),
                source, halved, {variant_});
  });
}

} // namespace texel::batch
