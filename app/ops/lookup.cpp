#include "ops/lowering.hpp"

namespace texel {

Steps lower(const op::Clahe& clahe, const Lowering& in) {
  // As in OpenCV, both sides grow unless both divide evenly.
  const auto [width, height] = in.source.size;
  const int growth = width % clahe.tiles == 0 && height % clahe.tiles == 0 ? 0 : 1;
  const family::Lookup::Cells cells{
      clahe.tiles, {width / clahe.tiles + growth, height / clahe.tiles + growth}, clahe.clip};
  return {
      in.step(family::Lookup{cells},
              {.kernel = "clahe", .mixes_channels = true, .measure = Measure::cell_histograms})};
}

Steps lower(const op::Lut& lut, const Lowering& in) {
  Step step = in.step(family::Lookup{lut.table}, {.kernel = "lut", .mixes_channels = true});
  for (const ColourTable::Grid* grid : {&lut.table->curves, &lut.table->cube}) {
    for (const auto [lowest, highest] : std::views::zip(grid->lowest, grid->highest)) {
      step.maths.parameters.append_range(
          std::array{lowest, static_cast<float>(grid->side - 1) / (highest - lowest)});
    }
  }
  step.result.format.channels = in.source.format.has_alpha() ? 4 : 3;
  return {step};
}

} // namespace texel
