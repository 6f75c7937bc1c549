#include "batch/recipient.hpp"

#include "batch/deep_zoom.hpp"
#include "batch/size_cap.hpp"
#include "batch/tile_cutter.hpp"

#include <fmt/core.h>

namespace texel::batch {
namespace {

class PlainFile final : public FileRecipient {
public:
  PlainFile(const Delivery& delivery, const Target& target, Sequence sequence,
            std::optional<std::uint64_t> max_bytes)
      : FileRecipient(delivery), encoder_(file().sink(), target.format, target.encoding, sequence),
        max_bytes_(max_bytes) {}

  void begin(const Frame& frame, std::vector<Image> extras) override {
    encoder_.begin(frame, std::move(extras));
  }
  void write(View rows) override { encoder_.write(rows); }
  void transcode(const Source& source) override { encoder_.transcode(source); }

  void finish() override {
    encoder_.finish();
    if (max_bytes_ && file().length() > *max_bytes_) {
      throw Error(
          fmt::format("{} would take {} bytes and has no quality to lower, and --max-bytes is "
                      "{}; make it smaller, or use a lossy --format or --colours",
                      path(), file().length(), *max_bytes_));
    }
  }

private:
  Encoder encoder_;
  std::optional<std::uint64_t> max_bytes_;
};

class TiffPyramid final : public FileRecipient {
public:
  TiffPyramid(const Delivery& delivery, const Target& target, const Context& context)
      : FileRecipient(delivery), target_(target), context_(context),
        encoder_(file().sink(), target.format, target.encoding) {}

  void begin(const Frame& frame, std::vector<Image> /*extras*/) override {
    encoder_.begin(frame);
    cutter_.emplace(
        tiling_of(target_, frame.shape.size, context_.request.recipe), frame, context_,
        [this](const Tile& tile) { return encoder_.code_tile(tile.pixels); },
        std::bind_front(&Encoder::add_tile, &encoder_));
  }
  void write(View rows) override { cutter_->write(rows); }
  void pull(int rows, const RowReader& read) override { cutter_->pull(rows, read); }
  void finish() override { encoder_.finish(); }

private:
  Target target_;
  const Context& context_;
  Encoder encoder_;
  std::optional<TileCutter> cutter_;
};

bool searches_quality(const Target& target, const Route& route, const Recipe& recipe) {
  return recipe.max_bytes && may_be_lossy(route.coding()) && !target.encoding.lossless &&
         !target.transcodes;
}

} // namespace

std::unique_ptr<Recipient> open_recipient(const Delivery& delivery, const Target& target,
                                          const Route& route, Sequence sequence,
                                          const Context& context) {
  const Recipe& recipe = context.request.recipe;
  if (target.pyramid == Pyramid::deep_zoom) {
    return open_deep_zoom(delivery, target, context);
  }
  if (target.pyramid == Pyramid::tiff) {
    return std::make_unique<TiffPyramid>(delivery, target, context);
  }
  if (searches_quality(target, route, recipe)) {
    return open_capped_file(delivery, target, route.coding(), sequence, *recipe.max_bytes);
  }
  return std::make_unique<PlainFile>(delivery, target, sequence, recipe.max_bytes);
}

std::size_t recipient_bytes(const Target& target, const Route& route, const Context& context) {
  const Recipe& recipe = context.request.recipe;
  const Shape shape = route.result().shape;
  if (target.pyramid == Pyramid::none) {
    // A search holds every frame, and files that are no larger than their pixels.
    return Encoder::memory_bytes(shape, route.coding(), target.encoding, target.frames) +
           (searches_quality(target, route, recipe) ? 2 * target.frames * shape.bytes() : 0);
  }
  const Tiling tiling = tiling_of(target, shape.size, recipe);
  const int side = tiling.side + 2 * tiling.overlap;
  const Shape tile{{side, side}, shape.format};
  const int columns = tiling.grid(0).width;
  // A TIFF's coded tiles may wait for their turn, and lossless ones may be as large as the pixels.
  const bool holds_tiles = target.pyramid == Pyramid::tiff && !may_be_lossy(route.coding());
  return TileCutter::memory_bytes(tiling, shape.format) * (holds_tiles ? 2 : 1) +
         std::min(context.cores, columns) *
             (tile.bytes() + Encoder::memory_bytes(tile, route.coding(), target.encoding));
}

void check_fits(const Target& target, Size size, const Recipe& recipe) {
  if (target.pyramid == Pyramid::none) {
    check_fits(target.format, size, target.frames);
    return;
  }
  if (target.frames > 1) {
    throw Error(fmt::format("the file has {} frames, but a pyramid is made of one; pick one with "
                            "--frame, or put {{page}} in --name",
                            target.frames));
  }
  const Tiling tiling = tiling_of(target, size, recipe);
  const int side = tiling.side + 2 * tiling.overlap;
  check_fits(target.format, {std::min(side, size.width), std::min(side, size.height)});
}

} // namespace texel::batch
