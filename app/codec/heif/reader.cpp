#include "codec/boxes.hpp"
#include "codec/colour.hpp"
#include "codec/exif.hpp"
#include "codec/heif/parts.hpp"
#include "codec/samples.hpp"

#if LIBHEIF_HAVE_VERSION(1, 18, 0)
#include <dav1d/dav1d.h>
#include <libheif/heif_items.h>
#endif

#include <algorithm>

namespace texel {
namespace {

/// The frames in the video track of an animated file, or 0.
int heif_track_length(ByteSpan boxes) {
  for (const std::string_view type : {"moov", "trak", "mdia", "minf", "stbl", "stsz"}) {
    boxes = find_box(boxes, type);
  }
  return boxes.empty() ? 0 : static_cast<int>(big_endian(boxes, 8, 4) & 0x7fffffff);
}

/// The container's own rotation and crop are applied. EXIF's orientation only repeats them.
class HeifReader final : public WholeFrameReader {
public:
  HeifReader(const Source& source, FileFormat format) : format_(format), file_(source.map()) {
    find_box(*file_, "meta"); // libheif would take a cut for a malformed box.
    const int track_length = heif_track_length(*file_);
    check_heif(heif_context_read_from_memory_without_copy(context_.get(), file_->data(),
                                                          file_->size(), nullptr));
    heif_item_id primary = 0;
    check_heif(heif_context_get_primary_image_ID(context_.get(), &primary));
    images_.resize(heif_context_get_number_of_top_level_images(context_.get()));
    heif_context_get_list_of_top_level_image_IDs(context_.get(), images_.data(),
                                                 static_cast<int>(images_.size()));
    std::erase(images_, primary);
    images_.insert(images_.begin(), primary);
    sequence.frames = std::max(static_cast<int>(images_.size()), track_length);
    open_image(0);
    frame.delay_ms = track_length > 1 ? played_delay(0) : 0;
  }

  void seek(int index) override { open_image(index); }

  /// libheif relabels what it converts, so this decodes the planes as they are.
  void find_colour() override {
    const HeifImage planes = decoded_as(heif_colorspace_undefined, heif_chroma_undefined);
    heif_color_profile_nclx* nclx = nullptr;
    if (heif_image_get_nclx_color_profile(planes.get(), &nclx).code == heif_error_Ok) {
      adopt_nclx(HeifNclx(nclx));
    }
    hides_colour = false;
  }

private:
  void open_image(std::size_t index) {
    if (index >= images_.size()) {
      throw Error("only the still image of an animated HEIC or AVIF can be read; use --frame 0");
    }
    heif_image_handle* handle = nullptr;
    check_heif(heif_context_get_image_handle(context_.get(), images_[index], &handle));
    handle_.reset(handle);
    frame = {
        {checked_size(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle)),
         {heif_image_handle_has_alpha_channel(handle) != 0 ? 4 : 3,
          heif_image_handle_get_luma_bits_per_pixel(handle) > 8 ? Depth::u16 : Depth::u8}}};
    hides_colour = false;
    read_colour();
    read_metadata();
    read_coding();
    note_heif_parts(*file_, handle, frame);
    memory_bytes = (std::size_t{16} << 20) + file_->size() + 5 * frame.shape.bytes();
#if LIBHEIF_HAVE_VERSION(1, 19, 0)
    // libheif's own limit is less than a phone's 200 megapixels take. Ours apply before decoding.
    std::uint64_t& limit = heif_context_get_security_limits(context_.get())->max_memory_block_size;
    limit = std::max<std::uint64_t>(limit, memory_bytes);
#endif
  }

  void read_colour() {
    Bytes& icc = frame.colour.icc;
    icc.resize(heif_image_handle_get_raw_color_profile_size(handle_.get()));
    if (!icc.empty()) {
      check_heif(heif_image_handle_get_raw_color_profile(handle_.get(), icc.data()));
    }
    heif_color_profile_nclx* nclx = nullptr;
    const bool has_codes =
        heif_image_handle_get_nclx_color_profile(handle_.get(), &nclx).code == heif_error_Ok;
    if (has_codes) {
      adopt_nclx(HeifNclx(nclx));
    }
    // Without that box, AVIF goes by its pixel data. HEIC is then sRGB, but HDR encoders forget.
    if (!has_codes && icc.empty() && format_ == FileFormat::avif && read_sequence_header()) {
      return;
    }
    hides_colour = !has_codes && icc.empty() &&
                   (format_ == FileFormat::avif || frame.shape.format.depth != Depth::u8);
  }

  /// Returns whether the image's own bytes start with one, as all but grids do.
  bool read_sequence_header() {
    bool found = false;
#if LIBHEIF_HAVE_VERSION(1, 18, 0)
    std::uint8_t* data = nullptr;
    std::size_t size = 0;
    const heif_item_id item = heif_image_handle_get_item_id(handle_.get());
    if (heif_item_get_item_type(context_.get(), item) == code_of("av01") &&
        heif_item_get_item_data(context_.get(), item, nullptr, &data, &size).code ==
            heif_error_Ok) {
      Dav1dSequenceHeader header;
      found = size > 0 && dav1d_parse_sequence_header(&header, data, size) == 0;
      heif_release_item_data(context_.get(), &data);
      if (found) {
        adopt_codes({header.pri, header.trc}, header.mtrx);
      }
    }
#endif
    return found;
  }

  void adopt_nclx(const HeifNclx& nclx) {
    adopt_codes({nclx->color_primaries, nclx->transfer_characteristics}, nclx->matrix_coefficients);
  }

  void adopt_codes(ColourSpace::Cicp codes, int matrix) {
    const ColourSpace colour{.cicp = codes};
    if (frame.colour.icc.empty() && !is_plain_srgb(colour)) {
      frame.colour = colour;
    }
    // Only lossless files store RGB, since it takes far more bytes than YCbCr.
    frame.coding.lossless = matrix == heif_matrix_coefficients_RGB_GBR;
  }

  void read_metadata() {
    std::vector<heif_item_id> blocks(
        heif_image_handle_get_number_of_metadata_blocks(handle_.get(), nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle_.get(), nullptr, blocks.data(),
                                                     static_cast<int>(blocks.size()));
    for (const heif_item_id block : blocks) {
      const std::string_view type = heif_image_handle_get_metadata_type(handle_.get(), block);
      const std::string_view mime =
          heif_image_handle_get_metadata_content_type(handle_.get(), block);
      Bytes data(heif_image_handle_get_metadata_size(handle_.get(), block));
      if (data.size() <= 4) {
        continue;
      }
      check_heif(heif_image_handle_get_metadata(handle_.get(), block, data.data()));
      // EXIF comes after a count of the bytes to skip.
      if (const std::size_t start = 4 + big_endian(data, 0, 4);
          type == "Exif" && start < data.size()) {
        adopt_exif_but_orientation(frame, ByteSpan(data).subspan(start));
      } else if (mime == "application/rdf+xml") {
        frame.xmp = std::move(data);
      }
    }
  }

  void read_coding() {
    Coding& coding = frame.coding;
    const int bits = heif_image_handle_get_luma_bits_per_pixel(handle_.get());
    coding.maximum = bits > 8 && bits < 16 ? (1U << bits) - 1 : 0;
    const std::size_t metadata = frame.exif.size() + frame.xmp.size() + frame.colour.icc.size();
    coding.lossy_bytes =
        coding.lossless ? 0 : (file_->size() - std::min(metadata, file_->size())) / images_.size();
#if LIBHEIF_HAVE_VERSION(1, 17, 0)
    heif_colorspace space{};
    heif_chroma chroma{};
    if (heif_image_handle_get_preferred_decoding_colorspace(handle_.get(), &space, &chroma).code ==
        heif_error_Ok) {
      coding.chroma_step = {chroma == heif_chroma_444 ? 1 : 2,
                            chroma == heif_chroma_444 || chroma == heif_chroma_422 ? 1 : 2};
    }
#endif
  }

  HeifImage decoded_as(heif_colorspace space, heif_chroma chroma) const {
    const Owned<heif_decoding_options, heif_decoding_options_free> options(
        heif_decoding_options_alloc());
#if LIBHEIF_HAVE_VERSION(1, 23, 0)
    options->output_image_nclx_profile_passthrough = 1; // Or else it labels everything sRGB.
#endif
    heif_image* image = nullptr;
    check_heif(heif_decode_image(handle_.get(), &image, space, chroma, options.get()));
    return HeifImage(image);
  }

  void decode(MutableView pixels) override {
    const HeifImage owner = decoded_as(heif_colorspace_RGB, heif_layout(pixels.shape.format));
    heif_image* image = owner.get();
    constexpr heif_channel channel = heif_channel_interleaved;
    int stride = 0;
    std::uint8_t* data = heif_image_get_plane(image, channel, &stride);
    const Size size{heif_image_get_width(image, channel), heif_image_get_height(image, channel)};
    if (data == nullptr || size != pixels.shape.size) {
      // libheif 1.15 gives the wrong size for a file that lists its turn first.
      check_heif({heif_error_Invalid_input, heif_suberror_Invalid_image_size,
                  "the image is not of the size that its header gives"});
    }
    copy_pixels(view_of(data, pixels.shape, stride), pixels);
    if (pixels.shape.format.depth == Depth::u16) {
      const int bits = std::clamp(heif_image_get_bits_per_pixel_range(image, channel), 1, 16);
      rescale_samples(pixels, (1U << bits) - 1, 65535);
    }
    if (pixels.shape.format.has_alpha() &&
        heif_image_handle_is_premultiplied_alpha(handle_.get())) {
      unpremultiply(pixels);
    }
  }

  FileFormat format_;
  std::shared_ptr<const ByteSpan> file_;
  HeifContext context_ = new_heif_context();
  std::vector<heif_item_id> images_;
  HeifHandle handle_;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat format) {
  return std::make_unique<HeifReader>(source, format);
}

} // namespace texel
