#include "codec/boxes.hpp"
#include "codec/jp2/container.hpp"
#include "codec/jp2/pixels.hpp"
#include "codec/jp2/stream.hpp"
#include "codec/parts.hpp"

#include <algorithm>

namespace texel {
namespace {

/// One pass of OpenJPEG over a file. Its constructor reads the headers.
class Jp2Input {
public:
  explicit Jp2Input(ByteSpan file)
      : file_(file),
        codec_(opj_create_decompress(is_bare_jp2_stream(file) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2)) {
    opj_stream_set_user_data(stream_.get(), this, nullptr);
    opj_stream_set_user_data_length(stream_.get(), file.size());
    opj_stream_set_read_function(stream_.get(), read_bytes);
    opj_stream_set_skip_function(stream_.get(), [](OPJ_OFF_T count, void* self) {
      static_cast<Jp2Input*>(self)->offset_ += count;
      return count;
    });
    opj_stream_set_seek_function(stream_.get(), [](OPJ_OFF_T offset, void* self) {
      static_cast<Jp2Input*>(self)->offset_ = offset;
      return OPJ_TRUE;
    });
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    check(opj_setup_decoder(codec_.get(), &parameters));
    codec_.use_threads();
    opj_image_t* image = nullptr;
    const OPJ_BOOL has_header = opj_read_header(stream_.get(), codec_.get(), &image);
    image_.reset(image);
    check(has_header);
  }

  const opj_image_t& image() const { return *image_; }
  std::span<opj_image_comp_t> planes() const { return {image_->comps, image_->numcomps}; }

  /// How each channel was transformed.
  std::vector<opj_tccp_info_t> wavelets() const {
    opj_codestream_info_v2_t* info = jp2_allocated(opj_get_cstr_info(codec_.get()));
    const opj_tccp_info_t* first = info->m_default_tile_info.tccp_info;
    std::vector<opj_tccp_info_t> wavelets(first, first + info->nbcomps);
    opj_destroy_cstr_info(&info);
    return wavelets;
  }

  void decode() {
    const std::size_t channels = planes().size();
    check(opj_decode(codec_.get(), stream_.get(), image_.get()));
    check(opj_end_decompress(codec_.get(), stream_.get()));
    const auto is_empty = [](const opj_image_comp_t& plane) {
      return plane.data == nullptr || plane.w == 0 || plane.h == 0;
    };
    if (planes().size() != channels || std::ranges::any_of(planes(), is_empty)) {
      throw_damaged("JPEG 2000", "its channels are not those of its header");
    }
  }

private:
  static OPJ_SIZE_T read_bytes(void* target, OPJ_SIZE_T most, void* input) {
    auto& self = *static_cast<Jp2Input*>(input);
    if (self.offset_ >= self.file_.size()) {
      return static_cast<OPJ_SIZE_T>(-1);
    }
    const std::size_t count = std::min(most, self.file_.size() - self.offset_);
    std::copy_n(&self.file_[self.offset_], count, static_cast<std::uint8_t*>(target));
    self.offset_ += count;
    return count;
  }

  void check(OPJ_BOOL succeeded) const {
    if (succeeded == OPJ_FALSE) {
      throw_damaged("JPEG 2000", codec_.error());
    }
  }

  ByteSpan file_;
  std::size_t offset_ = 0;
  Jp2Stream stream_{jp2_allocated(opj_stream_default_create(OPJ_TRUE))};
  Jp2Codec codec_;
  Jp2Image image_;
};

class Jp2Reader final : public WholeFrameReader {
public:
  explicit Jp2Reader(const Source& source) : file_(source.map()) {
    check_stream();
    const Jp2Input input(*file_);
    read_shape(input);
    frame.coding.lossless = std::ranges::contains(input.wavelets(), 1U, &opj_tccp_info_t::qmfbid);
    // OpenJPEG copies the file, and holds a tile and the image as 32-bit samples.
    const std::size_t samples =
        frame.shape.size.pixels() * (frame.shape.format.channels + frame.extras.size());
    memory_bytes = (std::size_t{2} << 20) + 2 * file_->size() + frame.shape.bytes() + 8 * samples;
  }

private:
  /// OpenJPEG only warns of a stream that ends between tiles, yet refuses one that lacks nothing
  /// but its end marker.
  void check_stream() {
    const std::vector<Box> boxes = boxes_of(*file_);
    const auto box = std::ranges::find(boxes, "jp2c", &Box::type);
    if (!is_bare_jp2_stream(*file_) && box == boxes.end()) {
      throw_truncated();
    }
    const ByteSpan stream = is_bare_jp2_stream(*file_) ? *file_ : box->contents;
    const Jp2StreamLayout layout = walk_jp2_stream(stream);
    if (!layout.has_every_tile) {
      throw_truncated();
    }
    for (const std::string& comment : layout.comments) {
      frame.parts.push_back(part_with("a comment", FilePart::Kind::metadata, Change::altered, 0,
                                      bytes_of(comment + '\n')));
    }
    constexpr std::string_view end_marker = "\xff\xd9";
    note_trailing_data(stream.subspan(std::min(layout.end + end_marker.size(), stream.size())),
                       frame);
    if (!has_text(stream, layout.end, end_marker)) {
      const std::size_t length = stream.data() + layout.end - file_->data();
      file_ = Source::from_bytes(joined(text_of(file_->first(length)), bytes_of(end_marker))).map();
    }
  }

  void read_shape(const Jp2Input& input) {
    const opj_image_t& image = input.image();
    const auto planes = input.planes();
    const auto bits = std::ranges::max(planes, {}, &opj_image_comp_t::prec).prec;
    if (bits > 16) {
      throw Error("JPEG 2000 with more than 16 bits is not supported");
    }
    frame.shape.size = checked_size(image.x1 - image.x0, image.y1 - image.y0);
    const Jp2Channels channels = read_jp2_container(*file_, static_cast<int>(planes.size()), frame);
    frame.shape.format = {channels.colours + (channels.has_alpha ? 1 : 0),
                          bits > 8 ? Depth::u16 : Depth::u8};
    frame.extras.resize(planes.size() - frame.shape.format.channels);
    frame.coding.maximum = bits % 8 != 0 ? (1U << bits) - 1 : 0;
    frame.coding.dialect.is_signed = planes[0].sgnd != 0;
    // Only chroma is ever stored coarser than the first channel.
    is_sycc_ = channels.is_sycc ||
               (channels.colours == 3 && planes[1].dx * planes[1].dy > planes[0].dx * planes[0].dy);
  }

  void decode(MutableView pixels) override {
    Jp2Input input(*file_);
    input.decode();
    copy_jp2_pixels(input.image(), pixels, extras);
    if (is_sycc_) {
      sycc_to_rgb(pixels);
    }
  }

  std::shared_ptr<const ByteSpan> file_;
  bool is_sycc_ = false;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<Jp2Reader>(source);
}

} // namespace texel
