#include "codec/canvas.hpp"
#include "codec/colour.hpp"
#include "codec/jxl/library.hpp"

#include <fmt/core.h>

#include <jxl/encode_cxx.h>

#include <bit>
#include <cmath>

namespace texel {
namespace {

/// cjxl's scale, on which 90 is a difference that can just be seen.
float distance_of(int quality) {
  return static_cast<float>(quality >= 30 ? 0.1 + (100 - quality) * 0.09
                                          : 6.4 + (30 - quality) * 0.25);
}

/// An animation's later frames are stored as the rectangle that changed.
class JxlWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void begin() override {
    // With fewer, libjxl takes another entropy coder, which in 0.7 garbles 32-bit samples.
    constexpr int fewest_floats = 100;
    if (is_exact_floats() &&
        frame.shape.size.pixels() * frame.shape.format.channels < fewest_floats) {
      throw Error("lossless JPEG XL in floats needs at least 100 samples; use another --format");
    }
  }

private:
  bool is_exact_floats() const {
    return frame.coding.lossless && frame.shape.format.depth == Depth::f32;
  }

  void check(JxlEncoderStatus status) const {
    if (status == JXL_ENC_ERROR) {
      throw Error(fmt::format("cannot encode JPEG XL (libjxl error {})",
                              int{JxlEncoderGetError(encoder_.get())}));
    }
  }

  void set_header() {
    const auto [size, format] = frame.shape;
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = size.width;
    info.ysize = size.height;
    info.num_color_channels = format.colours();
    info.bits_per_sample = frame.coding.maximum != 0 ? std::bit_width(frame.coding.maximum)
                                                     : 8 * sample_bytes(format.depth);
    info.exponent_bits_per_sample = format.depth == Depth::f32 ? 8 : 0;
    if (format.has_alpha()) {
      info.num_extra_channels = 1;
      info.alpha_bits = info.bits_per_sample;
      info.alpha_exponent_bits = info.exponent_bits_per_sample;
    }
    info.uses_original_profile = frame.coding.lossless;
    info.have_animation = setup.sequence.frames > 1;
    info.animation = {.tps_numerator = 1000,
                      .tps_denominator = 1,
                      .num_loops = static_cast<std::uint32_t>(setup.sequence.plays)};
    check(JxlEncoderSetBasicInfo(encoder_.get(), &info));
  }

  void set_colour() {
    const int colours = frame.shape.format.colours();
    const auto [primaries, transfer] = frame.colour.cicp.value_or(ColourSpace::Cicp{});
    constexpr std::array transfers = {JXL_TRANSFER_FUNCTION_LINEAR, JXL_TRANSFER_FUNCTION_SRGB,
                                      JXL_TRANSFER_FUNCTION_PQ, JXL_TRANSFER_FUNCTION_HLG};
    if (frame.colour.icc.empty() && (primaries == 1 || primaries == 9 || primaries == 12) &&
        std::ranges::count(transfers, transfer) > 0) {
      JxlColorEncoding codes;
      JxlColorEncodingSetToSRGB(&codes, colours == 1);
      codes.primaries = primaries == 12 ? JXL_PRIMARIES_P3 : static_cast<JxlPrimaries>(primaries);
      codes.transfer_function = static_cast<JxlTransferFunction>(transfer);
      check(JxlEncoderSetColorEncoding(encoder_.get(), &codes));
    } else {
      const Bytes icc = icc_profile_of(frame.colour, colours);
      check(JxlEncoderSetICCProfile(encoder_.get(), icc.data(), icc.size()));
    }
  }

  void start() {
    check(JxlEncoderSetParallelRunner(encoder_.get(), JxlResizableParallelRunner, threads_.get()));
    if (!frame.exif.empty() || !frame.xmp.empty()) {
      check(JxlEncoderUseBoxes(encoder_.get()));
    }
    set_header();
    set_colour();
    const Bytes exif = frame.exif.empty() ? Bytes{} : joined({"\0\0\0\0", 4}, frame.exif);
    for (const auto& [type, contents] : {std::pair{"Exif", ByteSpan(exif)}, {"xml ", frame.xmp}}) {
      if (!contents.empty()) {
        check(JxlEncoderAddBox(encoder_.get(), type, contents.data(), contents.size(), JXL_FALSE));
      }
    }
    settings_ = JxlEncoderFrameSettingsCreate(encoder_.get(), nullptr);
    check(JxlEncoderFrameSettingsSetOption(
        settings_, JXL_ENC_FRAME_SETTING_EFFORT,
        setup.options.effort.value_or(frame.coding.lossless ? 3 : 5)));
    check(JxlEncoderSetFrameDistance(
        settings_, frame.coding.lossless ? 0 : distance_of(frame.coding.quality)));
    check(JxlEncoderSetFrameLossless(settings_, frame.coding.lossless));
  }

  /// Returns the part of the frame to store.
  Rect set_frame_header(View pixels) {
    const Size size = pixels.shape.size;
    const Rect area = area_to_store(previous_, pixels);
    previous_ = is_exact_floats() ? Image() : Image::copy_of(pixels);
    JxlFrameHeader header;
    JxlEncoderInitFrameHeader(&header);
    const double start_ms = std::round(elapsed_ms_);
    elapsed_ms_ += played_delay(frame.delay_ms);
    header.duration = static_cast<std::uint32_t>(std::round(elapsed_ms_) - start_ms);
    JxlLayerInfo& layer = header.layer_info;
    layer.have_crop = area.size() != size;
    layer.crop_x0 = area.x;
    layer.crop_y0 = area.y;
    layer.xsize = area.width;
    layer.ysize = area.height;
    layer.blend_info.source = layer.save_as_reference = 1;
    check(JxlEncoderSetFrameHeader(settings_, &header));
    if (pixels.shape.format.has_alpha()) {
      check(JxlEncoderSetExtraChannelBlendInfo(settings_, 0, &layer.blend_info));
    }
    return area;
  }

  void encode(View pixels) override {
    if (frames_done_ == 0) {
      start();
    }
    Image patch;
    if (setup.sequence.frames > 1) {
      patch = Image::copy_of(pixels.region(set_frame_header(pixels)));
      pixels = patch.view();
    }
    const JxlPixelFormat layout = jxl_layout(pixels.shape.format);
    check(JxlEncoderAddImageFrame(settings_, &layout, pixels.data, pixels.shape.bytes()));
    if (++frames_done_ == setup.sequence.frames) {
      JxlEncoderCloseInput(encoder_.get());
    }
    Bytes piece(256 << 10);
    for (auto status = JXL_ENC_NEED_MORE_OUTPUT; status == JXL_ENC_NEED_MORE_OUTPUT;) {
      std::uint8_t* next = piece.data();
      std::size_t room = piece.size();
      status = JxlEncoderProcessOutput(encoder_.get(), &next, &room);
      check(status);
      setup.sink.write({piece.data(), next});
    }
  }

  JxlResizableParallelRunnerPtr threads_ = jxl_threads();
  JxlEncoderPtr encoder_ = JxlEncoderMake(nullptr);
  JxlEncoderFrameSettings* settings_ = nullptr;
  Image previous_;
  int frames_done_ = 0;
  double elapsed_ms_ = 0;
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<JxlWriter>(std::move(setup));
}

} // namespace texel
