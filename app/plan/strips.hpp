#pragma once

#include "plan/launches.hpp"

// The strip schedule: a work-item for each core, with memory of its own. Each function here sizes
// that memory as the head of its kernel file describes it.

namespace texel::strips {

constexpr int span = 16; ///< Pixels in a vector.
constexpr std::size_t vector_bytes = span * sizeof(float);
constexpr int pixels_ahead = 64; ///< How far a walk along 16 rows prefetches.

/// Whether the pass can take RGB samples in the order they are stored.
bool is_flat(const Job& job, const PassPlacement& placement);
/// Everything up to the schedule's own files.
ProgramText begin_program(const Job& job, const PassPlacement& placement);
/// Of 16 source pixels.
std::size_t span_bytes(const Job& job, const PassPlacement& placement);
/// Even tiles of about `widest` at most, low enough that each core draws several and, where the
/// image allows, at least `lowest` rows high. Their sides are multiples of a span.
Size even_tiles(const PassPlacement& placement, int widest, int lowest);

/// Whether the step is a box whose sums are whole numbers that a float holds.
bool sums_exactly(const Step& step);

void add_resample(Job& job, const PassPlacement& placement);
void add_symmetric(Job& job, const PassPlacement& placement);
void add_window(Job& job, const PassPlacement& placement);
void add_counted_median(Job& job, const PassPlacement& placement);
void add_ranked_median(Job& job, const PassPlacement& placement);
void add_slide(Job& job, const PassPlacement& placement);

} // namespace texel::strips
