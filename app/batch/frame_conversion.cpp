#include "batch/frame_conversion.hpp"

#include "batch/overlap.hpp"

#include <algorithm>
#include <climits>

namespace texel::batch {
namespace {

// Beyond this for a source and its result, rows are streamed.
constexpr std::size_t most_bytes_held_whole = std::size_t{128} << 20;

} // namespace

FrameConversion::FrameConversion(const Context& context, Decoder& decoder, FileFormat format,
                                 std::vector<std::size_t> wanted, int frames)
    : context_(context), recipe_(context.request.recipe), decoder_(decoder), format_(format),
      wanted_(std::move(wanted)), frames_(frames) {
  int allowed = INT_MAX;
  for (const Pipeline& asked : recipe_.pipelines) {
    const Route& route = routes_.emplace_back(asked, decoder.frame(), format, recipe_);
    check_fits(format, route.result().size, frames);
    allowed = std::min(allowed, route.allowed_reduction());
  }
  if (recipe_.to_srgb) {
    decoder.convert_to_srgb();
  }
  decoder.fit_colour_to(format, routes_.front().result().format);
  reduction_ = decoder.reduce(allowed);
  for (const Route& route : routes_) {
    pipelines_.push_back(route.pipeline(reduction_));
  }
}

std::size_t FrameConversion::codec_bytes() const {
  std::size_t bytes = decoder_.memory_bytes();
  for (const std::size_t output : wanted_) {
    bytes += Encoder::memory_bytes(format_, routes_[output].result(),
                                   recipe_.encoding_for(decoder_, format_), frames_);
  }
  return bytes;
}

// Between its operations, a chain holds at most two images.
std::size_t FrameConversion::chain_bytes() const {
  const Shape source = decoder_.frame().shape;
  std::size_t bytes = 0;
  for (const std::size_t output : wanted_) {
    const Pipeline& pipeline = pipelines_[output];
    const std::size_t images = std::clamp<std::size_t>(pipeline.operations().size(), 1, 3) - 1;
    const std::size_t pixel_bytes =
        std::max(source.format.pixel_bytes(), routes_[output].result().format.pixel_bytes());
    bytes = std::max(bytes, images * pipeline.most_pixels(source) * pixel_bytes);
  }
  return bytes;
}

std::size_t FrameConversion::image_bytes() const {
  std::size_t largest_result = 0;
  for (const Route& route : routes_) {
    largest_result = std::max(largest_result, route.result().bytes());
  }
  return decoder_.frame().shape.bytes() + largest_result;
}

bool FrameConversion::fits_whole() const {
  return image_bytes() <= most_bytes_held_whole * routes_.size() &&
         whole_bytes() <= context_.memory.limit();
}

// A variant that the user names is meant for the pixels that they know, not for grey planes.
bool FrameConversion::suits_planes() const {
  // Chroma that has to be enlarged would come out sharper than libjpeg makes it.
  const bool shrinks_chroma = recipe_.encoding.halves_chroma() || reduction_ > 1;
  return format_ == FileFormat::jpeg && shrinks_chroma && decoder_.has_planes() &&
         recipe_.variant == Variant{} &&
         std::all_of(routes_.begin(), routes_.end(), std::mem_fn(&Route::suits_planes));
}

void FrameConversion::run(const EncoderOf& encoder_of, const RunOptions& device,
                          PhaseTimes& times) {
  if (wanted_.size() == 1 && !fits_whole()) {
    run_streamed(encoder_of, device, times);
    return;
  }
  const MemoryBudget::Claim claim(context_.memory, whole_bytes());
  if (suits_planes()) {
    run_planes(encoder_of, device, times);
  } else {
    run_whole(encoder_of, device, times);
  }
}

Encoder& FrameConversion::begin(const EncoderOf& encoder_of, std::size_t output,
                                PhaseTimes& times) const {
  Frame frame = decoder_.frame();
  frame.shape = routes_[output].result();
  frame.orientation = 1;
  Encoder& encoder = encoder_of(output);
  times.time(Phase::encode, [&] { encoder.begin(frame); });
  return encoder;
}

// Skips two colour conversions, and at 4:2:0 half of the samples.
void FrameConversion::run_planes(const EncoderOf& encoder_of, const RunOptions& device,
                                 PhaseTimes& times) {
  const bool halved = recipe_.encoding.halves_chroma();
  const double luma_scale = 1.0 / reduction_;
  context_.engine.warm_up(
      routes_[wanted_.front()].plane_pipeline(reduction_, luma_scale, luma_scale, false),
      {decoder_.frame().shape.size, {.channels = 1}}, device.variant);
  const std::array<Plane, 3> planes =
      times.time(Phase::decode, [&] { return decoder_.read_planes(!halved); });
  for (const std::size_t output : wanted_) {
    const auto shrink = [&](const Plane& plane, bool to_half) {
      const Pipeline pipeline =
          routes_[output].plane_pipeline(reduction_, plane.scale_x, plane.scale_y, to_half);
      return times.time(Phase::device, [&] {
        return context_.engine.get().run(pipeline, plane.samples.view(), device);
      });
    };
    const Image luma = shrink(planes[0], false);
    const Image blue = shrink(planes[1], halved);
    const Image red = shrink(planes[2], halved);
    Encoder& encoder = begin(encoder_of, output, times);
    times.time(Phase::encode, [&] {
      encoder.write_planes({luma.view(), blue.view(), red.view()});
    });
  }
}

void FrameConversion::run_whole(const EncoderOf& encoder_of, const RunOptions& device,
                                PhaseTimes& times) {
  context_.engine.warm_up(pipelines_[wanted_.front()], decoder_.frame().shape, device.variant);
  const Image source = times.time(Phase::decode, [&] { return decoder_.read_image(); });
  for (const std::size_t output : wanted_) {
    const Image result = times.time(Phase::device, [&] {
      return context_.engine.get().run(pipelines_[output], source.view(), device);
    });
    Encoder& encoder = begin(encoder_of, output, times);
    times.time(Phase::encode, [&] { encoder.write(result.view()); });
  }
}

void FrameConversion::run_streamed(const EncoderOf& encoder_of, const RunOptions& device,
                                   PhaseTimes& times) {
  const std::size_t output = wanted_.front();
  const Pipeline& pipeline = pipelines_[output];
  const Shape source = decoder_.frame().shape;
  const Shape result = routes_[output].result();
  const std::size_t least_bytes = codec_bytes() + Engine::stream_bytes(pipeline, source);
  const std::size_t overlapped_bytes = least_bytes + overlap_bytes(source, result);
  const bool overlaps = overlapped_bytes <= context_.memory.limit();
  const MemoryBudget::Claim claim(context_.memory, overlaps ? overlapped_bytes : least_bytes);

  const Engine& engine = context_.engine.get();
  Encoder& encoder = begin(encoder_of, output, times);
  const auto read = [&](MutableView rows) {
    times.time(Phase::decode, [&] { decoder_.read(rows); });
  };
  const auto write = [&](View rows) { times.time(Phase::encode, [&] { encoder.write(rows); }); };
  const auto transform = [&](const RowReader& from, const RowWriter& to) {
    times.time(Phase::device, [&] { engine.stream(pipeline, source, from, to, device); });
  };
  if (overlaps) {
    overlap_rows(source, read, result, write, transform);
  } else {
    transform(read, write);
  }
}

} // namespace texel::batch
