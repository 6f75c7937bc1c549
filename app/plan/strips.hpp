#pragma once

#include "plan/launches.hpp"

// The strip schedule: a work-item for each core, with memory of its own.

namespace texel::strips {

constexpr int span = 16; ///< Pixels in a vector.
constexpr std::size_t vector_bytes = span * sizeof(float);
constexpr int pixels_ahead = 64; ///< How far a walk along 16 rows prefetches.

/// Whether the pass can take RGB samples in the order they are stored.
bool is_flat(const Dispatch& dispatch);
/// Everything up to the schedule's own files.
ProgramText begin_program(const Dispatch& dispatch);
/// Of 16 source pixels.
std::size_t span_bytes(const Dispatch& dispatch);
/// Even tiles of about `widest` at most, low enough that each core draws several and, where the
/// image allows, at least `lowest` rows high. Their sides are multiples of a span.
Size even_tiles(const Dispatch& dispatch, int widest, int lowest);

/// Whether the step is a box whose sums are whole numbers that a float holds.
bool sums_exactly(const Step& step);

bool only_halves(const Dispatch& dispatch, const family::Resample& resample);
void add_halving(const Dispatch& dispatch);
void add_resample(const Dispatch& dispatch, const family::Resample& resample);
void add_symmetric(const Dispatch& dispatch, int radius);
void add_stencil(const Dispatch& dispatch, Size radius);
void add_counted_median(const Dispatch& dispatch, int radius);
void add_ranked_median(const Dispatch& dispatch, int radius);
void add_slide(const Dispatch& dispatch, int radius);

} // namespace texel::strips
