#include "batch/deep_zoom.hpp"

#include "batch/tile_cutter.hpp"
#include "codec/bytes.hpp"
#include "codec/narrowing.hpp"
#include "core/text.hpp"
#include "platform/output_group.hpp"

#include <fmt/core.h>

namespace texel::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view description = R"(<?xml version="1.0" encoding="UTF-8"?>
<Image xmlns="http://schemas.microsoft.com/deepzoom/2008" Format="{}" Overlap="{}" TileSize="{}">
  <Size Width="{}" Height="{}"/>
</Image>
)";

/// `depth` is 0 for a level's folder and 1 for a tile.
bool belongs_to_pyramid(const fs::directory_entry& entry, int depth) {
  const std::string name = entry.path().filename().string();
  if (entry.is_directory()) {
    return depth == 0 && name.find_first_not_of("0123456789") == std::string::npos;
  }
  const bool is_tile = depth == 1 && name.contains('_') && format_of_extension(name) &&
                       name.find_first_not_of("0123456789_") == name.rfind('.');
  return is_tile || name == "vips-properties.xml" || name == ".DS_Store";
}

class DeepZoom final : public Recipient {
public:
  DeepZoom(const Delivery& delivery, const Target& target, const Context& context)
      : delivery_(delivery), target_(target), context_(context),
        name_(fs::path(delivery.path).filename()), tile_folder_(tile_folder_of(name_)),
        files_(fs::path(delivery.path).parent_path(), delivery.replace) {}

  void begin(const Frame& frame, std::vector<Image> /*extras*/) override {
    const Size size = frame.shape.size;
    const Tiling tiling = tiling_of(target_, size, context_.request.recipe);
    files_.add_file(name_, bytes_of(fmt::format(description, extension(), tiling.overlap,
                                                tiling.side, size.width, size.height)));
    files_.add_folder(tile_folder_);
    levels_ = static_cast<int>(tiling.levels.size());
    for (int level = 0; level < levels_; ++level) {
      files_.add_folder(folder_of(level));
    }
    model_ = frame;
    model_.density.reset();
    narrow_metadata(model_, target_.encoding.metadata, target_.format);
    cutter_.emplace(tiling, frame, context_, std::bind_front(&DeepZoom::add_tile, this));
  }

  void write(View rows) override { cutter_->write(rows); }
  void pull(int rows, const RowReader& read) override { cutter_->pull(rows, read); }

  std::uint64_t commit() override {
    check_tile_folder(delivery_.path, delivery_.replace);
    return files_.commit(std::array{tile_folder_, name_}, delivery_.modified_ns);
  }

private:
  const std::string& extension() const { return context_.request.destination.tile_extension; }

  /// Deep Zoom counts from the smallest level.
  std::string folder_of(int level) const {
    return fmt::format("{}/{}", tile_folder_, levels_ - 1 - level);
  }

  /// It leaves nothing to store.
  Bytes add_tile(const Tile& tile) {
    Frame frame = model_;
    frame.shape = tile.pixels.shape;
    Bytes bytes;
    Encoder encoder(Sink::to_bytes(bytes), target_.format, target_.encoding);
    encoder.begin(frame);
    encoder.write(tile.pixels);
    encoder.finish();
    files_.add_file(
        fmt::format("{}/{}_{}.{}", folder_of(tile.level), tile.column, tile.row, extension()),
        bytes);
    return {};
  }

  Delivery delivery_;
  Target target_;
  const Context& context_;
  std::string name_;
  std::string tile_folder_;
  OutputGroup files_;
  int levels_ = 0;
  Frame model_; ///< For every tile.
  std::optional<TileCutter> cutter_;
};

} // namespace

bool names_deep_zoom(const fs::path& path) {
  return lower_case(path.extension().string()) == ".dzi";
}

std::string tile_folder_of(const std::string& path) {
  return fs::path(path).replace_extension().string() + "_files";
}

void check_tile_folder(const std::string& path, Replace replace) {
  const std::string folder = tile_folder_of(path);
  const FileStatus status = file_status(folder);
  if (!status.exists()) {
    return;
  }
  if (status.kind != FileKind::folder) {
    throw Error(folder + " exists and is not a folder");
  }
  if (replace == Replace::never) {
    throw Error(folder + " exists; use --overwrite");
  }
  // Browsers save a page's pictures under just such a name.
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    if (!belongs_to_pyramid(*entry, entry.depth())) {
      throw Error(fmt::format("{} is left as it is, since {} is no part of a pyramid", folder,
                              entry->path().string()));
    }
  }
}

std::unique_ptr<Recipient> open_deep_zoom(const Delivery& delivery, const Target& target,
                                          const Context& context) {
  return std::make_unique<DeepZoom>(delivery, target, context);
}

} // namespace texel::batch
