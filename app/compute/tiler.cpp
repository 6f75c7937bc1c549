#include "compute/tiler.hpp"

#include <algorithm>

namespace texel {
namespace {

/// Copies a rectangle that wraps round the sides of the image.
Image unwrapped(Band source, Size image, Rect area) {
  Image copy({area.size(), source.rows.shape.format});
  for (int y = 0, rows = 0; y < area.height; y += rows) {
    const int from_y = (area.y + y + image.height) % image.height;
    rows = std::min(area.height - y, image.height - from_y);
    for (int x = 0, columns = 0; x < area.width; x += columns) {
      const int from_x = (area.x + x + image.width) % image.width;
      columns = std::min(area.width - x, image.width - from_x);
      copy_pixels(source.rows.region({from_x, from_y - source.first, columns, rows}),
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

Tiler::Tiler(Runner& runner, const Pass& pass, const RunOptions& options)
    : runner_(runner), pass_(pass), options_(options) {}

const cl::Buffer& Tiler::measure(View source) {
  divide_until(whole_of(source.shape.size), [&](Rect area) {
    const auto loaded = runner_.load(
        [&](const Device& limits) {
          return plan_measuring(pass_, area.size(), {limits, options_.variant});
        },
        options_.profile);
    if (!loaded) {
      return false;
    }
    if (findings_() == nullptr) {
      findings_ = runner_.cleared_buffer(loaded->job.findings_bytes);
    }
    return runner_.run(
        *loaded,
        {.inputs = {source.region(area)}, .profile = options_.profile, .findings = &findings_});
  });
  return findings_;
}

void Tiler::run(Band source, Rect area, MutableView result) {
  if (pass_.measure() != Measure::nothing && findings_() == nullptr) {
    measure(source.rows);
  }
  divide_until(area, [&](Rect tile) {
    const Part part = part_for(pass_, tile);
    const auto loaded = runner_.load(
        [&](const Device& limits) { return plan_part(pass_, part, {limits, options_.variant}); },
        options_.profile);
    if (!loaded) {
      return false;
    }
    const Size image = pass_.source.size;
    Rect from = part.source;
    const bool wraps =
        from.x < 0 || from.y < 0 || from.right() > image.width || from.bottom() > image.height;
    const Image copy = wraps ? unwrapped(source, image, from) : Image();
    from.y -= source.first;
    return runner_.run(*loaded, {.inputs = {wraps ? copy.view() : source.rows.region(from)},
                                 .output = result.region(
                                     {tile.x - area.x, tile.y - area.y, tile.width, tile.height}),
                                 .profile = options_.profile,
                                 .findings = &findings_});
  });
}

} // namespace texel
