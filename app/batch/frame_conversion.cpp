#include "batch/frame_conversion.hpp"

#include "batch/companions.hpp"
#include "batch/overlap.hpp"
#include "codec/palette.hpp"

#include <algorithm>
#include <climits>

namespace texel::batch {
namespace {

// Beyond this for a source and its result, rows are streamed.
constexpr std::size_t most_bytes_held_whole = std::size_t{128} << 20;

} // namespace

FrameConversion::FrameConversion(const Context& context, const Recipe& recipe, Decoder& decoder,
                                 const Target& target, std::vector<std::size_t> wanted)
    : context_(context), recipe_(recipe), decoder_(decoder), target_(target),
      wanted_(std::move(wanted)) {
  const Recoding recoding = prepare_reading(decoder, target, recipe, context);
  int allowed = INT_MAX;
  for (const Pipeline& asked : recipe_.pipelines) {
    const Route& route = routes_.emplace_back(asked, decoder.frame(), target, recipe_, recoding);
    check_fits(target.format, route.result().shape.size, target.frames);
    allowed = std::min(allowed, route.allowed_reduction());
  }
  reduction_ = decoder.reduce(allowed);
  for (const Route& route : routes_) {
    pipelines_.push_back(route.pipeline(reduction_));
  }
}

std::size_t FrameConversion::codec_bytes() const {
  std::size_t bytes = decoder_.memory_bytes();
  for (const std::size_t output : wanted_) {
    const Route& route = routes_[output];
    bytes += Encoder::memory_bytes(route.result().shape, route.coding(), target_.encoding,
                                   target_.frames);
  }
  return bytes;
}

std::vector<Pipeline> FrameConversion::wanted_pipelines() const {
  return wanted_ |
         std::views::transform([this](std::size_t output) { return pipelines_[output]; }) |
         std::ranges::to<std::vector>();
}

std::size_t FrameConversion::whole_bytes() const {
  std::size_t between = 0;
  for (const std::size_t output : wanted_) {
    between = std::max(between, Engine::run_bytes(pipelines_[output], decoder_.frame().shape));
  }
  return codec_bytes() + between + image_bytes();
}

std::size_t FrameConversion::streamed_bytes() const {
  return codec_bytes() + Engine::stream_bytes(wanted_pipelines(), decoder_.frame().shape);
}

bool FrameConversion::wants_separate_passes() const {
  return wanted_.size() > 1 &&
         (streams() ? streamed_bytes() : whole_bytes()) > context_.memory.limit();
}

std::size_t FrameConversion::image_bytes() const {
  std::size_t largest_result = 0;
  for (const Route& route : routes_) {
    largest_result = std::max(largest_result, route.result().shape.bytes());
  }
  const Shape source = decoder_.frame().shape;
  return (source.bytes() + largest_result) / source.format.channels *
         (source.format.channels + extras());
}

bool FrameConversion::fits_whole() const {
  return image_bytes() <= most_bytes_held_whole * routes_.size() &&
         whole_bytes() <= context_.memory.limit();
}

// A variant that the user names is meant for the pixels that they know, not for grey planes.
bool FrameConversion::suits_planes() const {
  // Chroma that has to be enlarged would come out sharper than libjpeg makes it.
  const Size step = routes_.front().coding().chroma_step;
  const bool shrinks_chroma = (step.width > 1 && step.height > 1) || reduction_ > 1;
  return target_.format == FileFormat::jpeg && shrinks_chroma &&
         std::max(step.width, step.height) <= 2 && decoder_.has_planes() &&
         recipe_.variant == Variant{} &&
         std::all_of(routes_.begin(), routes_.end(), std::mem_fn(&Route::suits_planes));
}

void FrameConversion::run(const EncoderOf& encoder_of, const RunOptions& device,
                          PhaseTimes& times) {
  complete_results(device, times);
  if (target_.transcodes) {
    run_transcoded(encoder_of, times);
    return;
  }
  if (streams()) {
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

void FrameConversion::complete_results(const RunOptions& device, PhaseTimes& times) {
  for (const Route& route : routes_) {
    Frame& result = results_.emplace_back(route.result());
    if (!route.recolouring().empty()) {
      const MutableView palette = row_of(result.coding.palette);
      times.time(Phase::device, [&] {
        context_.engine.get().run(Pipeline(route.recolouring()).to_channels(4), palette, palette,
                                  device);
      });
    }
  }
  if (target_.encoding.replaces_source) {
    times.time(Phase::encode,
               [&] { move_companions(results_[wanted_.front()], context_, device); });
  }
}

Encoder& FrameConversion::begin(const EncoderOf& encoder_of, std::size_t output, PhaseTimes& times,
                                std::vector<Image> extras) const {
  Encoder& encoder = encoder_of(output);
  times.time(Phase::encode, [&] { encoder.begin(results_[output], std::move(extras)); });
  return encoder;
}

void FrameConversion::run_transcoded(const EncoderOf& encoder_of, PhaseTimes& times) {
  // A coefficient has 16 bits, and turning makes a second copy.
  const bool turns = results_[wanted_.front()].placement.change != Change::none;
  const MemoryBudget::Claim claim(context_.memory,
                                  (turns ? 4 : 2) * decoder_.frame().shape.bytes());
  Encoder& encoder = begin(encoder_of, wanted_.front(), times);
  times.time(Phase::encode, [&] { encoder.transcode(decoder_.source()); });
}

Pipeline FrameConversion::extra_pipeline(std::size_t output) const {
  const Frame& frame = decoder_.frame();
  const Depth depth = results_[output].shape.format.depth;
  // Overlays and masks are for the picture.
  const Pipeline asked = Operation::changed(recipe_.pipelines[output], [](const Action& action) {
                           const bool blends = std::holds_alternative<op::Overlay>(action) ||
                                               std::holds_alternative<op::Mask>(action);
                           return blends ? std::nullopt : std::optional(action);
                         }).curve(TransferCurve::gamma(1));
  return Pipeline()
      .to_depth(std::max(depth, frame.shape.format.depth))
      .then(turning(frame.orientation))
      .then(asked)
      .to_channels(1)
      .to_depth(depth);
}

// Skips two colour conversions, and at 4:2:0 half of the samples.
void FrameConversion::run_planes(const EncoderOf& encoder_of, const RunOptions& device,
                                 PhaseTimes& times) {
  const Size step = routes_.front().coding().chroma_step;
  const double luma_scale = 1.0 / reduction_;
  context_.engine.warm_up(
      routes_[wanted_.front()].plane_pipeline(0, reduction_, luma_scale, luma_scale, {1, 1}),
      {decoder_.frame().shape.size, {.channels = 1}}, device.variant);
  const std::array<Plane, 3> planes = times.time(Phase::decode, [&] {
    return decoder_.read_planes(step != Size{2, 2},
                                [this](Shape shape) { return context_.engine.allocate(shape); });
  });
  for (const std::size_t output : wanted_) {
    const auto shrink = [&](int index, Size plane_step) {
      const Plane& plane = planes.at(index);
      const Pipeline pipeline = routes_[output].plane_pipeline(index, reduction_, plane.scale_x,
                                                               plane.scale_y, plane_step);
      return times.time(Phase::device, [&] {
        return context_.engine.get().run(pipeline, plane.samples.view(), device);
      });
    };
    const Image luma = shrink(0, {1, 1});
    const Image blue = shrink(1, step);
    const Image red = shrink(2, step);
    Encoder& encoder = begin(encoder_of, output, times);
    times.time(Phase::encode,
               [&] { encoder.write_planes({luma.view(), blue.view(), red.view()}); });
  }
}

void FrameConversion::run_whole(const EncoderOf& encoder_of, const RunOptions& device,
                                PhaseTimes& times) {
  context_.engine.warm_up(pipelines_[wanted_.front()], decoder_.frame().shape, device.variant);
  if (extras() > 0) {
    decoder_.keep_extras();
  }
  const Image source = times.time(Phase::decode, [&] {
    Image frame = context_.engine.allocate(decoder_.frame().shape);
    decoder_.read(frame.view());
    return frame;
  });
  const std::vector<Image> source_extras = decoder_.take_extras();
  for (const std::size_t output : wanted_) {
    const Image result = times.time(Phase::device, [&] {
      return context_.engine.get().run(pipelines_[output], source.view(), device);
    });
    std::vector<Image> result_extras;
    for (const Image& extra : source_extras) {
      times.time(Phase::device, [&] {
        result_extras.push_back(
            context_.engine.get().run(extra_pipeline(output), extra.view(), device));
      });
    }
    Encoder& encoder = begin(encoder_of, output, times, std::move(result_extras));
    times.time(Phase::encode, [&] { encoder.write(result.view()); });
  }
}

void FrameConversion::run_streamed(const EncoderOf& encoder_of, const RunOptions& device,
                                   PhaseTimes& times) {
  const Shape source = decoder_.frame().shape;
  std::vector<Shape> results;
  results.reserve(wanted_.size());
  for (const std::size_t output : wanted_) {
    results.push_back(results_[output].shape);
  }
  const std::size_t least_bytes = streamed_bytes();
  const std::size_t overlapped_bytes = least_bytes + overlap_bytes(source, results);
  const bool overlaps = overlapped_bytes <= context_.memory.limit();
  const MemoryBudget::Claim claim(context_.memory, overlaps ? overlapped_bytes : least_bytes);

  const Engine& engine = context_.engine.get();
  const auto read = [&](MutableView rows) {
    times.time(Phase::decode, [&] { decoder_.read(rows); });
  };
  std::vector<RowWriter> writers;
  writers.reserve(wanted_.size());
  for (const std::size_t output : wanted_) {
    writers.emplace_back([&times, &encoder = begin(encoder_of, output, times)](View rows) {
      times.time(Phase::encode, [&] { encoder.write(rows); });
    });
  }
  const auto transform = [&](const RowReader& from, std::span<const RowWriter> to) {
    times.time(Phase::device, [&] { engine.stream(wanted_pipelines(), source, from, to, device); });
  };
  if (overlaps) {
    overlap_rows(source, read, results, writers, transform);
  } else {
    transform(read, writers);
  }
}

} // namespace texel::batch
