#include "codec/callback.hpp"
#include "codec/jp2/container.hpp"
#include "codec/jp2/pixels.hpp"
#include "codec/metadata.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace texel {
namespace {

/// Follows libjpeg's scale of quantisation steps, so that qualities are spaced as in JPEG.
float jp2_target_psnr(int quality) {
  const double step_percent = quality < 50 ? 5000.0 / quality : std::max(200 - 2 * quality, 1);
  return static_cast<float>(63 - 12 * std::log10(step_percent));
}

opj_cparameters_t jp2_parameters(Shape shape, const Coding& coding) {
  opj_cparameters_t parameters;
  opj_set_default_encoder_parameters(&parameters);
  const unsigned shorter_side = std::min(shape.size.width, shape.size.height);
  parameters.numresolution =
      std::min(parameters.numresolution, static_cast<int>(std::bit_width(shorter_side)));
  parameters.tcp_mct = shape.format.colours() == 3 ? 1 : 0;
  parameters.tcp_numlayers = 1;
  if (coding.lossless) {
    parameters.cp_disto_alloc = 1;
  } else {
    parameters.irreversible = 1;
    parameters.cp_fixed_quality = 1;
    parameters.tcp_distoratio[0] = jp2_target_psnr(coding.quality);
  }
  return parameters;
}

/// A file in memory, since OpenJPEG goes back to fill in a length.
struct Jp2Output {
  Jp2Stream open() {
    Jp2Stream stream(jp2_allocated(opj_stream_default_create(OPJ_FALSE)));
    opj_stream_set_user_data(stream.get(), this, nullptr);
    opj_stream_set_write_function(stream.get(), [](void* data, OPJ_SIZE_T count, void* output) {
      auto& self = *static_cast<Jp2Output*>(output);
      return self.failure.attempt([&] { self.write(bytes_at(data, count)); })
                 ? count
                 : static_cast<OPJ_SIZE_T>(-1);
    });
    opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* self) {
      static_cast<Jp2Output*>(self)->offset += count;
      return count;
    });
    opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T target, void* self) {
      static_cast<Jp2Output*>(self)->offset = target;
      return OPJ_TRUE;
    });
    return stream;
  }

  void write(ByteSpan bytes) {
    file.resize(std::max(file.size(), offset + bytes.size()));
    std::ranges::copy(bytes, file.data() + offset);
    offset += bytes.size();
  }

  Bytes file;
  std::size_t offset = 0;
  CallbackError failure;
};

class Jp2Writer final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

private:
  void encode(View pixels) override {
    Jp2Output output;
    const Jp2Stream stream = output.open();
    const Jp2Image image = jp2_image_of(pixels, extras, frame.coding);
    const bool is_bare = frame.coding.dialect.is_bare;
    const Jp2Codec codec(opj_create_compress(is_bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
    const auto check = [&](OPJ_BOOL succeeded) {
      output.failure.rethrow();
      if (succeeded == OPJ_FALSE) {
        throw Error(fmt::format("cannot encode JPEG 2000: {}", codec.error()));
      }
    };
    opj_cparameters_t parameters = jp2_parameters(pixels.shape, frame.coding);
    std::string comments(text_of(joined_parts(frame, 0)).substr(0, 0xff00));
    if (!comments.empty()) {
      comments.pop_back();
      parameters.cp_comment = comments.data();
    }
    check(opj_setup_encoder(codec.get(), &parameters, image.get()));
    codec.use_threads();
    check(opj_start_compress(codec.get(), image.get(), stream.get()));
    check(opj_encode(codec.get(), stream.get()));
    check(opj_end_compress(codec.get(), stream.get()));
    if (is_bare) {
      setup.sink.write(output.file);
    } else {
      write_jp2_container(output.file, frame, setup.sink);
    }
  }
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<Jp2Writer>(std::move(setup));
}

} // namespace texel
