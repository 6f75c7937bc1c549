#include "codec/exif.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"
#include "codec/tiff/metadata.hpp"
#include "codec/tiff/page.hpp"

#include <algorithm>
#include <set>

namespace texel {
namespace {

/// Reads a row of blocks at a time: one scanline, or a row of tiles, or a strip of each plane.
class TiffReader final : public WholeFrameReader {
public:
  explicit TiffReader(const Source& source)
      : source_(source), file_(source), mapped_(source.map()) {
    if (const std::uint8_t* version = nullptr; TIFFGetField(tiff(), TIFFTAG_DNGVERSION, &version)) {
      throw Error("raw camera files are not supported");
    }
    list_pages();
    sequence.frames = static_cast<int>(pages_.size());
    open_page(0);
  }

  void seek(int index) override { open_page(index); }

  void read(MutableView rows, int first_row) override {
    if (page_->needs_rgba_interface()) {
      WholeFrameReader::read(rows, first_row);
      return;
    }
    for (int y = 0; y < rows.shape.size.height; ++y) {
      const int row_in_block = (first_row + y) % block_size_.height;
      if (row_in_block == 0) {
        read_blocks(first_row + y);
      }
      std::byte* unpacked = &unpacked_[row_in_block * unpacked_row_bytes()];
      for (std::size_t extra = 0; extra < extras.size(); ++extra) {
        page_->copy_extra(unpacked, extra, extras[extra].view().rows(first_row + y, 1));
      }
      page_->finish_row(unpacked, rows.rows(y, 1));
    }
  }

private:
  enum class Blocks : std::uint8_t { scanlines, strips, tiles };

  TIFF* tiff() const { return file_.get(); }
  std::size_t unpacked_row_bytes() const {
    return frame.shape.size.width * page_->unpacked_pixel_bytes();
  }

  void list_pages() {
    constexpr std::uint32_t widest_preview = 320;
    std::size_t reduced = 0;
    const TagFile tags(*mapped_);
    std::set<std::uint64_t> links;
    while (true) {
      // Thumbnails, the levels of a pyramid and masks are not pages.
      const auto kind = file_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        pages_.push_back(TIFFCurrentDirOffset(tiff()));
      } else if ((kind & FILETYPE_MASK) != 0) {
        between_pages_.push_back({"a mask"});
      } else if (TIFFIsTiled(tiff()) || ++reduced > std::max<std::size_t>(pages_.size(), 1) ||
                 file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH) > widest_preview) {
        between_pages_.push_back({std::string(pyramid_levels)});
      }
      // Some writers link the last page back to an earlier one.
      const std::uint64_t link = *links.insert(tags.at(TIFFCurrentDirOffset(tiff())).link).first;
      const std::uint64_t next_link = tags.linked(link).link;
      if (TIFFLastDirectory(tiff()) || (next_link != 0 && links.contains(next_link))) {
        break;
      }
      file_.check(TIFFReadDirectory(tiff()) != 0);
    }
    if (pages_.empty()) {
      throw Error("the TIFF's only page is a preview, as in raw camera files");
    }
  }

  void open_page(int index) {
    if (TIFFCurrentDirOffset(tiff()) != pages_.at(index)) {
      file_.check(TIFFSetSubDirectory(tiff(), pages_[index]) != 0);
    }
    const TagFile tags(*mapped_);
    const TagDirectory directory = tags.at(pages_[index]);
    page_ = std::make_unique<TiffPage>(file_, directory);
    frame = page_->frame();
    frame.orientation = file_.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    frame.xmp = copy_of(file_.blob(TIFFTAG_XMLPACKET));
    frame.density = density_in(directory);
    adopt_tiff_tags(tags, directory, frame);
    if (directory.find(TIFFTAG_SUBIFD) != nullptr) {
      frame.parts.push_back({std::string(pyramid_levels)});
    }
    if (index == 0) {
      frame.parts.insert(frame.parts.end(), between_pages_.begin(), between_pages_.end());
    }
    choose_blocks();
    // libtiff holds a whole strip or tile as stored, however little of it is asked for.
    memory_bytes =
        survey_stored_blocks() + block_bytes_ + block_size_.height * unpacked_row_bytes();
    if (page_->needs_rgba_interface()) {
      memory_bytes += 4 * frame.shape.bytes();
    }
  }

  void choose_blocks() {
    const Size size = frame.shape.size;
    const bool planar = file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    planes_ = planar ? page_->samples() : 1;
    if (TIFFIsTiled(tiff())) {
      blocks_ = Blocks::tiles;
      block_size_ = checked_size(file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                 file_.field<std::uint32_t>(TIFFTAG_TILELENGTH));
      if (block_size_.pixels() > 4 * size.pixels() + (1 << 24)) {
        throw_damaged("TIFF", "its tiles are far larger than the image");
      }
      block_size_.height = std::min(block_size_.height, size.height);
      block_bytes_ = TIFFTileSize64(tiff());
      block_row_bytes_ = TIFFTileRowSize64(tiff());
      return;
    }
    const auto strip_rows = file_.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
    blocks_ = planes_ > 1 ? Blocks::strips : Blocks::scanlines;
    block_size_ = {size.width,
                   planes_ > 1 ? int(std::clamp<std::int64_t>(strip_rows, 1, size.height)) : 1};
    block_row_bytes_ = TIFFScanlineSize64(tiff());
    block_bytes_ = block_row_bytes_ * block_size_.height;
  }

  /// Returns the size of the largest, and notes whether any lies outside the file.
  std::uint64_t survey_stored_blocks() {
    std::uint64_t largest = 0;
    const auto count = TIFFIsTiled(tiff()) ? TIFFNumberOfTiles(tiff()) : TIFFNumberOfStrips(tiff());
    for (std::uint32_t block = 0; block < count; ++block) {
      const std::uint64_t bytes = TIFFGetStrileByteCount(tiff(), block);
      if (bytes > source_.size() || TIFFGetStrileOffset(tiff(), block) > source_.size() - bytes) {
        is_truncated = true;
      }
      frame.coding.lossy_bytes += frame.coding.dialect.compression == COMPRESSION_JPEG ? bytes : 0;
      largest = std::max(largest, std::min(bytes, source_.size()));
    }
    return largest;
  }

  void read_block(int left, int top, int plane) {
    tmsize_t result = 0;
    const auto room = static_cast<tmsize_t>(block_.size());
    if (blocks_ == Blocks::tiles) {
      const auto tile = TIFFComputeTile(tiff(), left, top, 0, plane);
      result = TIFFReadEncodedTile(tiff(), tile, block_.data(), room);
    } else if (blocks_ == Blocks::strips) {
      const auto strip = TIFFComputeStrip(tiff(), top, plane);
      result = TIFFReadEncodedStrip(tiff(), strip, block_.data(), room);
    } else {
      result = TIFFReadScanline(tiff(), block_.data(), top, 0);
    }
    file_.check(result > 0);
  }

  void read_blocks(int top) {
    const auto [size, format] = frame.shape;
    file_.check(block_row_bytes_ > 0 && block_bytes_ > 0);
    block_.resize(block_bytes_);
    unpacked_.resize(block_size_.height * unpacked_row_bytes());
    const int height = std::min(block_size_.height, size.height - top);
    for (int plane = 0; plane < planes_; ++plane) {
      for (int left = 0; left < size.width; left += block_size_.width) {
        read_block(left, top, plane);
        const std::size_t width = std::min(block_size_.width, size.width - left);
        const std::size_t start =
            left * page_->unpacked_pixel_bytes() + plane * sample_bytes(format.depth);
        for (int y = 0; y < height; ++y) {
          has_rounded |=
              page_->unpack(&block_[y * block_row_bytes_], width * page_->samples() / planes_,
                            &unpacked_[y * unpacked_row_bytes() + start], planes_);
        }
      }
    }
  }

  void decode(MutableView pixels) override {
    const Size size = frame.shape.size;
    Image rgba({size, {4}});
    // Asking for the file's own orientation leaves the rows as stored.
    file_.check(TIFFReadRGBAImageOriented(tiff(), size.width, size.height,
                                          samples_of<std::uint32_t>(rgba.view(), 0).data(),
                                          frame.orientation, 1) != 0);
    copy_leading_channels(rgba.view(), pixels);
  }

  Source source_;
  TiffFile file_;
  std::shared_ptr<const ByteSpan> mapped_; ///< Only its tags are touched.
  std::vector<toff_t> pages_;
  std::vector<FilePart> between_pages_;
  std::unique_ptr<TiffPage> page_;
  Blocks blocks_ = Blocks::scanlines;
  int planes_ = 1;
  Size block_size_;
  std::size_t block_bytes_ = 0;
  std::size_t block_row_bytes_ = 0;
  Bytes block_;
  std::vector<std::byte> unpacked_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<TiffReader>(source);
}

} // namespace texel
