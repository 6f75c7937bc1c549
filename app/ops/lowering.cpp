#include "ops/lowering.hpp"

#include "ops/catalogue.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel {

void check_shape(Shape shape) {
  const auto [width, height] = shape.size;
  if (std::min(width, height) < 1 || std::max(width, height) > largest_side) {
    throw Error(fmt::format("the image is {}, but each side must be 1 to {} pixels",
                            to_string(shape.size), largest_side));
  }
  if (shape.format.channels < 1 || shape.format.channels > 4) {
    throw Error(
        fmt::format("the image has {} channels, but must have 1 to 4", shape.format.channels));
  }
}

void check_view(View view, std::string_view role) {
  check_shape(view.shape);
  if (view.data == nullptr) {
    throw Error(fmt::format("the {} has no pixels", role));
  }
  if (view.shape.size.height > 1 &&
      static_cast<std::size_t>(std::abs(view.stride)) < view.shape.row_bytes()) {
    throw Error(fmt::format("the {}'s stride is {} bytes, but a row takes {}", role, view.stride,
                            view.shape.row_bytes()));
  }
}

Steps lower(const Operation& operation, Shape source) {
  const Lowering in{std::string(entry_of(operation.action).name), operation.settings, source};
  return std::visit([&in](const auto& action) { return lower(action, in); }, operation.action);
}

Steps lower(const Pipeline& pipeline, Shape source) {
  check_shape(source);
  Steps steps;
  for (const Operation& operation : Operation::all_of(pipeline)) {
    steps.append_range(lower(operation, steps.empty() ? source : steps.back().result) |
                       std::views::as_rvalue);
  }
  return steps;
}

std::vector<SingleStep> single_steps(const Pipeline& pipeline, Shape source) {
  std::vector<SingleStep> singles;
  for (const Operation& operation : Operation::all_of(pipeline)) {
    const Steps steps = lower(operation, source);
    if (steps.size() > 1) {
      return {};
    }
    source = singles
                 .emplace_back(operation.action,
                               steps.empty() ? Step{{}, {}, source, source} : steps.front())
                 .step.result;
  }
  return singles;
}

Shape largest_result(const Pipeline& pipeline, Shape source) {
  const Steps steps = lower(pipeline, source);
  return steps.empty() ? source : steps.back().result;
}

std::int64_t most_pixels(const Pipeline& pipeline, Shape source) {
  std::int64_t most = source.size.pixels();
  for (const Step& step : lower(pipeline, source)) {
    most = std::max(
        {most, step.result.size.pixels(), step.layer ? step.layer->place.size().pixels() : 0});
  }
  return most;
}

std::optional<Trimming> first_trim(const Pipeline& pipeline) {
  if (!pipeline.needs_pixels()) {
    return std::nullopt;
  }
  Trimming cut;
  bool is_past = false;
  for (const Pipeline& single : pipeline.one_by_one()) {
    if (!is_past && single.needs_pixels()) {
      cut.tolerance = Operation::all_of(single).front().get_if<op::Trim>()->tolerance;
      is_past = true;
    } else {
      (is_past ? cut.after : cut.before).then(single);
    }
  }
  return cut;
}

std::optional<LeadingScale> leading_scale(const Pipeline& pipeline, Size source) {
  if (pipeline.empty()) {
    return std::nullopt;
  }
  const Operation first = Operation::all_of(pipeline).front();
  const Steps steps = lower(first, {source, {}});
  // Padding an image that already fits scales nothing, so --pad can stay in the rest. So can a
  // --cover that looks for detail.
  bool keeps = first.get_if<op::Pad>() != nullptr ||
               (first.get_if<op::Cover>() != nullptr && steps.size() > 1);
  if (steps.empty() || !steps.front().is<family::Resample>() || (steps.size() > 1 && !keeps)) {
    return std::nullopt;
  }
  const auto rest = [&keeps](const Action& action) {
    return std::exchange(keeps, true) ? std::optional(action) : std::nullopt;
  };
  return LeadingScale{steps.front().as<family::Resample>().window, steps.front().result.size,
                      first.settings, Operation::changed(pipeline, rest)};
}

} // namespace texel
