#pragma once

// The experiments, and what they all draw on. Pages quote their functions by name, with the comment
// above each, so those are written for a student to read.

#include "learn/lab.hpp"
#include "learn/pixels.hpp"
#include "learn/race.hpp"
#include "report/charts.hpp"
#include "report/pictures.hpp"
#include "report/table.hpp"

#include <fmt/format.h>

namespace texel::learn {

using report::gallery;
using report::Html;
using report::picture;
using report::Table;
using report::three_digits;

void image_vs_buffer(const Lab& lab, Results& results);
void samplers(const Lab& lab, Results& results);
void float4_pixels(const Lab& lab, Results& results);
void offsets(const Lab& lab, Results& results);
void scale_and_zoom(const Lab& lab, Results& results);
void work_groups(const Lab& lab, Results& results);
void events(const Lab& lab, Results& results);
void reduce_and_scan(const Lab& lab, Results& results);

} // namespace texel::learn
