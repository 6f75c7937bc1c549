#include "plan/job.hpp"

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

/// Carries an image through a job, from surface to surface.
class Chain {
public:
  Chain(const JobRequest& request, Shape source)
      : request_(request), layout_(choose_layout(request.variant, request.device)), shape_(source) {
    const Storage own = storage_of(layout_, source.format);
    current_ = job_.add_surface(
        {request.source_on_device ? own : transferred(layout_, source.format), source.size});
    convert(own, fmt::format("to {}", name_of(layout_)));
  }

  void measure(const Pass& pass, Measure measure, bool sums) {
    add_measuring(job_, place(pass, whole_part(pass), current_), measure, sums);
  }

  void apply(const Pass& pass, Part part, bool is_last) {
    shape_ = {part.result.size(), pass.result.format};
    const SurfaceId target = next({storage_of(layout_, shape_.format), shape_.size}, is_last);
    const PassPlacement placement = place(pass, part, target);
    add_launches(placement);
    advance(target);
  }

  Job without_output() && { return std::move(job_); }

  Job with_output() && {
    if (!request_.result_on_device) {
      convert(transferred(layout_, shape_.format), fmt::format("from {}", name_of(layout_)));
    }
    job_.output = current_;
    return std::move(job_);
  }

private:
  PassPlacement place(const Pass& pass, Part part, SurfaceId target) const {
    return {pass, part, request_.device, choose_variant(pass, request_), current_, target};
  }

  void add_launches(const PassPlacement& placement) {
    if (placement.variant.schedule == Schedule::strip) {
      add_strip_launch(job_, placement);
    } else if (placement.variant.schedule == Schedule::tile) {
      add_tile_launches(job_, placement);
    } else {
      add_grid_launches(job_, placement);
    }
  }

  /// The input and the output may be the caller's own memory, so they hold nothing else.
  SurfaceId next(const Surface& surface, bool may_be_output) {
    const auto found =
        std::ranges::find_if(spent_, [&](SurfaceId id) { return job_[id] == surface; });
    if (may_be_output || found == spent_.end()) {
      return job_.add_surface(surface);
    }
    const SurfaceId reused = *found;
    spent_.erase(found);
    return reused;
  }

  void advance(SurfaceId target) {
    if (current_.index > 0) {
      spent_.push_back(current_);
    }
    current_ = target;
  }

  void convert(Storage storage, const std::string& label) {
    if (job_[current_].storage == storage) {
      return;
    }
    const Pass pass = copying_pass(shape_);
    const bool has_image =
        storage.kind == Storage::Kind::image || job_[current_].storage.kind == Storage::Kind::image;
    const SurfaceId target = job_.add_surface({storage, shape_.size});
    const Variant variant =
        choose_variant(pass, {.layout = has_image ? Layout::image : layout_}, request_.device);
    add_launches({pass, whole_part(pass), request_.device, variant, current_, target});
    job_.launches.back().variant.layout = layout_;
    job_.launches.back().stage = Stage::convert;
    job_.launches.back().label = label;
    advance(target);
  }

  const JobRequest& request_;
  Layout layout_;
  Job job_;
  Shape shape_;
  SurfaceId current_;
  std::vector<SurfaceId> spent_;
};

} // namespace

Job plan_chain(std::span<const Pass> passes, Shape source, const JobRequest& request) {
  JobRequest tuned = request;
  tuned.variant = with_tuned_layout(passes, request);
  Chain chain(tuned, source);
  for (const Pass& pass : passes) {
    chain.measure(pass, pass.measure(), false);
    chain.apply(pass, whole_part(pass), &pass == &passes.back());
  }
  return std::move(chain).with_output();
}

Job plan_part(const Pass& pass, Part part, const JobRequest& request) {
  Chain chain(request, {part.source.size(), pass.source.format});
  chain.apply(pass, part, true);
  return std::move(chain).with_output();
}

Job plan_measuring(const Pass& pass, Size part, const JobRequest& request) {
  Chain chain(request, {part, pass.source.format});
  const bool for_statistics = pass.measure() == Measure::nothing;
  chain.measure(pass, for_statistics ? Measure::range : pass.measure(), for_statistics);
  return std::move(chain).without_output();
}

Job plan_difference(Shape shape, bool draws_map, const Device& device) {
  const Surface compared{storage_of(Layout::buffer, shape.format), shape.size};
  Pass pass = copying_pass(shape);
  pass.step.label = "difference";
  pass.result.format = draws_map ? Format{1, Depth::u8} : Format{3, Depth::f32};
  Job job{.surfaces = {compared, compared}};
  const SurfaceId errors =
      job.add_surface({storage_of(Layout::buffer, pass.result.format), shape.size});

  ProgramText program(pass, Lanes::pixel);
  program.reads({compared.storage}).also_reads({compared.storage});
  program.writes({job[errors].storage, true})
      .flag("DRAWS_MAP", draws_map)
      .add("measure/difference.cl");
  const Variant variant = choose_variant(pass, {.schedule = Schedule::pixel}, device);
  job.launches.push_back(
      begin_launch(job, {pass, whole_part(pass), device, variant, {0}, errors}, program));
  append(job.launches.back(), {SurfaceId{1}});

  if (draws_map) {
    job.output = errors;
  } else {
    const Pass reading = copying_pass(pass.result);
    add_measuring(
        job,
        {reading, whole_part(reading), device, choose_variant(reading, {}, device), errors, errors},
        Measure::range, true);
  }
  return job;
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

bool fits(const Job& job, const Device& device) {
  std::size_t total = 0;
  for (const Surface& surface : job.surfaces) {
    total += surface.allocated_bytes();
    const bool too_long = surface.storage.kind == Storage::Kind::image &&
                          (surface.size.width > device.largest_image.width ||
                           surface.size.height > device.largest_image.height);
    if (too_long || surface.allocated_bytes() > device.largest_allocation_bytes) {
      return false;
    }
  }
  // The rest is for other threads' jobs and the driver.
  return total <= device.global_memory_bytes / 2;
}

} // namespace texel
