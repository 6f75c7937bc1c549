#include "compute/sections.hpp"

#include <algorithm>

namespace texel {
namespace {

bool wraps_round(Rect area, Size image) {
  return area.x < 0 || area.y < 0 || area.right() > image.width || area.bottom() > image.height;
}

/// Copies a rectangle that wraps round the sides of the image.
Image unwrapped(Held source, Size image, Rect area) {
  Image copy({area.size(), source.pixels.shape.format});
  for (int y = 0, rows = 0; y < area.height; y += rows) {
    const int from_y = (area.y + y + image.height) % image.height;
    rows = std::min(area.height - y, image.height - from_y);
    for (int x = 0, columns = 0; x < area.width; x += columns) {
      const int from_x = (area.x + x + image.width) % image.width;
      columns = std::min(area.width - x, image.width - from_x);
      copy_pixels(source.pixels.region({from_x - source.x, from_y - source.y, columns, rows}),
                  copy.view().region({x, y, columns, rows}));
    }
  }
  return copy;
}

} // namespace

void divide_until(Rect area, const std::function<bool(Rect)>& attempt) {
  if (attempt(area)) {
    return;
  }
  if (area.size().pixels() == 1) {
    throw UnsupportedError("one pixel of the result needs more of the source than the device can "
                           "hold in this layout; --layout buffer holds the most");
  }
  Rect first = area;
  Rect second = area;
  if (area.width > area.height) {
    first.width /= 2;
    second = {first.right(), area.y, area.width - first.width, area.height};
  } else {
    first.height /= 2;
    second = {area.x, first.bottom(), area.width, area.height - first.height};
  }
  divide_until(first, attempt);
  divide_until(second, attempt);
}

std::optional<Loaded> Call::load(const std::function<Submission(const Constraints&)>& plan,
                                 bool source_on_device) const {
  const auto with = [&](const Tuning* tuned) {
    return runner.load(
        [&](const Device& limits) {
          return plan({limits, options.variant, source_on_device, false, tuned});
        },
        options.profile);
  };
  return with(&tuning).or_else([&] { return tuning.empty() ? std::nullopt : with(nullptr); });
}

const cl::Buffer& SectionRunner::measure(View source) {
  divide_until(whole_of(source.shape.size), [&](Rect piece) {
    const Rect area = measured_area(pass_, piece);
    const auto loaded = call_.load(std::bind_front(plan_measuring, std::cref(pass_), area));
    if (loaded && measurements_() == nullptr) {
      measurements_ = call_.runner.cleared_buffer(loaded->submission.measurements_bytes);
    }
    return loaded &&
           call_.runner.run(*loaded,
                            {{source.region(area)}, {}, call_.options.profile, &measurements_});
  });
  return measurements_;
}

void SectionRunner::run(Held source, Rect area, MutableView result) {
  if (pass_.measure() != Measure::nothing && measurements_() == nullptr) {
    measure(source.pixels);
  }
  divide_until(area, [&](Rect piece) {
    const Section section = section_for(pass_, piece);
    const auto loaded = call_.load(std::bind_front(plan_section, std::cref(pass_), section));
    if (!loaded) {
      return false;
    }
    const Rect from = section.source;
    const bool wraps = wraps_round(from, pass_.source().size);
    const Image copy = wraps ? unwrapped(source, pass_.source().size, from) : Image();
    RunData data{{wraps ? copy.view()
                        : source.pixels.region(
                              {from.x - source.x, from.y - source.y, from.width, from.height})},
                 result.region({piece.x - area.x, piece.y - area.y, piece.width, piece.height}),
                 call_.options.profile,
                 &measurements_};
    Image layer;
    if (pass_.step.layer) {
      data.inputs.emplace_back(layer_for(call_, pass_, piece, layer));
    }
    return call_.runner.run(*loaded, data);
  });
}

Image run_in_sections(const Call& call, std::span<const Pass> passes, View source, Rect area,
                      std::optional<MutableView> result) {
  const Pass& last = passes.back();
  Image before;
  Held held{source};
  if (passes.size() > 1) {
    Rect needed = last.step.source_area(area);
    if (last.measure() != Measure::nothing || wraps_round(needed, last.source().size)) {
      needed = whole_of(last.source().size);
    }
    before = run_in_sections(call, passes.first(passes.size() - 1), source, needed);
    held = {before.view(), needed.x, needed.y};
  } else if (result && overlap(source, *result)) {
    before = Image::copy_of(source);
    held = {before.view()};
  }
  Image made = result ? Image() : call.runner.allocate({area.size(), last.result.format});
  SectionRunner(call, last).run(held, area, result.value_or(made.view()));
  return made;
}

View layer_for(const Call& call, const Pass& pass, Rect area, Image& made) {
  const View image = pass.step.layer->image->view();
  if (pass.layer_passes.empty()) {
    return image.region(pass.step.layer_area(area));
  }
  made = run_in_sections(call, pass.layer_passes, image, pass.step.layer_area(area));
  return made.view();
}

} // namespace texel
