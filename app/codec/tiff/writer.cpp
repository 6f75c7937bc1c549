#include "codec/samples.hpp"
#include "codec/tiff/exif.hpp"

#include <algorithm>

namespace texel {
namespace {

class TiffWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    if (!file_) {
      open();
    }
    const auto [size, format] = frame.shape;
    file_->set(TIFFTAG_IMAGEWIDTH, size.width);
    file_->set(TIFFTAG_IMAGELENGTH, size.height);
    file_->set(TIFFTAG_SAMPLESPERPIXEL, format.channels);
    file_->set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sample_bytes(format.depth)));
    file_->set(TIFFTAG_SAMPLEFORMAT,
               format.depth == Depth::f32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    file_->set(TIFFTAG_PHOTOMETRIC,
               format.colours() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    file_->set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    file_->set(TIFFTAG_ROWSPERSTRIP, static_cast<int>((256 << 10) / frame.shape.row_bytes() + 1));
    if (format.has_alpha()) {
      const std::uint16_t straight = EXTRASAMPLE_UNASSALPHA;
      file_->set(TIFFTAG_EXTRASAMPLES, 1, &straight);
    }
    if (setup.sequence.frames > 1) {
      file_->set(TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
    }
    if (frame.density) {
      file_->set(TIFFTAG_XRESOLUTION, frame.density->across);
      file_->set(TIFFTAG_YRESOLUTION, frame.density->down);
      file_->set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    }
    set_compression();
    set_blob(TIFFTAG_ICCPROFILE, frame.colour.icc);
    set_blob(TIFFTAG_XMLPACKET, frame.xmp);
  }

  void write(View rows, int first_row) override {
    for (int y = 0; y < rows.shape.size.height; ++y) {
      // libtiff changes the row that it is given.
      const ByteSpan row = samples_of(rows, y);
      row_.assign(row.begin(), row.end());
      file_->check(TIFFWriteScanline(file_->get(), row_.data(), first_row + y, 0) > 0);
    }
    if (first_row + rows.shape.size.height == frame.shape.size.height) {
      file_->check(TIFFWriteDirectory(file_->get()) != 0);
    }
  }

  void finish() override {
    file_.reset();
    if (spool_) {
      Sink::to_descriptor(*spool_).seek(0);
      copy_bytes(Source::from_descriptor(*spool_), setup.sink);
    } else {
      setup.sink.seek_to_end();
    }
  }

private:
  void open() {
    if (!setup.sink.is_random_access()) {
      spool_ = temporary_file();
    }
    std::string mode = has_text(frame.exif, 0, "MM") ? "wb" : "wl";
    // Offsets have 32 bits unless it is a BigTIFF. LZW can make noise half as large again.
    const double growth = setup.options.compression == TiffCompression::lzw ? 1.5 : 1;
    if (static_cast<double>(frame.shape.bytes()) * setup.sequence.frames * growth > 4e9) {
      mode += '8';
    }
    file_ = std::make_unique<TiffFile>(spool_ ? Sink::to_descriptor(*spool_) : setup.sink,
                                       mode.c_str());
    if (!frame.exif.empty()) {
      embed_tiff_exif(*file_, frame.exif);
    }
  }

  void set_compression() {
    const TiffCompression compression = setup.options.compression;
    if (compression == TiffCompression::none) {
      return;
    }
    const bool deflates = compression == TiffCompression::deflate;
    file_->set(TIFFTAG_COMPRESSION, deflates ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_LZW);
    // libtiff's float predictor is wrong in files that are not in the machine's byte order.
    if (frame.shape.format.depth != Depth::f32) {
      file_->set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    } else if (!TIFFIsByteSwapped(file_->get())) {
      file_->set(TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
    }
    if (deflates) {
      file_->set(TIFFTAG_ZIPQUALITY, setup.options.effort.value_or(2));
    }
  }

  void set_blob(ttag_t tag, const Bytes& bytes) {
    if (!bytes.empty()) {
      file_->set(tag, static_cast<std::uint32_t>(bytes.size()), bytes.data());
    }
  }

  std::shared_ptr<const int> spool_;
  std::unique_ptr<TiffFile> file_;
  Bytes row_;
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<TiffWriter>(std::move(setup));
}

} // namespace texel
