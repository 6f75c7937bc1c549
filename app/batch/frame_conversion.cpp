#include "batch/frame_conversion.hpp"

#include "batch/companions.hpp"
#include "batch/overlap.hpp"
#include "codec/palette.hpp"
#include "ops/operation.hpp"

#include <algorithm>
#include <ranges>

namespace texel::batch {
namespace {

// Beyond this for a source and its result, rows are streamed.
constexpr std::size_t most_bytes_held_whole = std::size_t{128} << 20;
// Up to this, an image is about one band.
constexpr std::size_t least_banded_bytes = std::size_t{16} << 20;

} // namespace

FrameConversion::FrameConversion(const Context& context, const Recipe& recipe, Decoder& decoder,
                                 const Target& target, std::vector<std::size_t> wanted)
    : context_(context), recipe_(recipe), decoder_(decoder), target_(target),
      wanted_(std::move(wanted)) {
  const Recoding recoding = prepare_reading(decoder, target, recipe, context);
  for (const Pipeline& asked : recipe_.pipelines) {
    const Route& route = routes_.emplace_back(asked, decoder.frame(), target, recipe_, recoding);
    check_fits(target.format, route.result().shape.size, target.frames);
  }
}

std::size_t FrameConversion::codec_bytes() const {
  std::size_t bytes = PixelReader::memory_bytes(decoder_, context_);
  for (const std::size_t output : wanted_) {
    const Route& route = routes_[output];
    bytes += Encoder::memory_bytes(route.result().shape, route.coding(), target_.encoding,
                                   target_.frames);
  }
  return bytes;
}

std::vector<Pipeline> FrameConversion::wanted_pipelines() const {
  return wanted_ |
         std::views::transform([this](std::size_t output) { return routes_[output].pipeline(); }) |
         std::ranges::to<std::vector>();
}

std::size_t FrameConversion::whole_bytes() const {
  std::size_t between = 0;
  for (const std::size_t output : wanted_) {
    between =
        std::max(between, Engine::run_bytes(routes_[output].pipeline(), decoder_.frame().shape));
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

// Where the kernels decode into the host's memory, a band is filtered while it is in the cache.
bool FrameConversion::gains_from_bands(const PixelReader& reader, PhaseTimes& times) const {
  return reader.has_kernels() && decoder_.frame().shape.bytes() > least_banded_bytes &&
         streamed_bytes() < whole_bytes() &&
         times.time(
             Phase::decode, [this] { return context_.engine.get().device().shares_host_memory; });
}

// An image on the device is in one layout, and cannot be divided.
std::optional<DeviceImage> FrameConversion::read_on_device(PixelReader& reader) const {
  if (!reader.has_kernels()) {
    return std::nullopt;
  }
  const Device& device = context_.engine.get().device();
  return !device.shares_host_memory && recipe_.variant == Variant{} ? reader.read_on_device()
                                                                    : std::nullopt;
}

void FrameConversion::run(const EncoderOf& encoder_of, const RunOptions& device, FileResult& file) {
  PhaseTimes& times = file.times;
  complete_results(device, times);
  if (target_.transcodes) {
    run_transcoded(encoder_of, times);
    return;
  }
  PixelReader reader(decoder_, context_, &file.decoding);
  if (streams() || gains_from_bands(reader, times)) {
    run_streamed(reader, encoder_of, device, times);
  } else {
    run_whole(reader, encoder_of, device, times);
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

void FrameConversion::run_whole(PixelReader& reader, const EncoderOf& encoder_of,
                                const RunOptions& device, PhaseTimes& times) {
  const MemoryBudget::Claim claim(context_.memory, whole_bytes());
  context_.engine.warm_up(routes_[wanted_.front()].pipeline(), decoder_.frame().shape,
                          device.variant);
  if (extras() > 0) {
    decoder_.keep_extras();
  }
  std::optional<DeviceImage> on_device =
      times.time(Phase::decode, [&] { return read_on_device(reader); });
  Image source;
  if (!on_device) {
    times.time(Phase::decode, [&] {
      source = context_.engine.allocate(decoder_.frame().shape);
      reader.read(source.view());
    });
  }
  const std::vector<Image> source_extras = decoder_.take_extras();
  for (const std::size_t output : wanted_) {
    const Image result = times.time(Phase::device, [&] {
      const Engine& engine = context_.engine.get();
      const Pipeline& pipeline = routes_[output].pipeline();
      if (!on_device) {
        return engine.run(pipeline, source.view(), device);
      }
      Image made = engine.allocate(results_[output].shape);
      try {
        engine.run(pipeline, *on_device, made.view(), device);
      } catch (const UnsupportedError&) { // It does not fit at once, so it goes in sections.
        source = engine.allocate(decoder_.frame().shape);
        decoder_.read(source.view());
        on_device.reset();
        engine.run(pipeline, source.view(), made.view(), device);
      }
      return made;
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

void FrameConversion::run_streamed(PixelReader& reader, const EncoderOf& encoder_of,
                                   const RunOptions& device, PhaseTimes& times) {
  const Shape source = decoder_.frame().shape;
  std::vector<Shape> results;
  results.reserve(wanted_.size());
  for (const std::size_t output : wanted_) {
    results.push_back(results_[output].shape);
  }
  const std::size_t least_bytes = streamed_bytes();
  const std::size_t overlapped_bytes = least_bytes + overlap_bytes(source, results);
  const bool overlaps = streams() && overlapped_bytes <= context_.memory.limit();
  const MemoryBudget::Claim claim(context_.memory, overlaps ? overlapped_bytes : least_bytes);

  const auto read = [&](MutableView rows) {
    times.time(Phase::decode, [&] { reader.read(rows); });
  };
  std::vector<RowWriter> writers;
  writers.reserve(wanted_.size());
  for (const std::size_t output : wanted_) {
    writers.emplace_back([&times, &encoder = begin(encoder_of, output, times)](View rows) {
      times.time(Phase::encode, [&] { encoder.write(rows); });
    });
  }
  const auto transform = [&](const RowReader& from, std::span<const RowWriter> to) {
    times.time(Phase::device,
               [&] { context_.engine.get().stream(wanted_pipelines(), source, from, to, device); });
  };
  if (overlaps) {
    overlap_rows(source, read, !reader.has_kernels(), results, writers, transform);
  } else {
    transform(read, writers);
  }
}

} // namespace texel::batch
