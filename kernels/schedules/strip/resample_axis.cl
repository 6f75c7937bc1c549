// Filters with weights from a table. Four neighbouring pixels share one stretch of `taps` source
// pixels, padded with zeros, so each source pixel is loaded once for the four.
// Needs: AHEAD, HAS_WHOLE_WEIGHTS, get_colour, lower_pairs, patch, patch_of_*, prefetch_*,
//   put_colour, span_of_*, upper_pairs.
// Provides: AXES, WITH_AXES, TAPS_PER_SUM, columns_for, filter_down, filter_across.

#define AXES                                                                                       \
  __global const int *first_x, __global const float *weights_x, __global const int *first_y,       \
      __global const float *weights_y, int2 taps, __global const int *whole_weights_y,             \
      __global const int2 *shared_taps, float whole_unit
#define WITH_AXES                                                                                  \
  first_x, weights_x, first_y, weights_y, taps, whole_weights_y, shared_taps, whole_unit

// Thousands of taps added one by one would drift by several 16-bit levels.
#define TAPS_PER_SUM 256

#define CHANNELS_AT_ONCE (FEW_REGISTERS ? 1 : CHANNELS)

// Each group of four rows reads a source row again, and so does each turn of the channels.
#define CONVERTS_ONCE (LINEAR || (WEIGHTED && FEW_REGISTERS))

INLINE void keep_sums(const colour* sum, int channel, bool adds, __global lanes* out) {
#pragma unroll
  for (int j = 0; j < 4; ++j) {
#pragma unroll
    for (int i = 0; i < CHANNELS_AT_ONCE; ++i) {
      __global lanes* to = out + j * CHANNELS + channel + i;
      const lanes value = channel_of(sum[j], channel + i, CHANNELS);
      *to = UNLIKELY(adds) ? *to + value : value;
    }
  }
}

// A macro, since `source_at` is an expression in the tap `k`.
#define FILTER_FOUR(source_at, weights, count, out)                                                \
  _Pragma("unroll") for (int channel = 0; channel < CHANNELS; channel += CHANNELS_AT_ONCE) {       \
    for (int start = 0; start < count; start += TAPS_PER_SUM) {                                    \
      const colour zero = uniform_colour(0.0f);                                                    \
      colour sum[4] = {zero, zero, zero, zero};                                                    \
      const int end = LESSER(start + TAPS_PER_SUM, count);                                         \
      _Pragma("nounroll") for (long k = start; k < end; ++k) {                                     \
        const colour value = source_at;                                                            \
        _Pragma("unroll") for (int j = 0; j < 4; ++j) {                                            \
          sum[j] = plus_scaled(sum[j], value, (weights)[4 * k + j]);                               \
        }                                                                                          \
      }                                                                                            \
      keep_sums(sum, channel, start > 0, out);                                                     \
    }                                                                                              \
  }

// The source columns that the 16 pixels from x on need: the first, and one past the last.
INLINE int2 columns_for(AXES, int x) { return (int2)(first_x[x / 4], first_x[x / 4 + 3] + taps.x); }

INLINE colour read_ahead(patch from, int row) {
  prefetch_source(from, AHEAD, row);
  return span_of_source(from, 0, row);
}

// With AVX2, 8-bit rows are weighed two at a time by 16-bit weights. Of four pixels, only
// the first two read taps before their `shared_taps`, and only the last two those after.
// `whole_unit` is what 1 is worth in those, or 0 if they would be too coarse.
#if defined(HAS_WHOLE_WEIGHTS) && FEW_REGISTERS && defined(DOT_PAIRS)
#define WEIGHS_PAIRS (whole_unit > 0.0f)

// Adds the taps from `first` to before `end` to the sums from `j` to before `end_j`.
INLINE void add_pairs(patch from, int c, __global const int* weights, long first, long end, int j,
                      int end_j, int8* lower, int8* upper) {
#pragma nounroll
  for (long k = first; k < end; k += 2) {
    if (c == 0) {
      prefetch_source(from, AHEAD, k);
      prefetch_source(from, AHEAD, k + 1);
    }
    __global const uchar* row = from.start + k * from.pitch + 16 * c;
    const short16 a = CONVERT(short, 16, LOAD(uchar, 16, row));
    const short16 b = CONVERT(short, 16, LOAD(uchar, 16, row + from.pitch));
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i >= j && i < end_j) {
        const int8 pair = weights[2 * k + i];
        lower[i] += DOT_PAIRS(lower_pairs(a, b), pair);
        upper[i] += DOT_PAIRS(upper_pairs(a, b), pair);
      }
    }
  }
}

INLINE void filter_pairs(patch from, __global const int* weights, int taps, int2 shared, float unit,
                         __global lanes* out) {
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    int8 lower[4] = {0, 0, 0, 0}, upper[4] = {0, 0, 0, 0};
    add_pairs(from, c, weights, 0, shared.x, 0, 2, lower, upper);
    add_pairs(from, c, weights, shared.x, shared.y, 0, 4, lower, upper);
    add_pairs(from, c, weights, shared.y, taps, 2, 4, lower, upper);
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      out[j * CHANNELS + c] =
          to_lanes(((int16)(lower[j].lo, upper[j].lo, lower[j].hi, upper[j].hi))) * unit;
    }
  }
}
#endif

INLINE void filter_down(SOURCE, AXES, int x, int y, int rows, __global uchar* spare,
                        __global lanes* work, __global lanes* out) {
  const int top = first_y[y / 4];
  const int count = first_y[(y + rows - 1) / 4] + taps.y - top;
  const patch from = patch_of_source(FROM_SOURCE, (int4)(x, top, 16, count), spare);
#pragma nounroll
  for (long row = 0; CONVERTS_ONCE && row < count; ++row) {
    put_colour(read_ahead(from, row), work + row * CHANNELS);
  }
#pragma nounroll
  for (int row = 0; row < rows; row += 4) {
    const int group = (y + row) / 4;
    patch below = from;
    below.start += (first_y[group] - top) * from.pitch;
#ifdef WEIGHS_PAIRS
    if (WEIGHS_PAIRS) {
      filter_pairs(below, whole_weights_y + 2 * (long)group * taps.y, taps.y, shared_taps[group],
                   whole_unit, out + row * CHANNELS);
      continue;
    }
#endif
    __global const lanes* converted = work + (first_y[group] - top) * CHANNELS;
    FILTER_FOUR(CONVERTS_ONCE ? get_colour(converted + k * CHANNELS) : read_ahead(below, k),
                weights_y + 4 * (long)group * taps.y, taps.y, out + row * CHANNELS)
  }
}

// `columns` starts at the first column that `columns_for(x)` names.
INLINE void filter_across(AXES, int x, __global const lanes* columns, __global lanes* out) {
#pragma nounroll
  for (int column = 0; column < 16; column += 4) {
    const int group = (x + column) / 4;
    __global const lanes* from = columns + (first_x[group] - first_x[x / 4]) * CHANNELS;
    FILTER_FOUR(get_colour(from + k * CHANNELS), weights_x + 4 * (long)group * taps.x, taps.x,
                out + column * CHANNELS)
  }
}
