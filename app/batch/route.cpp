#include "batch/route.hpp"

#include "batch/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texel::batch {
namespace {

/// How much the real filter must have left to shrink, for a photograph to stay within 44 dB of a
/// full decode. The decoder's averaging aliases, the more so the more detail there is. The slopes
/// are fitted to the lomiri wallpapers, whose foliage is the hardest case.
double filter_headroom(int reduction, double detail) {
  return std::clamp(1 + (reduction == 2 ? 0.25 : 0.7) * detail, 1.5, 4.0);
}

Pipeline under(const Settings& settings) {
  Pipeline pipeline;
  pipeline.edge(settings.edge).linear(settings.linear);
  if (settings.filter) {
    pipeline.filter(*settings.filter);
  }
  if (settings.background) {
    pipeline.background(*settings.background);
  }
  return pipeline;
}

Pipeline turning(int orientation) {
  return orientation == 1 ? Pipeline() : Pipeline().orient(orientation);
}

Pipeline conversion(Format from, Format to, const Settings& settings) {
  Pipeline pipeline = under(settings);
  if (from.channels != to.channels) {
    pipeline.to_channels(to.channels);
  }
  if (from.depth != to.depth) {
    pipeline.to_depth(to.depth);
  }
  return pipeline;
}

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

/// Where a part of the upright image lies in the stored one.
Window stored_window(Window window, Size upright, int orientation) {
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) {
    window.x = upright.width - window.x - window.width;
  }
  if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8) {
    window.y = upright.height - window.y - window.height;
  }
  return orientation >= 5 ? Window{window.y, window.x, window.height, window.width} : window;
}

void check_pixels(std::string_view what, std::int64_t pixels, std::int64_t limit) {
  if (pixels > limit) {
    throw Error(fmt::format("{} {} pixels, and the limit is {}; raise it with --max-pixels", what,
                            pixels, limit));
  }
}

} // namespace

Route::Route(const Pipeline& asked, const Frame& frame, FileFormat format, const Recipe& recipe)
    : orientation_(frame.orientation), detail_(frame.detail), may_approximate_(!recipe.exact) {
  check_pixels(fmt::format("at {} it has", to_string(frame.shape.size)), frame.shape.size.pixels(),
               recipe.max_pixels);
  Shape source = upright_shape(frame);
  check_pixels("the operations would make", asked.most_pixels(source), recipe.max_pixels);
  upright_size_ = source.size;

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
  may_approximate_ = may_approximate_ && shrink_ && !shrink_->settings.linear;
}

int Route::allowed_reduction() const {
  if (!may_approximate_) {
    return 1;
  }
  double ratio = shrink_ratio(*shrink_);
  for (const Operation& operation : shrink_->rest.operations()) {
    ratio /= error_gain(operation);
  }
  int reduction = 8;
  while (reduction > 1 && ratio < reduction * filter_headroom(reduction, detail_)) {
    reduction /= 2;
  }
  return reduction;
}

Pipeline Route::pipeline(int reduction) const {
  const double scale = 1.0 / reduction;
  return Pipeline(before_)
      .then(shrink_ ? shrink_and_turn(shrink_->window, shrink_->size, scale, scale)
                    : turning(orientation_))
      .then(after_);
}

bool Route::suits_planes() const {
  return may_approximate_ && before_.operations().empty() && after_.operations().empty();
}

Pipeline Route::plane_pipeline(double scale_x, double scale_y, bool halved) const {
  Window window = shrink_->window;
  Size size = shrink_->size;
  if (halved) {
    // On an odd side the last chroma sample covers one pixel past the image.
    const Size half{(size.width + 1) / 2, (size.height + 1) / 2};
    window.width *= 2.0 * half.width / size.width;
    window.height *= 2.0 * half.height / size.height;
    size = half;
  }
  return shrink_and_turn(window, size, scale_x, scale_y);
}

// Shrinking comes first, so that only the small image is turned.
Pipeline Route::shrink_and_turn(Window window, Size size, double scale_x, double scale_y) const {
  const Window stored = stored_window(window, upright_size_, orientation_);
  return under(shrink_->settings)
      .resample(
          {stored.x * scale_x, stored.y * scale_y, stored.width * scale_x, stored.height * scale_y},
          orientation_ >= 5 ? Size{size.height, size.width} : size)
      .then(turning(orientation_));
}

} // namespace texel::batch
