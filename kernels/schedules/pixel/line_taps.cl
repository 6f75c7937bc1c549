// One axis of a separable filter: ALONG is x or y, and ACROSS the other. Each position along the
// target has a first source pixel and a count in `spans`. `strides` leads from a position, and from
// a tap, to the weight.
// Needs: ORIGINAL, USES_ORIGINAL, combined, stored_*, working_*.
// Provides: LINE, WITH_LINE, TAPS_PER_SUM, tap_weight, AND_ORIGINAL, LINE_RESULT.

#define LINE __global const int2 *spans, __global const float *weights, int2 strides
#define WITH_LINE spans, weights, strides

// Thousands of taps added one by one would drift by several 16-bit levels.
#define TAPS_PER_SUM 64

INLINE float tap_weight(LINE, int position, int tap) {
  return weights[position * strides.x + tap * strides.y];
}

#ifdef USES_ORIGINAL
#define AND_ORIGINAL , ORIGINAL, int2 shift
#define LINE_RESULT(sum, at)                                                                       \
  combined(working_original(stored_original(FROM_ORIGINAL, at + shift)), sum, WITH_PARAMETERS)
#else
#define AND_ORIGINAL
#define LINE_RESULT(sum, at) sum
#endif
