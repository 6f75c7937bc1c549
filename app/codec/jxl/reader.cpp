#include "codec/boxes.hpp"
#include "codec/colour.hpp"
#include "codec/exif.hpp"
#include "codec/jxl/library.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>

#include <jxl/decode_cxx.h>

#include <utility>

// Version 0.9 dropped an unused argument.
#if JPEGXL_NUMERIC_VERSION >= JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define JXL_COLOUR_OF(decoder, target) decoder, target
#else
#define JXL_COLOUR_OF(decoder, target) decoder, nullptr, target
#endif

namespace texel {
namespace {

void check_jxl(JxlDecoderStatus status) {
  if (status == JXL_DEC_NEED_MORE_INPUT) {
    throw_truncated();
  }
  if (status == JXL_DEC_ERROR) {
    throw_damaged("JPEG XL", "libjxl cannot decode it");
  }
}

JxlDecoderPtr start_decoding(ByteSpan file, int events) {
  JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  check_jxl(JxlDecoderSubscribeEvents(decoder.get(), events));
  check_jxl(JxlDecoderSetKeepOrientation(decoder.get(), JXL_TRUE));
  check_jxl(JxlDecoderSetInput(decoder.get(), file.data(), file.size()));
  return decoder;
}

JxlDecoderStatus next_event(JxlDecoder* decoder) {
  const JxlDecoderStatus status = JxlDecoderProcessInput(decoder);
  check_jxl(status);
  return status;
}

/// The contents of a box, which may be compressed, by its place among the file's boxes.
Bytes unpacked_box(ByteSpan file, std::size_t index) {
  const JxlDecoderPtr decoder = start_decoding(file, JXL_DEC_BOX);
  check_jxl(JxlDecoderSetDecompressBoxes(decoder.get(), JXL_TRUE));
  for (std::size_t seen = 0; seen <= index; ++seen) {
    next_event(decoder.get());
  }
  JxlDecoderCloseInput(decoder.get());
  Bytes contents;
  constexpr std::size_t piece = 64 << 10;
  for (auto status = JXL_DEC_BOX_NEED_MORE_OUTPUT; status == JXL_DEC_BOX_NEED_MORE_OUTPUT;) {
    if (contents.size() > 32 << 20) {
      throw_damaged("JPEG XL", "it has more than 32 MB of metadata");
    }
    contents.resize(contents.size() + piece);
    check_jxl(JxlDecoderSetBoxBuffer(decoder.get(), &*(contents.end() - piece), piece));
    status = next_event(decoder.get());
    contents.resize(contents.size() - JxlDecoderReleaseBoxBuffer(decoder.get()));
  }
  return contents;
}

class JxlReader final : public WholeFrameReader {
public:
  explicit JxlReader(const Source& source) : file_(source.map()) {
    const JxlDecoderPtr decoder =
        start_decoding(*file_, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME);
    next_event(decoder.get());
    read_shape(decoder.get());
    next_event(decoder.get());
    read_colour(decoder.get());
    for (JxlFrameHeader header{}; !header.is_last && next_event(decoder.get()) == JXL_DEC_FRAME;) {
      check_jxl(JxlDecoderGetFrameHeader(decoder.get(), &header));
      const JxlAnimationHeader& clock = info_.animation;
      delays_.push_back(
          info_.have_animation
              ? played_delay(1000.0 * header.duration * clock.tps_denominator / clock.tps_numerator)
              : 0);
    }
    if (delays_.empty()) {
      throw_damaged("JPEG XL", "it has no frame");
    }
    sequence = {static_cast<int>(delays_.size()),
                static_cast<int>(info_.animation.num_loops & 0x7fffffff)};
    seek(0);
    read_boxes();
    // libjxl works on planes of floats.
    memory_bytes = (std::size_t{16} << 20) + file_->size() + 2 * frame.shape.bytes() +
                   frame.shape.size.pixels() * 12 * (3 + info_.num_extra_channels);
  }

  void seek(int index) override {
    wanted_ = index;
    frame.delay_ms = delays_.at(index);
  }

private:
  void read_shape(const JxlDecoder* decoder) {
    check_jxl(JxlDecoderGetBasicInfo(decoder, &info_));
    const bool is_float = info_.exponent_bits_per_sample > 0 || info_.bits_per_sample > 16;
    const Depth whole = info_.bits_per_sample > 8 ? Depth::u16 : Depth::u8;
    frame.shape = {checked_size(info_.xsize, info_.ysize),
                   {static_cast<int>(info_.num_color_channels), is_float ? Depth::f32 : whole}};
    frame.orientation = info_.orientation;
    frame.coding.maximum =
        !is_float && info_.bits_per_sample % 8 != 0 ? (1U << info_.bits_per_sample) - 1 : 0;
    frame.coding.lossless = info_.uses_original_profile != 0;
    for (std::uint32_t index = 0; index < info_.num_extra_channels; ++index) {
      JxlExtraChannelInfo channel;
      check_jxl(JxlDecoderGetExtraChannelInfo(decoder, index, &channel));
      if (channel.type == JXL_CHANNEL_BLACK) {
        throw Error("JPEG XL in CMYK is not supported");
      }
      if (channel.type == JXL_CHANNEL_ALPHA && !frame.shape.format.has_alpha()) {
        ++frame.shape.format.channels;
      } else if (channel.type == JXL_CHANNEL_SPOT_COLOR) {
        frame.parts.push_back({"its spot colours", FilePart::Kind::colour_model});
      } else {
        extra_indices_.push_back(index);
      }
    }
    frame.extras.resize(extra_indices_.size());
  }

  void read_colour(const JxlDecoder* decoder) {
    constexpr JxlColorProfileTarget target = JXL_COLOR_PROFILE_TARGET_ORIGINAL;
    JxlColorEncoding codes{};
    const bool has_codes = JxlDecoderGetColorAsEncodedProfile(JXL_COLOUR_OF(decoder, target),
                                                              &codes) == JXL_DEC_SUCCESS;
    const bool has_srgb_primaries =
        codes.color_space == JXL_COLOR_SPACE_GRAY || codes.primaries == JXL_PRIMARIES_SRGB;
    // Its codes are H.273's, except that P3's does not say which white.
    const bool is_cicp = has_codes && codes.white_point == JXL_WHITE_POINT_D65 &&
                         (has_srgb_primaries || codes.primaries != JXL_PRIMARIES_CUSTOM) &&
                         codes.transfer_function != JXL_TRANSFER_FUNCTION_GAMMA &&
                         codes.transfer_function != JXL_TRANSFER_FUNCTION_709;
    if (is_cicp) {
      const int primaries = has_srgb_primaries ? 1 : (codes.primaries == JXL_PRIMARIES_P3 ? 12 : 9);
      const ColourSpace colour{.cicp = {{primaries, codes.transfer_function}}};
      frame.colour = is_plain_srgb(colour) ? ColourSpace{} : colour;
    } else if (has_codes || info_.uses_original_profile) {
      std::size_t size = 0;
      check_jxl(JxlDecoderGetICCProfileSize(JXL_COLOUR_OF(decoder, target), &size));
      frame.colour.icc.resize(size);
      check_jxl(JxlDecoderGetColorAsICCProfile(JXL_COLOUR_OF(decoder, target),
                                               frame.colour.icc.data(), size));
    } else {
      // The pixels are stored in a space of libjxl's own, which it cannot convert to any profile.
      asks_for_wide_gamut_ = true;
      frame.colour.cicp = {info_.num_color_channels == 1 ? 1 : 12, JXL_TRANSFER_FUNCTION_SRGB};
      frame.parts.push_back({"its colour profile", FilePart::Kind::colour_model});
    }
  }

  void read_boxes() {
    constexpr std::array<std::string_view, 6> own = {"JXL ", "ftyp", "jxll",
                                                     "jxli", "jxlc", "jxlp"};
    const std::vector<Box> boxes =
        has_text(*file_, 4, "JXL ") ? boxes_of(*file_) : std::vector<Box>{};
    frame.coding.lossy_bytes = file_->size();
    for (std::size_t index = 0; index < boxes.size(); ++index) {
      const Box& box = boxes[index];
      const std::string_view type =
          box.type == "brob" ? text_of(box.contents).substr(0, 4) : box.type;
      const auto contents = [&] {
        return box.type == "brob" ? unpacked_box(*file_, index) : copy_of(box.contents);
      };
      if (std::ranges::count(own, type) > 0) {
        continue;
      }
      frame.coding.lossy_bytes -= box.contents.size();
      if (box.is_cut) {
        frame.parts.push_back({"metadata that is cut short", FilePart::Kind::damaged});
      } else if (type == "Exif" && frame.exif.empty()) {
        // It comes after a count of the bytes to skip.
        const Bytes exif = contents();
        adopt_exif_but_orientation(frame, ByteSpan(exif).subspan(std::min<std::size_t>(
                                              4 + big_endian(exif, 0, 4), exif.size())));
      } else if (type == "xml " && frame.xmp.empty()) {
        frame.xmp = contents();
      } else if (type == "jbrd") {
        frame.parts.push_back({"the JPEG that it can be turned back into"});
        frame.coding.lossless = false;
      } else {
        frame.parts.push_back(
            {type == "jhgm" ? "a gain map" : fmt::format("a box of type '{}'", printable(type))});
      }
    }
    frame.coding.lossy_bytes =
        frame.coding.lossless || sequence.frames > 1 ? 0 : frame.coding.lossy_bytes;
  }

  void start() {
    decoder_ = start_decoding(*file_, JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
    check_jxl(
        JxlDecoderSetParallelRunner(decoder_.get(), JxlResizableParallelRunner, threads_.get()));
    next_event(decoder_.get());
    if (asks_for_wide_gamut_) {
      const JxlColorEncoding display_p3{
          .color_space = info_.num_color_channels == 1 ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB,
          .white_point = JXL_WHITE_POINT_D65,
          .primaries = JXL_PRIMARIES_P3,
          .transfer_function = JXL_TRANSFER_FUNCTION_SRGB};
      check_jxl(JxlDecoderSetPreferredColorProfile(decoder_.get(), &display_p3));
    }
  }

  void decode(MutableView pixels) override {
    if (!decoder_) {
      start();
    }
    JxlDecoderSkipFrames(decoder_.get(), wanted_ - std::exchange(decoded_, wanted_ + 1));
    const bool has_gaps = pixels.stride != static_cast<std::ptrdiff_t>(pixels.shape.row_bytes());
    Image packed = has_gaps ? Image(pixels.shape) : Image();
    for (auto status = next_event(decoder_.get()); status != JXL_DEC_FULL_IMAGE;
         status = next_event(decoder_.get())) {
      check_jxl(status == JXL_DEC_NEED_IMAGE_OUT_BUFFER ? status : JXL_DEC_ERROR);
      const JxlPixelFormat layout = jxl_layout(pixels.shape.format);
      check_jxl(JxlDecoderSetImageOutBuffer(decoder_.get(), &layout,
                                            has_gaps ? packed.view().data : pixels.data,
                                            pixels.shape.bytes()));
      for (std::size_t extra = 0; extra < extras.size(); ++extra) {
        const MutableView plane = extras[extra].view();
        const JxlPixelFormat grey = jxl_layout(plane.shape.format);
        check_jxl(JxlDecoderSetExtraChannelBuffer(decoder_.get(), &grey, plane.data,
                                                  plane.shape.bytes(), extra_indices_[extra]));
      }
    }
    if (has_gaps) {
      copy_pixels(packed.view(), pixels);
    }
    if (pixels.shape.format.has_alpha() && info_.alpha_premultiplied) {
      unpremultiply(pixels);
    }
  }

  std::shared_ptr<const ByteSpan> file_;
  JxlBasicInfo info_{};
  std::vector<double> delays_;
  std::vector<std::uint32_t> extra_indices_;
  bool asks_for_wide_gamut_ = false;
  JxlResizableParallelRunnerPtr threads_ = jxl_threads();
  JxlDecoderPtr decoder_;
  int wanted_ = 0;
  int decoded_ = 0;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<JxlReader>(source);
}

} // namespace texel
