#pragma once

#include "plan/launches.hpp"

#include <cmath>
#include <utility>

// The strip schedule: a work-item for each core, with memory of its own.

namespace texel::strips {

constexpr int span = 16; ///< Pixels in a vector.
constexpr std::size_t vector_bytes = span * sizeof(float);
constexpr int pixels_ahead = 64; ///< How far a walk along 16 rows prefetches.

/// Whether the pass can take RGB samples in the order they are stored.
bool is_flat(const Dispatch& dispatch);
/// Whether it takes 8-bit grey or RGB to the same, and works on the levels as they are stored.
bool keeps_plain_bytes(const Dispatch& dispatch);
/// Everything up to the schedule's own files.
ProgramText begin_program(const Dispatch& dispatch);
/// Of 16 source pixels.
std::size_t span_bytes(const Dispatch& dispatch);
/// Even tiles of about `widest` at most, low enough that each core draws several and, where the
/// image allows, at least `lowest` rows high. Their sides are multiples of a span.
Size even_tiles(const Dispatch& dispatch, int widest, int lowest);

/// Whether the step is a box whose sums are whole numbers that a float holds.
bool sums_exactly(const Step& step);

/// Makes whole numbers of a pixel's weights, one after another. It rounds their running sum, so
/// that the total is exact and a flat area keeps its level.
struct WholeWeigher {
  double scale = 1;
  double sum = 0;

  int operator()(double weight) {
    const double before = std::exchange(sum, sum + weight * scale);
    return static_cast<int>(std::rint(sum) - std::rint(before));
  }
};

bool only_halves(const Dispatch& dispatch, const family::Resample& resample);
void add_halving(const Dispatch& dispatch);
bool resamples_whole(const Dispatch& dispatch, const family::Resample& resample);
void add_whole_resample(const Dispatch& dispatch);
void add_resample(const Dispatch& dispatch, const family::Resample& resample);
bool blurs_whole(const Dispatch& dispatch, const family::Symmetric& filter);
void add_whole_symmetric(const Dispatch& dispatch, const family::Symmetric& filter);
void add_symmetric(const Dispatch& dispatch, int radius);
void add_stencil(const Dispatch& dispatch, Size radius);
void add_counted_median(const Dispatch& dispatch, int radius);
void add_ranked_median(const Dispatch& dispatch, int radius);
void add_slide(const Dispatch& dispatch, int radius);

} // namespace texel::strips
