#pragma once

#include "batch/context.hpp"
#include "codec/tiling.hpp"

namespace texel::batch {

/// That of a target which is a pyramid.
Tiling tiling_of(const Target& target, Size size, const Recipe& recipe);

/// Turns an image's rows into the tiles of every level, holding one row of tiles of each. The
/// device halves each level into the next.
class TileCutter {
public:
  /// Level 0 is the whole image. The views last until the call returns.
  using TakeTiles = std::function<void(int level, int row, std::span<const View> tiles)>;

  TileCutter(Tiling tiling, const Frame& frame, const Context& context, TakeTiles take);
  static std::size_t memory_bytes(const Tiling& tiling, Format format);

  /// The image's next rows.
  void write(View rows);

private:
  struct Level {
    Image held;
    int first = 0; ///< The rows from `first` to before `end` are held.
    int end = 0;
    int tile_row = 0; ///< The next to be cut.
  };

  void supply(std::size_t index, int rows, const RowReader& make);
  void cut(std::size_t index);
  void halve(std::size_t index);

  Tiling tiling_;
  const Engine& engine_;
  Variant variant_;
  Settings halving_;
  TakeTiles take_;
  std::vector<Level> levels_;
};

} // namespace texel::batch
