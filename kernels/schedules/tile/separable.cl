// Both axes of a separable filter in one launch. A tile is four rows high. Its work-group first
// filters down, straight from the source into local memory, and then across.
//
// In either stage a work-item makes 4 by 4 pixels. It steps through all the source that four
// neighbouring results read, and each step has four weights, which are 0 for a result that does
// not read it. So each load serves up to four sums.
// Needs: FOLD_START, FOR_EACH_PIECE, RANKS, TILE_INDEX, TILE_KERNEL, USES_ORIGINAL, any_quad_of_*,
//   combined, plain_quads_in_*, quad_of_*, write_block, write_quad.
// Provides: filter_down, run.

// For each four results along an axis: in `spans` their first step and the number of steps.
// `strides` leads from those results, and from a step, to the weights.
#define AXIS(name)                                                                                 \
  __global const int2 *name##_spans, __global const float4 *name##_weights, int2 name##_strides

// TAPS is the length of a short filter that every pixel shares, or else 0. Its steps are
// unrolled, except that Intel's GPUs have too few registers to do that with four channels.
#if CHANNELS == 4 && ON_INTEL_GPU
#undef TAPS
#define TAPS 0
#endif
#define STEPS(span) (TAPS > 0 ? TAPS + 3 : (span).y)
#define STEP_UNROLL (TAPS > 0 ? TAPS + 3 : 2)

INLINE void start_sums(colour* sum) {
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    sum[k] = uniform_colour(FOLD_START);
  }
}

// `taps` is TAPS where the step is a constant, and else 0.
INLINE void fold_step(colour* sum, colour c, __global const float4* weights, int stride, int step,
                      int taps) {
  const float4 four = weights[step * stride];
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    // A weight of 0 hides a whole level from a sum, but not from a minimum, nor an infinity.
    if (taps > 0 ? step >= k && step < k + taps
                 : (SOURCE_IS_WHOLE && !RANKS) || LANE(four, k) != 0.0f) {
      sum[k] = !RANKS ? plus_scaled(sum[k], c, taps > 0 ? weights[step - k].x : LANE(four, k))
               : taps > 0 && step == k ? c
                                       : FOLD_COLOURS(sum[k], c);
    }
  }
}

// A column of the tile has a cell for each channel. The gaps spread columns that are four apart
// over the memory's banks.
#define CELLS_OF(column) (cells + ((column) + ((column) >> 3)) * CHANNELS)

INLINE void filter_down(colour* sum, SOURCE, int2 at, int steps, __global const float4* weights,
                        int stride, bool inside) {
  if (inside) {
#pragma unroll STEP_UNROLL
    for (int step = 0; step < steps; ++step) {
      fold_step(sum, quad_of_source(FROM_SOURCE, at + (int2)(0, step), true), weights, stride, step,
                TAPS);
    }
  } else {
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      fold_step(sum, any_quad_of_source(FROM_SOURCE, at + (int2)(0, step)), weights, stride, step,
                0);
    }
  }
}

// `tile_quads` is the width of a tile, and `shift` leads from the target to the source.
TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, AXIS(across), AXIS(down), int tile_quads, int2 shift,
                __local float4* cells) {
  const int first_quad = TILE_INDEX.x * tile_quads;
  const int quads = LESSER(tile_quads, (target_size.x + 3) / 4 - first_quad);
  const int2 last_span = across_spans[first_quad + quads - 1];
  const int left = across_spans[first_quad].x & ~3;
  const int2 rows = down_spans[TILE_INDEX.y];
  colour sum[4];

  FOR_EACH_PIECE(quad, (last_span.x + last_span.y - left + 3) / 4) {
    const int2 at = (int2)(left + 4 * quad, rows.x);
    start_sums(sum);
    filter_down(sum, FROM_SOURCE, at, STEPS(rows), down_weights + TILE_INDEX.y * down_strides.x,
                down_strides.y, plain_quads_in_source(FROM_SOURCE, at, (int2)(4, rows.y)));
    transpose(sum);
#pragma unroll
    for (int i = 0; i < 4 * CHANNELS; ++i) {
      CELLS_OF(4 * quad)[i] = channel_of(sum[i / CHANNELS], i % CHANNELS, CHANNELS);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_PIECE(piece, quads) {
    const int quad = first_quad + piece;
    const int2 columns = across_spans[quad];
    __global const float4* weights = across_weights + quad * across_strides.x;
    start_sums(sum);
#pragma unroll STEP_UNROLL
    for (int step = 0; step < STEPS(columns); ++step) {
      lanes channel[CHANNELS];
#pragma unroll
      for (int c = 0; c < CHANNELS; ++c) {
        channel[c] = CELLS_OF(columns.x - left + step)[c];
      }
      fold_step(sum, colour_of(channel, CHANNELS, WHITE), weights, across_strides.y, step, TAPS);
    }
    transpose(sum);
    const int2 at = 4 * (int2)(quad, TILE_INDEX.y);
#ifdef USES_ORIGINAL
#define WRITE_ROW(row)                                                                             \
  write_quad(TO_TARGET, at + (int2)(0, row),                                                       \
             combined(any_quad_of_source(FROM_SOURCE, at + shift + (int2)(0, row)), sum[row],      \
                      WITH_PARAMETERS),                                                            \
             WITH_PARAMETERS)
    FOUR_TIMES(WRITE_ROW);
#else
    write_block(TO_TARGET, at, sum, 4, WITH_PARAMETERS);
#endif
  }
}
