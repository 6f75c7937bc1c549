#include "codec/callback.hpp"
#include "codec/heif/context.hpp"
#include "codec/samples.hpp"

namespace texel {
namespace {

using HeifEncoder = Owned<heif_encoder, heif_encoder_release>;

class HeifWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

  void begin() override {
    if (frame.coding.lossless && frame.shape.format.depth != Depth::u8 &&
        frame.coding.maximum == 0) {
      throw Error(
          fmt::format("{} cannot hold 16 bits under --lossless; use --depth 8 or another --format",
                      traits_of(setup.format).title));
    }
  }

  void finish() override {
    heif_writer writer{1, [](heif_context*, const void* data, std::size_t size, void* user) {
                         auto& self = *static_cast<HeifWriter*>(user);
                         self.output_error_.attempt(
                             [&] { self.setup.sink.write(bytes_at(data, size)); });
                         return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                       }};
    check_heif(heif_context_write(context_.get(), &writer, this));
    output_error_.rethrow();
  }

private:
  HeifEncoder make_encoder() const {
    const EncodeOptions& options = setup.options;
    const bool avif = setup.format == FileFormat::avif;
    heif_encoder* encoder = nullptr;
    check_heif(heif_context_get_encoder_for_format(
        context_.get(), avif ? heif_compression_AV1 : heif_compression_HEVC, &encoder));
    HeifEncoder owner(encoder);
    check_heif(heif_encoder_set_lossy_quality(encoder,
                                              frame.coding.lossless ? 100 : frame.coding.quality));
    check_heif(heif_encoder_set_lossless(encoder, frame.coding.lossless));
    const Size step = frame.coding.lossless ? Size{1, 1} : frame.coding.chroma_step;
    check_heif(heif_encoder_set_parameter(
        encoder, "chroma", step.width == 1 ? "444" : (step.height == 1 ? "422" : "420")));
    const int effort = options.effort.value_or(3);
    constexpr std::array presets = {"ultrafast", "veryfast", "fast",     "medium",  "medium",
                                    "slow",      "slower",   "veryslow", "veryslow"};
    check_heif(avif ? heif_encoder_set_parameter_integer(encoder, "speed", 10 - effort)
                    : heif_encoder_set_parameter(encoder, "preset", presets.at(effort - 1)));
    // Spends the bytes evenly, on colour too, so that a quality means much the same in any picture.
    // Another encoder than x265 or libaom refuses these, and does without.
    if (!frame.coding.lossless) {
      heif_encoder_set_parameter(encoder, "tune", "psnr");
      if (avif) {
        heif_encoder_set_parameter(encoder, "aom:enable-cdef", "1");
      } else {
        heif_encoder_set_parameter(encoder, "x265:cbqpoffs", "-3");
        heif_encoder_set_parameter(encoder, "x265:crqpoffs", "-3");
      }
    }
    return owner;
  }

  HeifNclx make_nclx() const {
    constexpr ColourSpace::Cicp see_profile{2, 2};
    const ColourSpace::Cicp codes =
        frame.colour.icc.empty() ? frame.colour.cicp.value_or(ColourSpace::Cicp{}) : see_profile;
    HeifNclx nclx(heif_nclx_color_profile_alloc());
    check_heif(heif_nclx_color_profile_set_color_primaries(nclx.get(), codes.primaries));
    check_heif(heif_nclx_color_profile_set_transfer_characteristics(nclx.get(), codes.transfer));
    // YCbCr would round, so lossless files store RGB.
    const auto matrix = codes.primaries == heif_color_primaries_ITU_R_BT_2020_2_and_2100_0
                            ? heif_matrix_coefficients_ITU_R_BT_2020_2_non_constant_luminance
                            : heif_matrix_coefficients_ITU_R_BT_601_6;
    nclx->matrix_coefficients = frame.coding.lossless ? heif_matrix_coefficients_RGB_GBR : matrix;
    nclx->full_range_flag = 1;
    return nclx;
  }

  HeifImage make_image(View pixels) const {
    const auto [size, format] = pixels.shape;
    // Phones decode HEIC of 10 bits. At that depth, libheif 1.15 makes the AV1 encoder abort.
    const int usual = setup.format == FileFormat::avif ? 12 : 10;
    const int deepest =
        frame.coding.maximum != 0 ? std::min<int>(std::bit_width(frame.coding.maximum), 12) : usual;
    const int bits = format.depth == Depth::u8 ? 8 : deepest;
    heif_image* image = nullptr;
    check_heif(heif_image_create(size.width, size.height, heif_colorspace_RGB, heif_layout(format),
                                 &image));
    HeifImage owner(image);
    check_heif(
        heif_image_add_plane(image, heif_channel_interleaved, size.width, size.height, bits));
    int stride = 0;
    std::uint8_t* data = heif_image_get_plane(image, heif_channel_interleaved, &stride);
    const MutableView plane = view_of(data, pixels.shape, stride);
    copy_pixels(pixels, plane);
    rescale_samples(plane, static_cast<std::uint32_t>(white_level(format.depth)), (1U << bits) - 1);
    if (const Bytes& icc = frame.colour.icc; !icc.empty()) {
      check_heif(heif_image_set_raw_color_profile(image, "prof", icc.data(), icc.size()));
    }
    return owner;
  }

  void encode(View pixels) override {
    const HeifImage image = make_image(pixels);
    const HeifNclx nclx = make_nclx();
    check_heif(heif_image_set_nclx_color_profile(image.get(), nclx.get()));
    const Owned<heif_encoding_options, heif_encoding_options_free> options(
        heif_encoding_options_alloc());
    options->output_nclx_profile = nclx.get();
    options->macOS_compatibility_workaround_no_nclx_profile = 0;
    options->save_two_colr_boxes_when_ICC_and_nclx_available = 1;

    heif_image_handle* handle = nullptr;
    check_heif(heif_context_encode_image(context_.get(), image.get(), make_encoder().get(),
                                         options.get(), &handle));
    const HeifHandle owner(handle);
    if (!frame.exif.empty()) {
      check_heif(heif_context_add_exif_metadata(context_.get(), handle, frame.exif.data(),
                                                static_cast<int>(frame.exif.size())));
    }
    if (!frame.xmp.empty()) {
      check_heif(heif_context_add_XMP_metadata(context_.get(), handle, frame.xmp.data(),
                                               static_cast<int>(frame.xmp.size())));
    }
  }

  HeifContext context_ = new_heif_context();
  CallbackError output_error_;
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<HeifWriter>(std::move(setup));
}

} // namespace texel
