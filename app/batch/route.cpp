#include "batch/route.hpp"

#include "batch/job.hpp"
#include "core/orientation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel::batch {
namespace {

// Past this quality, even a different rounding shows.
constexpr int finest_jpeg_with_shortcuts = 95;

// Below this, the blur of the decoder's averaging is too slight to be worth two more taps.
constexpr int least_drooping_reduction = 4;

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
double chroma_headroom(const Frame& frame, FileFormat format, const EncodeOptions& options) {
  const int output_step = format == FileFormat::jpeg && options.halves_chroma() ? 2 : 1;
  return std::max(1, frame.reduced_chroma_step / output_step);
}

/// A finer JPEG hides less of a shortcut's error, which may cost it 0.5 dB.
double encoder_headroom(FileFormat format, int quality) {
  return format == FileFormat::jpeg && quality > 85 ? 1 + (quality - 85) / 10.0 : 1;
}

Pipeline turning(int orientation) {
  return orientation == 1 ? Pipeline() : Pipeline().orient(orientation);
}

Pipeline conversion(Format from, Format to, const Settings& settings) {
  Pipeline pipeline(settings);
  if (from.channels != to.channels) {
    pipeline.to_channels(to.channels);
  }
  if (from.depth != to.depth) {
    pipeline.to_depth(to.depth);
  }
  return pipeline;
}

int shorter_side(Size size) { return std::min(size.width, size.height); }

double shrink_ratio(const LeadingScale& scale) {
  return std::min(scale.window.width / scale.size.width, scale.window.height / scale.size.height);
}

std::optional<LeadingScale> leading_shrink(const Pipeline& pipeline, Size source) {
  std::optional<LeadingScale> scale = pipeline.leading_scale(source);
  // A box breaks ties towards one side, so it does not commute with a flip.
  const bool shrinks = scale && shrink_ratio(*scale) > 1 && scale->settings.filter != Filter::box;
  return shrinks ? scale : std::nullopt;
}

/// The most by which an operation can magnify a small error; infinite where there is no bound.
double error_gain(const Operation& operation) {
  constexpr std::array<std::string_view, 9> harmless = {"crop", "flip", "rotate", "pad",    "blur",
                                                        "box",  "gray", "invert", "flatten"};
  if (std::count(harmless.begin(), harmless.end(), operation.name) > 0) {
    return 1;
  }
  return operation.name == "sharpen" ? 1 + operation.numbers.at(1) : INFINITY;
}

int largest_reduction(const LeadingScale& shrink, const Frame& frame, double extra_headroom) {
  double ratio = shrink_ratio(shrink) / extra_headroom;
  for (const Operation& operation : shrink.rest.operations()) {
    ratio /= error_gain(operation);
  }
  // The reduced pixels on the border are the least right, so they must be a small share.
  constexpr int least_side = 100;
  const double side = shorter_side(frame.shape.size) / extra_headroom;
  int reduction = 8;
  while (reduction > 1 &&
         (ratio < reduction * filter_headroom(reduction, frame) || side < reduction * least_side)) {
    reduction /= 2;
  }
  return reduction;
}

/// Where a part of the upright image lies in the stored one.
Window stored_window(Window window, Size stored, int orientation) {
  const auto [backwards_x, backwards_y, transposes] = orientation_of(orientation);
  if (transposes) {
    window = {window.y, window.x, window.height, window.width};
  }
  window.x = backwards_x ? stored.width - window.x - window.width : window.x;
  window.y = backwards_y ? stored.height - window.y - window.height : window.y;
  return window;
}

void check_pixels(std::string_view what, std::int64_t pixels, std::int64_t limit) {
  if (pixels > limit) {
    throw Error(fmt::format("{} {} pixels, and the limit is {}; raise it with --max-pixels", what,
                            pixels, limit));
  }
}

} // namespace

Route::Route(const Pipeline& asked, const Frame& frame, FileFormat format, const Recipe& recipe)
    : orientation_(frame.orientation), reducer_(frame.reducer), stored_size_(frame.shape.size),
      may_approximate_(!recipe.exact) {
  check_pixels(fmt::format("at {} it has", to_string(frame.shape.size)), frame.shape.size.pixels(),
               recipe.max_pixels);
  Shape source = upright_shape(frame);
  check_pixels("the operations would make", asked.most_pixels(source), recipe.max_pixels);

  result_ = asked.result_shape(source);
  Format worked = result_.format;
  result_.format.depth = recipe.depth.value_or(worked.depth);
  result_.format = storable_format(format, result_.format);
  if (recipe.depth && result_.format.depth != recipe.depth) {
    throw Error(fmt::format("{} cannot hold that --depth; choose another --format",
                            traits_of(format).title));
  }
  if (result_.format.depth > worked.depth) {
    worked.depth = result_.format.depth;
    before_.to_depth(worked.depth);
  }
  shrink_ = leading_shrink(asked, source.size);
  after_.then(shrink_ ? shrink_->rest : asked)
      .then(conversion(worked, result_.format, asked.settings()));
  // A decoder averages the stored values, which is wrong in linear light.
  may_approximate_ =
      may_approximate_ && shrink_ && !shrink_->settings.linear &&
      (format != FileFormat::jpeg || recipe.encoding.quality <= finest_jpeg_with_shortcuts);
  if (may_approximate_) {
    allowed_reduction_ = largest_reduction(*shrink_, frame,
                                           encoder_headroom(format, recipe.encoding.quality) *
                                               chroma_headroom(frame, format, recipe.encoding));
  }
}

Pipeline Route::pipeline(int reduction) const {
  const double scale = 1.0 / reduction;
  return Pipeline(before_)
      .then(shrink_ ? shrink_and_turn(shrink_->window, shrink_->size, reduction, scale, scale)
                    : turning(orientation_))
      .then(after_);
}

bool Route::suits_planes() const {
  // In less than one block, chroma at half size is mostly border.
  constexpr int jpeg_block_side = 16;
  return may_approximate_ && shorter_side(result_.size) >= jpeg_block_side &&
         before_.operations().empty() && after_.operations().empty();
}

Pipeline Route::plane_pipeline(int reduction, double scale_x, double scale_y, bool halved) const {
  Window window = shrink_->window;
  Size size = shrink_->size;
  if (halved) {
    // On an odd side the last chroma sample covers one pixel past the image.
    const Size half{(size.width + 1) / 2, (size.height + 1) / 2};
    window.width *= 2.0 * half.width / size.width;
    window.height *= 2.0 * half.height / size.height;
    size = half;
  }
  return shrink_and_turn(window, size, reduction, scale_x, scale_y);
}

// Shrinking comes first, so that only the small image is turned.
Pipeline Route::shrink_and_turn(Window window, Size size, int reduction, double scale_x,
                                double scale_y) const {
  const Window stored = stored_window(window, stored_size_, orientation_);
  // The point that the decoder's shrinking leaves in place: the first pixel's centre, or its
  // corner.
  const double pivot = reducer_ == Reducer::wavelet ? 0.5 : 0;
  return Pipeline(shrink_->settings)
      .resample({pivot + (stored.x - pivot) * scale_x, pivot + (stored.y - pivot) * scale_y,
                 stored.width * scale_x, stored.height * scale_y},
                orientation_of(orientation_).transposes ? Size{size.height, size.width} : size,
                reducer_ == Reducer::average && reduction >= least_drooping_reduction ? reduction
                                                                                      : 1)
      .then(turning(orientation_));
}

} // namespace texel::batch
