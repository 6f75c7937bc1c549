#pragma once

#include "batch/context.hpp"
#include "codec/tiling.hpp"

#include <future>
#include <map>
#include <mutex>

namespace texel::batch {

/// That of a target which is a pyramid.
Tiling tiling_of(const Target& target, Size size, const Recipe& recipe);

struct Tile {
  int level = 0; ///< 0 is the whole image.
  int column = 0;
  int row = 0;
  View pixels;
};

/// Turns an image's rows into the tiles of every level. Each level holds two rows of tiles: the
/// cores code one while the device fills the other, by halving the level above.
class TileCutter {
public:
  /// Many threads call it at once.
  using Code = std::function<Bytes(const Tile&)>;
  /// It gets what `Code` made, from one thread at a time, in an order that only the tiling decides.
  /// Each level's tiles come row by row.
  using Store = std::function<void(int level, ByteSpan coded)>;

  TileCutter(Tiling tiling, const Frame& frame, const Context& context, Code code,
             Store store = {});
  TileCutter(const TileCutter&) = delete;
  TileCutter& operator=(const TileCutter&) = delete;
  ~TileCutter();

  static std::size_t memory_bytes(const Tiling& tiling, Format format);

  /// Takes the image's next rows. With the last, it waits until every tile is stored.
  void write(View rows);
  /// The same for rows that `read` puts straight where they are needed.
  void pull(int rows, const RowReader& read);

private:
  struct Level {
    Image filling;
    Image coding;
    std::future<void> coded{}; ///< From `coding`, so it must be destroyed first.
    int first = 0;             ///< The rows from `first` to before `end` are in `filling`.
    int end = 0;
    int tile_row = 0; ///< The next to be cut.
  };

  void supply(std::size_t index, int rows, const RowReader& make);
  void cut(std::size_t index);
  void store_in_turn(std::size_t turn, int level, Bytes coded);
  void halve(std::size_t index);

  Tiling tiling_;
  const Engine& engine_;
  int cores_;
  Variant variant_;
  Settings halving_;
  Code code_;
  Store store_;
  std::size_t tiles_cut_ = 0;
  std::mutex storing_;
  std::size_t tiles_stored_ = 0;
  std::map<std::size_t, std::pair<int, Bytes>> waiting_; ///< By turn, each with its level.
  std::vector<Level> levels_;
};

} // namespace texel::batch
