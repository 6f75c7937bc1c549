#include "batch/reduction.hpp"

#include "ops/catalogue.hpp"

#include <algorithm>
#include <cmath>

namespace texel::batch {
namespace {

// Past this quality, even a different rounding shows.
constexpr int finest_jpeg_with_shortcuts = 95;

/// How much the real filter must have left to shrink, for a photograph to stay within 44 dB of a
/// full decode. The decoder's shrinking aliases, the more so the more detail there is. The numbers
/// are fitted to photographs, of which foliage and lettering are the hardest.
double filter_headroom(int reduction, const Frame& frame) {
  if (frame.reducer == Reducer::wavelet) {
    return reduction == 2 ? 1.55 : 3;
  }
  // An image with fewer pixels than a camera's was shrunk before, and is sharper than its length
  // says.
  const double sharpness = frame.shape.size.pixels() < 4'000'000 ? 1.4 : 1;
  // Bold stripes make a short file, and yet alias at an eighth of their size.
  const double least = reduction == 8 ? 1.75 : 1.5;
  return sharpness * std::clamp(1 + (reduction == 2 ? 0.35 : 0.7) * frame.detail, least, 4.0);
}

/// Chroma that stays coarser than luma aliases sooner, unless the output halves it anyway.
double chroma_headroom(const Frame& frame, const Coding& output) {
  const int output_step = output.format == FileFormat::jpeg ? output.chroma_step.width : 1;
  return std::max(1, frame.reduced_chroma_step / output_step);
}

/// A finer JPEG hides less of a shortcut's error, which may cost it 0.5 dB.
double encoder_headroom(const Coding& output) {
  return output.format == FileFormat::jpeg && output.quality > 85 ? 1 + (output.quality - 85) / 10.0
                                                                  : 1;
}

double shrink_ratio(const LeadingScale& scale) {
  return std::min(scale.window.width / scale.size.width, scale.window.height / scale.size.height);
}

/// The most by which an operation can magnify a small error; infinite where there is no bound.
double error_gain(const Operation& operation) {
  if (const auto* sharpen = operation.get_if<op::Sharpen>()) {
    return 1 + sharpen->amount;
  }
  return entry_of(operation.action).magnifies_errors ? INFINITY : 1;
}

} // namespace

std::optional<LeadingScale> leading_shrink(const Pipeline& pipeline, Size upright) {
  std::optional<LeadingScale> scale = leading_scale(pipeline, upright);
  // A box breaks ties towards one side, so it does not commute with a flip.
  const bool shrinks = scale && shrink_ratio(*scale) > 1 && scale->settings.filter != Filter::box;
  return shrinks ? scale : std::nullopt;
}

bool tolerates_shortcuts(const LeadingScale& shrink, const Coding& output) {
  // A decoder averages the stored values, which is wrong in linear light.
  return !shrink.settings.linear &&
         (output.format != FileFormat::jpeg || output.quality <= finest_jpeg_with_shortcuts);
}

int largest_reduction(const LeadingScale& shrink, const Frame& frame, const Coding& output) {
  const double extra_headroom = encoder_headroom(output) * chroma_headroom(frame, output);
  double ratio = shrink_ratio(shrink) / extra_headroom;
  for (const Operation& operation : Operation::all_of(shrink.rest)) {
    ratio /= error_gain(operation);
  }
  // The reduced pixels on the border are the least right, so they must be a small share.
  constexpr int least_side = 100;
  const double side = std::min(frame.shape.size.width, frame.shape.size.height) / extra_headroom;
  int reduction = 8;
  while (reduction > 1 &&
         (ratio < reduction * filter_headroom(reduction, frame) || side < reduction * least_side)) {
    reduction /= 2;
  }
  return reduction;
}

} // namespace texel::batch
