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

FrameConversion::FrameConversion(const Context& context, Decoder& decoder, std::vector<Leg> legs,
                                 const RunOptions& device, FileResult& file)
    : context_(context), decoder_(decoder), legs_(std::move(legs)), device_(device),
      times_(file.times),
      reader_(decoder, context, legs_.front().target.transcodes ? nullptr : &file.decoding) {
  plan();
}

void FrameConversion::plan() {
  const Shape source = decoder_.frame().shape;
  pipelines_.clear();
  branches_.clear();
  extras_ = 0;
  std::size_t codec_bytes = reader_.memory_bytes();
  std::size_t between = 0;
  std::size_t largest_result = 0;
  for (const auto& [index, leg] : std::views::enumerate(legs_)) {
    const Pipeline& pipeline = leg.route.pipeline();
    const std::size_t branch = std::ranges::find(pipelines_, pipeline) - pipelines_.begin();
    if (branch == pipelines_.size()) {
      pipelines_.push_back(pipeline);
      branches_.emplace_back();
      between = std::max(between, Engine::run_bytes(pipeline, source));
      largest_result = std::max(largest_result, leg.route.result().shape.bytes());
    }
    branches_[branch].push_back(index);
    codec_bytes += recipient_bytes(leg.target, leg.route, context_);
    extras_ = std::max(extras_, leg.route.result().extras.size());
  }
  const std::size_t image_bytes = (source.bytes() + largest_result) / source.format.channels *
                                  (source.format.channels + extras_);
  whole_bytes_ = codec_bytes + between + image_bytes;
  const Target& first = legs_.front().target;
  is_pulled_ = legs_.size() == 1 && (first.pyramid != Pyramid::none || first.is_memory) &&
               pipelines_.front().empty();
  must_stream_ = extras_ == 0 && (image_bytes > most_bytes_held_whole * pipelines_.size() ||
                                  whole_bytes_ > context_.memory.limit());
  // Working out the bands would take a good part of a small image's time.
  const bool may_stream = must_stream_ || source.bytes() > least_banded_bytes;
  streamed_bytes_ =
      codec_bytes + (may_stream && !is_pulled_ ? Engine::stream_bytes(pipelines_, source) : 0);
}

std::vector<Leg> FrameConversion::shed_legs() {
  if (legs_.size() == 1 ||
      (must_stream_ ? streamed_bytes_ : whole_bytes_) <= context_.memory.limit()) {
    return {};
  }
  std::vector<Leg> shed(legs_.begin() + 1, legs_.end());
  legs_.erase(legs_.begin() + 1, legs_.end());
  plan();
  return shed;
}

// Where the kernels decode into the host's memory, a band is filtered while it is in the cache.
bool FrameConversion::gains_from_bands() {
  return reader_.has_kernels() && decoder_.frame().shape.bytes() > least_banded_bytes &&
         streamed_bytes_ < whole_bytes_ &&
         times_.time(
             Phase::decode, [this] { return context_.engine.get().device().shares_host_memory; });
}

// An image on the device is in one layout, and cannot be divided.
std::optional<DeviceImage> FrameConversion::read_on_device() {
  if (!reader_.has_kernels()) {
    return std::nullopt;
  }
  const Device& device = context_.engine.get().device();
  return !device.shares_host_memory && device_.variant == Variant{} ? reader_.read_on_device()
                                                                    : std::nullopt;
}

void FrameConversion::run(const RecipientOf& recipient_of) {
  if (const Leg& first = legs_.front(); first.target.encoding.replaces_source) {
    times_.time(Phase::encode, [&] {
      moved_parts_ = moved_parts(first.route.result(), first.target.encoding, context_, device_);
    });
  }
  if (legs_.front().target.transcodes) {
    run_transcoded(recipient_of);
  } else if (is_pulled_) {
    run_pulled(recipient_of);
  } else if (must_stream_ || gains_from_bands()) {
    run_streamed(recipient_of);
  } else {
    run_whole(recipient_of);
  }
}

Recipient& FrameConversion::begin(const RecipientOf& recipient_of, const Leg& leg,
                                  std::vector<Image> extras) {
  Frame result = leg.route.result();
  if (moved_parts_) {
    result.parts = *moved_parts_;
  }
  if (!leg.route.recolouring().empty()) {
    const MutableView palette = row_of(result.coding.palette);
    times_.time(Phase::device, [&] {
      context_.engine.get().run(Pipeline(leg.route.recolouring()).to_channels(4), palette, palette,
                                device_);
    });
  }
  Recipient& recipient = recipient_of(leg);
  times_.time(Phase::encode, [&] { recipient.begin(result, std::move(extras)); });
  return recipient;
}

void FrameConversion::run_transcoded(const RecipientOf& recipient_of) {
  // A coefficient has 16 bits, and turning makes a second copy.
  const bool turns = legs_.front().route.result().placement.change != Change::none;
  const MemoryBudget::Claim claim(context_.memory,
                                  (turns ? 4 : 2) * decoder_.frame().shape.bytes());
  Recipient& recipient = begin(recipient_of, legs_.front());
  times_.time(Phase::encode, [&] { recipient.transcode(decoder_.source()); });
}

void FrameConversion::run_pulled(const RecipientOf& recipient_of) {
  const MemoryBudget::Claim claim(context_.memory, streamed_bytes_);
  Recipient& recipient = begin(recipient_of, legs_.front());
  times_.time(Phase::encode, [&] {
    recipient.pull(decoder_.frame().shape.size.height, [&](MutableView rows) {
      times_.time(Phase::decode, [&] { reader_.read(rows); });
    });
  });
}

Pipeline FrameConversion::extra_pipeline(const Leg& leg) const {
  const Frame& frame = decoder_.frame();
  const Depth depth = leg.route.result().shape.format.depth;
  // Overlays and masks are for the picture.
  const Pipeline asked =
      Operation::changed(with_fixed_gravity(leg.asked), [](const Action& action) {
        const bool blends =
            std::holds_alternative<op::Overlay>(action) || std::holds_alternative<op::Mask>(action);
        return blends ? std::nullopt : std::optional(action);
      }).curve(TransferCurve::gamma(1));
  return Pipeline()
      .to_depth(std::max(depth, frame.shape.format.depth))
      .then(turning(frame.orientation))
      .then(asked)
      .to_channels(1)
      .to_depth(depth);
}

void FrameConversion::run_whole(const RecipientOf& recipient_of) {
  const Shape shape = decoder_.frame().shape;
  const MemoryBudget::Claim claim(context_.memory, whole_bytes_);
  context_.engine.warm_up(pipelines_.front(), shape, device_.variant);
  if (extras_ > 0) {
    decoder_.keep_extras();
  }
  std::optional<DeviceImage> on_device =
      times_.time(Phase::decode, [&] { return read_on_device(); });
  Image source;
  if (!on_device) {
    times_.time(Phase::decode, [&] {
      source = context_.engine.allocate(shape);
      reader_.read(source.view());
    });
  }
  const auto transform = [&](const Pipeline& pipeline) {
    const Engine& engine = context_.engine.get();
    Image made = engine.allocate(pipeline.result_shape(shape));
    if (on_device) {
      try {
        engine.run(pipeline, *on_device, made.view(), device_);
        return made;
      } catch (const UnsupportedError&) { // It does not fit at once, so it goes in sections.
        on_device.reset();
        reader_.start_again();
        source = engine.allocate(shape);
        reader_.read(source.view());
      }
    }
    engine.run(pipeline, source.view(), made.view(), device_);
    return made;
  };
  const std::vector<Image> source_extras = decoder_.take_extras();
  for (const auto& [pipeline, branch] : std::views::zip(pipelines_, branches_)) {
    const Image result = times_.time(Phase::device, [&] { return transform(pipeline); });
    for (const std::size_t index : branch) {
      const Leg& leg = legs_[index];
      std::vector<Image> extras;
      for (const Image& extra : std::span(source_extras).first(leg.route.result().extras.size())) {
        times_.time(Phase::device, [&] {
          extras.push_back(context_.engine.get().run(extra_pipeline(leg), extra.view(), device_));
        });
      }
      Recipient& recipient = begin(recipient_of, leg, std::move(extras));
      times_.time(Phase::encode, [&] { recipient.write(result.view()); });
    }
  }
}

void FrameConversion::run_streamed(const RecipientOf& recipient_of) {
  const Shape source = decoder_.frame().shape;
  std::vector<Shape> results;
  results.reserve(branches_.size());
  for (const Branch& branch : branches_) {
    results.push_back(legs_[branch.front()].route.result().shape);
  }
  const bool reads_ahead = !reader_.has_kernels();
  const std::size_t overlapped_bytes =
      streamed_bytes_ + overlap_bytes(source, reads_ahead, results);
  // A pyramid codes its tiles on threads of its own.
  const bool has_file = std::ranges::any_of(
      legs_, [](const Leg& leg) { return leg.target.pyramid == Pyramid::none; });
  const bool overlaps = must_stream_ && has_file && overlapped_bytes <= context_.memory.limit();
  const MemoryBudget::Claim claim(context_.memory, overlaps ? overlapped_bytes : streamed_bytes_);

  const auto read = [&](MutableView rows) {
    times_.time(Phase::decode, [&] { reader_.read(rows); });
  };
  std::vector<RowWriter> writers;
  writers.reserve(branches_.size());
  for (const Branch& branch : branches_) {
    std::vector<Recipient*> recipients;
    recipients.reserve(branch.size());
    for (const std::size_t index : branch) {
      recipients.push_back(&begin(recipient_of, legs_[index]));
    }
    writers.emplace_back([this, recipients](View rows) {
      for (Recipient* recipient : recipients) {
        times_.time(Phase::encode, [&] { recipient->write(rows); });
      }
    });
  }
  const auto transform = [&](const RowReader& from, std::span<const RowWriter> to) {
    times_.time(Phase::device,
                [&] { context_.engine.get().stream(pipelines_, source, from, to, device_); });
  };
  if (overlaps) {
    overlap_rows(source, read, reads_ahead, results, writers, transform);
  } else {
    transform(read, writers);
  }
}

} // namespace texel::batch
