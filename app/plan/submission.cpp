#include "plan/submission.hpp"

#include "plan/launches.hpp"

#include <algorithm>

namespace texel {
namespace {

/// What a transfer can carry the host's pixels to or from: the layout itself if its bytes are the
/// host's, or else a packed buffer.
Storage transferred(Layout layout, Format format) {
  const Storage own = storage_of(layout, format);
  const Storage packed = storage_of(Layout::buffer, format);
  const bool same_bytes = own.kind != Storage::Kind::planar && own.sample == packed.sample &&
                          own.channels == packed.channels;
  return same_bytes ? own : packed;
}

/// Carries an image through a submission, from surface to surface.
class Chain {
public:
  Chain(const Constraints& request, Shape source, std::span<const Pass> passes = {})
      : request_(request), shape_(source) {
    request_.variant = with_tuned_layout(passes, request);
    layout_ = choose_layout(request_.variant, request.device);
    current_ = add_input(source, request.source_on_device);
  }

  /// Gives the surface that holds it in the chain's layout.
  SurfaceId add_input(Shape shape, bool is_on_device = false) {
    const Storage own = storage_of(layout_, shape.format);
    const SurfaceId given =
        made_.add_surface({is_on_device ? own : transferred(layout_, shape.format), shape.size});
    made_.inputs.push_back(given);
    return converted(given, shape, own, "to");
  }

  Dispatch dispatch(const Pass& pass, Section section, SurfaceId target = {}) {
    return {made_,    pass,  section, request_.device, choose_variant(pass, request_),
            current_, target};
  }

  void apply(const Pass& pass, Section section, bool is_last) {
    shape_ = {section.result.size(), pass.result.format};
    Dispatch work =
        dispatch(pass, section, next({storage_of(layout_, shape_.format), shape_.size}, is_last));
    if (pass.step.layer) {
      work.other =
          add_input({pass.step.layer_area(section.result).size(), pass.step.layer->format});
    }
    add_launches(work);
    if (current_.index > 0) {
      spent_.push_back(current_);
    }
    current_ = work.target;
  }

  Submission without_output() && { return std::move(made_); }

  Submission with_output() && {
    made_.output = request_.result_on_device
                       ? current_
                       : converted(current_, shape_, transferred(layout_, shape_.format), "from");
    return std::move(made_);
  }

private:
  static void add_launches(const Dispatch& work) {
    const Schedule schedule = work.variant.schedule;
    (schedule == Schedule::strip  ? add_strip_launch
     : schedule == Schedule::tile ? add_tile_launches
                                  : add_grid_launches)(work);
  }

  /// The inputs and the output may be the caller's own memory, so they hold nothing else.
  SurfaceId next(const Surface& surface, bool may_be_output) {
    const auto found =
        std::ranges::find_if(spent_, [&](SurfaceId id) { return made_[id] == surface; });
    if (may_be_output || found == spent_.end()) {
      return made_.add_surface(surface);
    }
    const SurfaceId reused = *found;
    spent_.erase(found);
    return reused;
  }

  SurfaceId converted(SurfaceId from, Shape shape, Storage storage, std::string_view direction) {
    if (made_[from].storage == storage) {
      return from;
    }
    const Pass pass = copying_pass(shape);
    const bool has_image =
        storage.kind == Storage::Kind::image || made_[from].storage.kind == Storage::Kind::image;
    const SurfaceId target = made_.add_surface({storage, shape.size});
    const Variant variant =
        choose_variant(pass, {.layout = has_image ? Layout::image : layout_}, request_.device);
    add_launches({made_, pass, whole_section(pass), request_.device, variant, from, target});
    made_.launches.back().variant.layout = layout_;
    made_.launches.back().stage = Stage::convert;
    made_.launches.back().label = fmt::format("{} {}", direction, name_of(layout_));
    return target;
  }

  Constraints request_;
  Layout layout_{};
  Submission made_;
  Shape shape_;
  SurfaceId current_;
  std::vector<SurfaceId> spent_;
};

} // namespace

Submission plan_chain(std::span<const Pass> passes, Shape source, const Constraints& request) {
  Chain chain(request, source, passes);
  for (const Pass& pass : passes) {
    add_measuring(chain.dispatch(pass, whole_section(pass)), pass.measure(), false);
    chain.apply(pass, whole_section(pass), &pass == &passes.back());
  }
  return std::move(chain).with_output();
}

Submission plan_section(const Pass& pass, Section section, const Constraints& request) {
  Chain chain(request, {section.source.size(), pass.source().format}, {&pass, 1});
  chain.apply(pass, section, true);
  return std::move(chain).with_output();
}

Submission plan_measuring(const Pass& pass, Rect piece, const Constraints& request) {
  Chain chain(request, {piece.size(), pass.source().format});
  const bool for_statistics = pass.measure() == Measure::nothing;
  add_measuring(chain.dispatch(pass, {piece, piece}),
                for_statistics ? Measure::range : pass.measure(), for_statistics);
  return std::move(chain).without_output();
}

Submission plan_bounds(Shape source, double tolerance, const Constraints& request) {
  Chain chain(request, source);
  const Pass pass = copying_pass(source);
  Dispatch work = chain.dispatch(pass, whole_section(pass));
  work.other = chain.add_input({{1, 1}, source.format});
  add_bounds(work, tolerance);
  return std::move(chain).without_output();
}

Submission plan_difference(Shape shape, bool draws_map, const Device& device) {
  const Surface compared{storage_of(Layout::buffer, shape.format), shape.size};
  Pass pass = copying_pass(shape);
  pass.step.label = "difference";
  pass.result.format = draws_map ? Format{1, Depth::u8} : Format{3, Depth::f32};
  Submission made{{compared, compared}, {{0}, {1}}};
  const SurfaceId errors =
      made.add_surface({storage_of(Layout::buffer, pass.result.format), shape.size});

  ProgramText program(pass, Lanes::pixel);
  program.reads({compared.storage}).reads({compared.storage}, "other");
  program.writes({made[errors].storage, true})
      .flag("DRAWS_MAP", draws_map)
      .add("measure/difference.cl");
  const Variant variant = choose_variant(pass, {.schedule = Schedule::pixel}, device);
  append(begin_launch({made, pass, whole_section(pass), device, variant, {0}, errors}, program),
         {{"other", SurfaceId{1}}});

  if (draws_map) {
    made.output = errors;
  } else {
    const Pass reading = copying_pass(pass.result);
    add_measuring({made, reading, whole_section(reading), device,
                   choose_variant(reading, {}, device), errors},
                  Measure::range, true);
  }
  return made;
}

std::vector<Rect> slices_of(const Launch& launch) {
  const Size range = launch.range;
  const Size slice = launch.slice == Size{} ? range : launch.slice;
  std::vector<Rect> slices;
  for (int y = 0; y < range.height; y += slice.height) {
    for (int x = 0; x < range.width; x += slice.width) {
      slices.push_back(
          {x, y, std::min(slice.width, range.width - x), std::min(slice.height, range.height - y)});
    }
  }
  return slices;
}

bool fits(const Submission& submission, const Device& device) {
  std::size_t total = 0;
  for (const Surface& surface : submission.surfaces) {
    total += surface.allocated_bytes();
    const bool too_long = surface.storage.kind == Storage::Kind::image &&
                          (surface.size.width > device.largest_image.width ||
                           surface.size.height > device.largest_image.height);
    if (too_long || surface.allocated_bytes() > device.largest_allocation_bytes) {
      return false;
    }
  }
  // The rest is for other threads' submissions and the driver.
  return total <= device.global_memory_bytes / 2;
}

} // namespace texel
