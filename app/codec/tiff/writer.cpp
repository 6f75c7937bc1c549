#include "codec/tiff/metadata.hpp"
#include "codec/tiff/page_writer.hpp"
#include "codec/tiff/pyramid_writer.hpp"

namespace texel {
namespace {

class TiffWriter final : public Writer {
public:
  using Writer::Writer;

  void begin() override {
    if (!file_) {
      open();
    }
    fields_.push_back(tiff_fields_of(frame, fields_.empty()));
    page_.emplace(*file_, frame, setup.options, extras);
    if (setup.sequence.frames > 1) {
      file_->set(TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
    }
  }

  void write(View rows, int first_row) override { page_->write(rows, first_row); }

  void finish() override {
    file_.reset();
    add_tiff_fields(target_.sink(), fields_);
    target_.finish();
  }

private:
  void open() {
    // Offsets have 32 bits unless it is a BigTIFF. LZW can make noise half as large again.
    const double growth = frame.coding.dialect.compression == COMPRESSION_LZW ? 1.5 : 1;
    const double bits = 1.0 * frame.shape.size.pixels() *
                        (frame.shape.format.channels + extras.size()) * bits_per_sample(frame);
    const bool is_big = bits / 8 * setup.sequence.frames * growth > 4e9;
    file_ = std::make_unique<TiffFile>(target_.sink(),
                                       (tiff_mode_for(frame) + (is_big ? "8" : "")).c_str());
    file_->append_raw(exif_to_place(frame, is_big ? 16 : 8));
  }

  SeekableSink target_{setup.sink};
  std::unique_ptr<TiffFile> file_;
  std::optional<TiffPageWriter> page_;
  std::vector<std::vector<Field>> fields_; ///< For each page.
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  if (setup.options.pyramid_tile != 0) {
    return create_tiff_pyramid(std::move(setup));
  }
  return std::make_unique<TiffWriter>(std::move(setup));
}

} // namespace texel
