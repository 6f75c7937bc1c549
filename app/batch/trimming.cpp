#include "batch/trimming.hpp"

#include "batch/pixel_reader.hpp"
#include "ops/lowering.hpp"

namespace texel::batch {
namespace {

Rect measure(const Trimming& cut, const Job& job, int first, const Context& context,
             const RunOptions& device) {
  const Recipe& recipe = context.request.recipe;
  Decoder decoder = open_decoder(job, recipe);
  const int end = !recipe.frame && is_animation(decoder) ? decoder.sequence().frames : first + 1;
  std::optional<Rect> bounds;
  Size size;
  for (int index = first; index < end; ++index) {
    decoder.seek(index);
    const Shape stored = decoder.frame().shape;
    const Pipeline before = turning(decoder.frame().orientation).then(cut.before);
    check_pixels(decoder, before, stored, recipe);
    size = before.result_shape(stored).size;
    PixelReader reader(decoder, context, nullptr);
    const MemoryBudget::Claim claim(context.memory,
                                    reader.memory_bytes() + Engine::stream_bytes(before, stored));
    const auto read = [&reader](MutableView rows) { reader.read(rows); };
    if (const auto own =
            context.engine.get().content_bounds(before, stored, read, cut.tolerance, device)) {
      bounds = united(bounds, *own);
    }
  }
  return bounds.value_or(whole_of(size));
}

} // namespace

std::vector<Pipeline> measure_trims(const Job& job, int frame, const Context& context,
                                    const RunOptions& device) {
  std::vector<Pipeline> pipelines = context.request.recipe.pipelines;
  std::optional<std::pair<Pipeline, Rect>> last; // Several widths mostly start alike.
  for (Pipeline& pipeline : pipelines) {
    while (const std::optional<Trimming> cut = first_trim(pipeline)) {
      const Pipeline start = Pipeline(cut->before).trim(cut->tolerance);
      if (!last || last->first != start) {
        last = {start, measure(*cut, job, frame, context, device)};
      }
      bool is_first = true;
      pipeline = Operation::changed(pipeline, [&, kept = last->second](const Action& action) {
        const bool is_measured =
            std::holds_alternative<op::Trim>(action) && std::exchange(is_first, false);
        return is_measured ? op::Crop{kept.size(), {{kept.x, kept.y}}} : action;
      });
    }
  }
  return pipelines;
}

} // namespace texel::batch
