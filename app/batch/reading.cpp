#include "batch/reading.hpp"

#include "codec/colour.hpp"
#include "codec/samples.hpp"
#include "ops/effect.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::batch {
namespace {

Reading colour_reading(const Frame& frame, FileFormat format, Format stored, bool to_srgb) {
  const ColourSpace& colour = frame.colour;
  const Depth depth = frame.shape.format.depth;
  const bool must_convert = to_srgb || !can_keep(colour, format, stored);
  if (traits_of(format).is_linear) {
    // Floats that say nothing of themselves are as often linear light as not, and so stay.
    if (is_plain_linear(colour) ||
        (!must_convert && (depth == Depth::f32 || colour != ColourSpace{}))) {
      return {};
    }
    return {.converts_to_srgb = true, .recoding = Recoding::linearise};
  }
  // In fewer bits, linear light would lose its shadows.
  if (!must_convert && !(stored.depth < depth && curve_of(colour).is_linear())) {
    return {};
  }
  if (depth == Depth::f32 && is_plain_linear(colour)) {
    return {.recoding = Recoding::delinearise};
  }
  return {.converts_to_srgb = !is_plain_srgb(colour)};
}

bool can_keep_indices(const Frame& frame, const Target& target, const Recipe& recipe,
                      Format stored) {
  const auto suits = [&](const Pipeline& pipeline) {
    return for_indices(pipeline, upright_shape(frame)).has_value();
  };
  return !frame.coding.palette.empty() && !recipe.depth && target.pyramid == Pyramid::none &&
         !target.is_memory && stored.colours() == 3 &&
         !coding_to_write(frame.coding, target.format, stored, target.encoding, target.frames)
              .palette.empty() &&
         std::ranges::all_of(recipe.pipelines, suits);
}

/// Writers pad RGB to four samples with one that is the same everywhere.
bool has_only_padding_extra(Decoder decoder, MemoryBudget& memory) {
  const Shape shape = decoder.frame().shape;
  const MemoryBudget::Claim claim(memory,
                                  decoder.memory_bytes() + shape.bytes() / shape.format.channels);
  decoder.keep_extras();
  Image row({{shape.size.width, 1}, shape.format});
  for (int y = 0; y < shape.size.height; ++y) {
    decoder.read(row.view());
  }
  const Image extra = std::move(decoder.take_extras().front());
  const std::span bytes(extra.view().data, extra.shape().bytes());
  return std::ranges::count(bytes, std::byte{0}) == std::ssize(bytes) ||
         std::ranges::count(bytes, std::byte{0xff}) == std::ssize(bytes);
}

} // namespace

void check_frame(Decoder& decoder, const Recipe& recipe, const Context& context) {
  const Shape upright = upright_shape(decoder.frame());
  for (const Pipeline& pipeline : recipe.pipelines) {
    check_pixels(decoder, pipeline, upright, recipe);
  }
  if (decoder.hides_colour() && !context.request.dry_run) {
    const MemoryBudget::Claim claim(context.memory, decoder.memory_bytes());
    decoder.find_colour();
  }
}

Reading reading_for(const Frame& frame, const Target& target, const Recipe& recipe) {
  const Shape upright = upright_shape(frame);
  const Pipeline& asked = recipe.pipelines.front();
  const Format stored = stored_format(asked.result_shape(upright).format, target.format, recipe);
  // A profile in each of thousands of tiles could outweigh their pixels.
  Reading reading = colour_reading(frame, target.format, stored,
                                   recipe.to_srgb || target.pyramid == Pyramid::deep_zoom);
  if (holds_numbers(frame.coding.type) && !recipe.allows_loss &&
      !effect_of(asked, upright).measures) {
    const bool keeps_type = target.format == FileFormat::tiff && !recipe.depth && !target.is_memory;
    reading.keeps_values = true;
    reading.value_depth = keeps_type ? std::nullopt : std::optional(stored.depth);
  }
  reading.keeps_indices = can_keep_indices(frame, target, recipe, stored);
  return reading;
}

void set_up_reading(Decoder& decoder, const Reading& reading) {
  if (reading.keeps_values) {
    decoder.keep_values(reading.value_depth);
  }
  if (reading.converts_to_srgb) {
    decoder.convert_to_srgb(reading.recoding == Recoding::linearise);
  }
  if (reading.keeps_indices && !decoder.frame().coding.palette.empty()) {
    decoder.keep_indices();
  }
}

void check_extras_fit(const Job& job, int frame, const Decoder& decoder, const Target& target,
                      const Context& context) {
  const std::size_t extras = decoder.frame().extras.size();
  if (extras == 0 || target.holds_extras() || context.request.recipe.allows_loss) {
    return;
  }
  if (extras == 1) {
    Decoder again = open_decoder(job, context.request.recipe);
    again.seek(frame);
    if (has_only_padding_extra(std::move(again), context.memory)) {
      return;
    }
  }
  throw Error(fmt::format("it has {} channel{} besides colour and alpha, which {} cannot hold; use "
                          "--format tiff, or --allow-loss to drop {}",
                          extras, extras == 1 ? "" : "s",
                          target.is_memory                  ? "an image in memory"
                          : target.pyramid == Pyramid::none ? traits_of(target.format).title
                                                            : "a pyramid",
                          extras == 1 ? "it" : "them"));
}

std::optional<IndexedPipeline> for_indices(const Pipeline& pipeline, Shape upright) {
  IndexedPipeline split;
  for (const Pipeline& single : pipeline.one_by_one()) {
    const Effect effect = effect_of(single, upright);
    if (!effect.only_moves && !effect.per_pixel) {
      return std::nullopt;
    }
    // One that does nothing here, such as --pad at the image's own size, may not suit a palette.
    if (effect.placement.change != Change::none) {
      (effect.only_moves ? split.moves : split.recolours).then(single);
    }
    upright = single.result_shape(upright);
  }
  return split;
}

} // namespace texel::batch
