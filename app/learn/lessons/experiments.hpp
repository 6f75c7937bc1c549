#pragma once

// The experiments, and what they all draw on. Pages quote their functions by name, with the comment
// above each, so those are written for a student to read.

#include "learn/lab.hpp"
#include "learn/mismatch.hpp"
#include "learn/pixels.hpp"
#include "learn/race.hpp"
#include "learn/sampler_formulas.hpp"
#include "report/charts.hpp"
#include "report/pictures.hpp"
#include "report/table.hpp"

#include <fmt/format.h>

namespace texel::learn {

using report::gallery;
using report::Html;
using report::Table;
using report::three_digits;

/// Enlarged by a whole factor to about `width` screen pixels, so that a class can see it.
inline Html picture(View pixels, std::string_view caption, int width = 480) {
  const int own = pixels.shape.size.width;
  return report::picture(pixels, caption, std::max(1, (width + own / 4) / own));
}

Lesson image_vs_buffer_lesson();
Lesson samplers_lesson();
Lesson float4_lesson();
Lesson offsets_lesson();
Lesson scale_and_zoom_lesson();
Lesson work_groups_lesson();
Lesson events_lesson();
Lesson reduce_and_scan_lesson();

} // namespace texel::learn
