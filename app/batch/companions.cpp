#include "batch/companions.hpp"

#include "batch/job.hpp"
#include "core/orientation.hpp"
#include "ops/effect.hpp"
#include "ops/geometry.hpp"

namespace texel::batch {
namespace {

/// A companion keeps its share of the picture's pixels. Gains and depths must not overshoot.
Pipeline pipeline_for(Size companion, const Frame& result) {
  const Placement& placement = result.placement;
  const double across = 1.0 * companion.width / placement.source.width;
  const double down = 1.0 * companion.height / placement.source.height;
  const Window shown = placement.window(result.shape.size);
  Size size = result.shape.size;
  if (orientation_of(placement.orientation()).transposes) {
    std::swap(size.width, size.height);
  }
  return Pipeline()
      .filter(Filter::bilinear)
      .resample({shown.x * across, shown.y * down, shown.width * across, shown.height * down},
                {rounded_side(size.width * across), rounded_side(size.height * down)})
      .then(turning(placement.orientation()));
}

Bytes moved(ByteSpan file, const Frame& result, Kept kept, const Context& context,
            const RunOptions& device) {
  Decoder decoder(Source::from_bytes(file), {});
  decoder.survey();
  check_limits(decoder, {.max_pixels = context.request.recipe.max_pixels}, 0);
  Frame frame = decoder.frame();
  const Pipeline pipeline = pipeline_for(frame.shape.size, result);
  const Effect effect = effect_of(pipeline, frame.shape);
  frame.placement = effect.placement;
  frame.shape = pipeline.result_shape(frame.shape);

  const MemoryBudget::Claim claim(context.memory,
                                  decoder.memory_bytes() +
                                      4 * (decoder.frame().shape.bytes() + frame.shape.bytes()));
  Bytes bytes;
  Encoder encoder(Sink::to_bytes(bytes), decoder.format(),
                  {.metadata = kept, .replaces_source = true});
  encoder.begin(frame);
  if (effect.only_turns && decoder.can_transcode(frame.placement.orientation())) {
    encoder.transcode(decoder.source());
  } else {
    encoder.write(context.engine.get().run(pipeline, decoder.read_image().view(), device).view());
  }
  encoder.finish();
  return bytes;
}

} // namespace

std::vector<FilePart> moved_parts(const Frame& result, const EncodeOptions& encoding,
                                  const Context& context, const RunOptions& device) {
  const Change change = result.placement.change;
  // Their other metadata says what they mean.
  const Kept kept = is_selective(encoding.metadata) ? Kept::no_location : Kept::all;
  std::vector<FilePart> parts = result.parts;
  for (FilePart& part : parts) {
    const bool is_companion =
        part.kind == FilePart::Kind::gain_map || part.kind == FilePart::Kind::matte;
    if (is_companion && (change != Change::none || kept != Kept::all) && change <= part.survives) {
      part.data = std::make_shared<const Bytes>(moved(part.bytes(), result, kept, context, device));
    }
  }
  return parts;
}

} // namespace texel::batch
