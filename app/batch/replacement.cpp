#include "batch/replacement.hpp"

#include "codec/colour.hpp"
#include "codec/narrowing.hpp"
#include "codec/parts.hpp"
#include "core/text.hpp"
#include "ops/effect.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

bool has_other_colour_model(const Frame& frame) {
  return std::ranges::count(frame.parts, FilePart::Kind::colour_model, &FilePart::kind) > 0;
}

/// Apart from the operations.
bool options_change_samples(const Frame& frame, const Target& target, const Recipe& recipe) {
  const Coding& coding = frame.coding;
  const bool changes_depth =
      recipe.depth &&
      (recipe.depth != frame.shape.format.depth || coding.type != SampleType::plain ||
       coding.maximum != (recipe.is_black_and_white ? 1 : 0) ||
       (recipe.is_black_and_white && frame.shape.format.channels > 1));
  const auto is_srgb = [&] {
    return is_plain_srgb(frame.colour) ||
           (traits_of(target.format).is_linear && is_plain_linear(frame.colour)) ||
           SrgbConverter(frame.colour, frame.shape.format).changes_nothing();
  };
  return coding.format != target.format || changes_depth ||
         asks_to_requantise(coding, target.encoding) ||
         (recipe.to_srgb && (has_other_colour_model(frame) || !is_srgb()));
}

bool loses_metadata(Frame frame, const Target& target) {
  // What texel cannot look into may hold a location.
  const bool has_appendix =
      std::ranges::count(frame.parts, FilePart::Kind::appendix, &FilePart::kind) > 0;
  return narrow_metadata(frame, target.encoding.metadata, target.format) ||
         (has_appendix && is_selective(target.encoding.metadata));
}

void judge_frame(const Decoder& decoder, const Pipeline& asked, const Target& target,
                 const Recipe& recipe, Verdict& verdict) {
  decoder.check_whole();
  Frame frame = decoder.frame();
  const Effect effect = effect_of(turning(frame.orientation).then(asked), frame.shape);
  const bool changes_samples = options_change_samples(frame, target, recipe);
  const bool is_pyramid = target.pyramid != Pyramid::none;
  const bool had_levels = is_pyramid && std::erase_if(frame.parts, [](const FilePart& part) {
                                          return part.name == pyramid_levels;
                                        }) > 0;
  const bool repacks =
      asks_to_repack(frame.coding, target.encoding) || (is_pyramid && (!had_levels || recipe.tile));
  verdict.changes_file |= effect_of(asked, upright_shape(frame)).placement.change != Change::none ||
                          changes_samples || repacks || loses_metadata(frame, target);
  verdict.transcodes = effect.only_turns && !changes_samples &&
                       (target.format == FileFormat::jpeg || !repacks) &&
                       decoder.can_transcode(effect.placement.orientation());

  frame.placement = effect.placement;
  if (recipe.to_srgb || verdict.transcodes) {
    std::erase_if(frame.parts,
                  [](const FilePart& part) { return part.kind == FilePart::Kind::colour_model; });
  }
  std::vector<std::string> lost = lost_parts(frame, target.format, target.encoding);
  const Format result = asked.result_shape(upright_shape(frame)).format;
  const Format stored = stored_format(result, target.format, recipe);
  if (!recipe.depth && frame.shape.format.has_alpha() && result.has_alpha() &&
      !stored.has_alpha()) {
    lost.emplace_back("its transparency");
  }
  if (!recipe.depth && stored.depth < result.depth) {
    lost.emplace_back("its depth");
  }
  for (const std::string& name : lost) {
    add_once(verdict.lost_parts, name);
  }
}

} // namespace

Verdict judge_replacement(const Job& job, const Decoder& first,
                          const std::function<Pipeline(int)>& asked_of, const Target& target,
                          const Recipe& recipe) {
  Verdict verdict{.changes_file = target.frames < first.sequence().frames};
  judge_frame(first, asked_of(recipe.frame.value_or(0)), target, recipe, verdict);
  const bool has_pages = target.frames > 1 && !is_animation(first);
  if (has_pages) {
    Decoder pages = open_decoder(job, recipe);
    pages.survey();
    for (int page = 1; page < target.frames; ++page) {
      pages.seek(page);
      judge_frame(pages, asked_of(page), target, recipe, verdict);
    }
  }
  if (recipe.max_bytes && job.version.bytes > *recipe.max_bytes) {
    verdict.changes_file = true;
    verdict.transcodes = false;
  }
  return verdict;
}

} // namespace texel::batch
