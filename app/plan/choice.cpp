#include "plan/choice.hpp"

#include "core/text.hpp"
#include "plan/tiles.hpp"

#include <texel/error.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace texel {
namespace {

Size within_limits(Size group, const Device& device) {
  const Size sides = device.largest_work_group_sides;
  while (group.height > 1 && (group.height > sides.height ||
                              group.pixels() > std::int64_t(device.largest_work_group))) {
    group.height /= 2;
  }
  while (group.width > std::min<std::int64_t>(sides.width, device.largest_work_group)) {
    group.width /= 2;
  }
  return group;
}

Variant with_schedule(const Pass& pass, Variant variant, Schedule schedule, const Device& device) {
  variant.schedule = schedule;
  if (schedule == Schedule::strip && variant.work_group == Size{}) {
    variant.work_group = {1, 1};
  } else if (variant.work_group == Size{}) {
    variant.work_group = schedule == Schedule::tile
                             ? within_limits(tiles::usual_work_group(pass), device)
                             : plain_work_group(device);
  }
  return variant;
}

/// Empty if the variant can run.
std::string obstacle(const Pass& pass, const Variant& variant, const Device& device) {
  const Size group = variant.work_group;
  if (std::string reason = contradiction_in(variant); !reason.empty()) {
    return reason;
  }
  if (variant.schedule == Schedule::strip) {
    if (!runs_strips(device)) {
      return "the strip schedule is for CPUs under PoCL or Intel's runtime";
    }
    if (pass.step.users_kernel() != nullptr) {
      return "a user's kernel takes one pixel, and the strip schedule holds 16";
    }
    return group == Size{1, 1} ? "" : "the strip schedule's work-groups have one item";
  }
  if (group.width < 1 || group.height < 1 || within_limits(group, device) != group) {
    return fmt::format("its work-groups have 1 to {} items on this device, within {}",
                       device.largest_work_group, to_string(device.largest_work_group_sides));
  }
  if (variant.schedule == Schedule::tile) {
    if (const op::Kernel* users = pass.step.users_kernel(); users != nullptr && !users->radius) {
      return "the tile schedule needs the kernel's file to #define RADIUS";
    }
    const std::size_t needed = tiles::least_local_bytes(pass, group);
    if (needed > device.local_memory_bytes) {
      return fmt::format("a tile needs {} KiB of local memory, and the device has {}",
                         (needed + 1023) / 1024, device.local_memory_bytes / 1024);
    }
  }
  return "";
}

/// Best first. A user's kernel stays plain unless it reads each source pixel many times.
std::vector<Schedule> schedules_to_try(const Pass& pass, const Variant& variant,
                                       const Device& device) {
  const Step& step = pass.step;
  if (prefers_strips(device)) {
    return {Schedule::strip, Schedule::pixel};
  }
  const op::Kernel* users = step.users_kernel();
  const bool stays_plain =
      sampler_interpolates(step, variant) || (users != nullptr && users->radius <= 1);
  return stays_plain ? std::vector{Schedule::pixel} : std::vector{Schedule::tile, Schedule::pixel};
}

/// The variant measured fastest, if it is exact, has every part that was named, and can run.
std::optional<Variant> tuned_variant(const Pass& pass, const Constraints& request) {
  const Variant& asked = request.variant;
  if (request.tuning == nullptr || asked.sampling == Sampling::sampler ||
      asked.schedule != Schedule::automatic || asked.work_group != Size{}) {
    return std::nullopt;
  }
  const auto found = request.tuning->find(tuning_key(pass));
  if (found == request.tuning->end()) {
    return std::nullopt;
  }
  const Variant& tuned = found->second;
  const bool suits = (asked.layout == Layout::automatic || asked.layout == tuned.layout) &&
                     (request.device.has_images || !is_image(tuned.layout)) &&
                     is_exact(tuned, pass) && obstacle(pass, tuned, request.device).empty();
  return suits ? std::optional(tuned) : std::nullopt;
}

} // namespace

bool runs_strips(const Device& device) {
  constexpr std::array platforms = {"Portable Computing Language", "Intel(R) OpenCL", "Oclgrind"};
  return device.is_cpu && std::ranges::count(platforms, device.platform) > 0;
}

Size plain_work_group(const Device& device) { return within_limits({32, 8}, device); }

Layout choose_layout(const Variant& asked, const Device& device) {
  if (const std::string reason = contradiction_in(asked); !reason.empty()) {
    throw UnsupportedError(reason);
  }
  Layout layout = asked.layout;
  if (layout == Layout::automatic) {
    layout = asked.sampling == Sampling::sampler ? Layout::image : Layout::buffer;
  }
  if (is_image(layout) && !device.has_images) {
    throw UnsupportedError(
        fmt::format("{} has no image objects; use --layout buffer", device.name));
  }
  return layout;
}

Variant choose_variant(const Pass& pass, const Variant& asked, const Device& device) {
  Variant variant = asked;
  variant.layout = choose_layout(asked, device);
  variant.sampling = asked.sampling == Sampling::automatic ? Sampling::manual : asked.sampling;
  std::string reason;
  for (const Schedule schedule : asked.schedule == Schedule::automatic
                                     ? schedules_to_try(pass, variant, device)
                                     : std::vector{asked.schedule}) {
    const Variant candidate = with_schedule(pass, variant, schedule, device);
    reason = obstacle(pass, candidate, device);
    if (reason.empty()) {
      return candidate;
    }
  }
  throw UnsupportedError(
      fmt::format("{} cannot run as {}: {}", pass.label(), to_string(variant), reason));
}

Variant with_tuned_layout(std::span<const Pass> passes, const Constraints& request) {
  Constraints narrowed = request;
  for (const Pass& pass : passes) {
    const std::optional<Variant> tuned = tuned_variant(pass, narrowed);
    if (!tuned) {
      return request.variant;
    }
    narrowed.variant.layout = tuned->layout;
  }
  return narrowed.variant;
}

Variant choose_variant(const Pass& pass, const Constraints& request) {
  Constraints placed = request;
  placed.variant.layout = choose_layout(request.variant, request.device);
  return choose_variant(pass, tuned_variant(pass, placed).value_or(request.variant),
                        request.device);
}

// Hardware interpolates between a pixel and the next, and no further.
bool sampler_interpolates(const Step& step, const Variant& variant) {
  if (variant.sampling != Sampling::sampler) {
    return false;
  }
  if (const auto* lookup = step.get_if<family::Lookup>()) {
    return lookup->colour_table() != nullptr && lookup->colour_table()->cube.side > 0;
  }
  if (variant.schedule == Schedule::tile) {
    return false;
  }
  if (const op::Kernel* users = step.users_kernel()) {
    return replaced(users->source, " ", "").contains("sample(");
  }
  if (const auto* warp = step.get_if<family::Warp>()) {
    return warp->filter == Filter::bilinear && warp->axes()[0].taps == 2 &&
           warp->axes()[1].taps == 2;
  }
  const auto* resample = step.get_if<family::Resample>();
  return resample != nullptr && resample->filter == Filter::bilinear &&
         resample->window.width <= step.result.size.width &&
         resample->window.height <= step.result.size.height;
}

} // namespace texel
