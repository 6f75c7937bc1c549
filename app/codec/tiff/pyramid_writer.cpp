// libtiff codes on one thread, and finishes one directory before it starts the next. So it codes
// each tile here as a file of one strip in memory, whose bytes are those of a tile. The tiles of
// all levels go into the file as they come, and the directories follow them.

#include "codec/tiff/pyramid_writer.hpp"

#include "codec/samples.hpp"
#include "codec/tiff/metadata.hpp"
#include "codec/tiff/page_writer.hpp"
#include "codec/tiling.hpp"

#include <algorithm>

namespace texel {
namespace {

constexpr std::size_t big_header_bytes = 16;

/// The last column and row fill the rest, since a sharp edge would ring in JPEG.
Image padded_to(Size size, View pixels) {
  const auto [width, height] = pixels.shape.size;
  Image padded({size, pixels.shape.format});
  const MutableView all = padded.view();
  copy_pixels(pixels, all.region({0, 0, width, height}));
  for (int x = width; x < size.width; ++x) {
    copy_pixels(all.region({width - 1, 0, 1, height}), all.region({x, 0, 1, height}));
  }
  for (int y = height; y < size.height; ++y) {
    copy_pixels(all.rows(height - 1, 1), all.rows(y, 1));
  }
  return padded;
}

Field list_field(std::uint16_t id, const std::vector<std::uint64_t>& numbers, TagLayout layout) {
  Field field{id, layout.is_big ? TagType::u64 : TagType::u32};
  for (const std::uint64_t number : numbers) {
    append_little_endian(field.value, number, layout.offset_bytes());
  }
  return field;
}

class TiffPyramidWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    tiling_ = Tiling::of_tiff(frame.shape.size, setup.options.pyramid_tile);
    levels_.resize(tiling_.levels.size());
    add(Bytes(big_header_bytes));
    add(exif_to_place(frame, big_header_bytes));
  }

  void write(View /*rows*/, int /*first_row*/) override { throw Error("a pyramid takes tiles"); }

  Bytes code_tile(View pixels) const override {
    const Bytes file = file_of_tile(pixels, {});
    const TagDirectory page = TagFile(file).first();
    return copy_of(slice(file, page.number(tag::strip_offsets), page.number(tag::strip_bytes)));
  }

  void add_tile(int level, ByteSpan coded) override {
    levels_.at(level).offsets.push_back(end_);
    levels_.at(level).lengths.push_back(coded.size());
    add(coded);
  }

  void finish() override {
    TagLayout layout{tiff_mode_for(frame) == "wb"};
    Bytes directories;
    std::uint64_t first = append_directories(directories, layout);
    if (end_ + directories.size() > UINT32_MAX) {
      layout.is_big = true;
      directories.clear();
      first = append_directories(directories, layout);
    }
    add(directories);
    target_.sink().seek(0);
    target_.sink().write(tag_file_header(layout, first));
    target_.finish();
  }

private:
  struct Level {
    std::vector<std::uint64_t> offsets;
    std::vector<std::uint64_t> lengths;
  };

  void add(ByteSpan bytes) {
    target_.sink().write(bytes);
    end_ += bytes.size();
  }

  /// `tile` has whatever else the file is to say.
  Bytes file_of_tile(View pixels, Frame tile) const {
    tile.shape = {{tiling_.side, tiling_.side}, frame.shape.format};
    tile.coding = frame.coding;
    const Image padded = pixels.shape == tile.shape ? Image() : padded_to(tile.shape.size, pixels);
    Bytes bytes;
    {
      TiffFile file(bytes, tiff_mode_for(frame).c_str());
      TiffPageWriter(file, tile, setup.options)
          .write(pixels.shape == tile.shape ? pixels : padded.view(), 0);
    }
    return bytes;
  }

  /// What libtiff says of a tile's coding holds for the whole level.
  std::vector<Field> fields_of(std::size_t level, TagLayout layout) const {
    const Size size = tiling_.levels[level];
    if (std::ssize(levels_[level].offsets) != tiling_.grid(level).pixels()) {
      throw Error("the encoder has not had all its tiles");
    }
    Frame model{.colour = frame.colour, .density = frame.density};
    model.xmp = level == 0 ? frame.xmp : Bytes{};
    if (model.density) {
      model.density->across /= 1 << level;
      model.density->down /= 1 << level;
    }
    Image pixel({{1, 1}, frame.shape.format});
    fill_with_zeros(pixel.view());
    const Bytes file = file_of_tile(pixel.view(), model);

    std::vector<Field> fields = {
        Field::integer(TIFFTAG_SUBFILETYPE, TagType::u32, level > 0 ? FILETYPE_REDUCEDIMAGE : 0),
        Field::integer(tag::width, TagType::u32, size.width),
        Field::integer(tag::height, TagType::u32, size.height),
        Field::integer(TIFFTAG_TILEWIDTH, TagType::u32, tiling_.side),
        Field::integer(TIFFTAG_TILELENGTH, TagType::u32, tiling_.side),
        list_field(TIFFTAG_TILEOFFSETS, levels_[level].offsets, layout),
        list_field(TIFFTAG_TILEBYTECOUNTS, levels_[level].lengths, layout)};
    const auto add_new = [&fields](Field field) {
      constexpr std::array<int, 3> of_strips = {tag::strip_offsets, TIFFTAG_ROWSPERSTRIP,
                                                tag::strip_bytes};
      if (std::ranges::count(of_strips, field.id) == 0 &&
          std::ranges::count(fields, field.id, &Field::id) == 0) {
        fields.push_back(std::move(field));
      }
    };
    for (const Tag& tag : TagFile(file).first().tags) {
      add_new(tag.field());
    }
    if (level == 0) {
      std::ranges::for_each(tiff_fields_of(frame, true), add_new);
    }
    return fields;
  }

  /// Returns the offset of the first, which comes last since each holds the offset of the next.
  std::uint64_t append_directories(Bytes& bytes, TagLayout layout) const {
    std::uint64_t next = 0;
    for (std::size_t level = levels_.size(); level-- > 0;) {
      next = append_directory(bytes, end_, fields_of(level, layout), layout, next);
    }
    return next;
  }

  SeekableSink target_{setup.sink};
  std::uint64_t end_ = 0;
  Tiling tiling_;
  std::vector<Level> levels_;
};

} // namespace

std::unique_ptr<Writer> create_tiff_pyramid(WriterSetup setup) {
  return std::make_unique<TiffPyramidWriter>(std::move(setup));
}

} // namespace texel
