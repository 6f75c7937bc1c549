// Both axes take the same `filter_sixteen`, with weights from the centre outwards. `shift` leads
// from the target to the source.
// Needs: AHEAD, filter_sixteen, patch, patch_of_*, prefetch_*, put_colour, span_of_*.
// Provides: AXES, WITH_AXES, columns_for, filter_down, filter_across.

#define AXES __constant const float *weights, int radius, int2 shift
#define WITH_AXES weights, radius, shift

// The source columns that the 16 pixels from x on need: the first, and one past the last.
INLINE int2 columns_for(AXES, int x) { return x + shift.x + (int2)(-radius, 16 + radius); }

INLINE void filter_down(SOURCE, AXES, int x, int y, int rows, __global uchar* spare,
                        __global lanes* work, __global lanes* out) {
  const int count = 16 + 2 * radius;
  const patch from =
      patch_of_source(FROM_SOURCE, (int4)(x, y + shift.y - radius, 16, count), spare);
#pragma nounroll
  for (long row = 0; row < count; ++row) {
    put_colour(span_of_source(from, 0, row), work + row * CHANNELS);
  }
  // After the loads, which would otherwise queue behind these.
  for (long row = 0; row < count; ++row) {
    prefetch_source(from, AHEAD, row);
  }
  filter_sixteen(weights, radius, work, out, false);
}

// `columns` starts at the first column that `columns_for(x)` names.
INLINE void filter_across(AXES, int x, __global const lanes* columns, __global lanes* out) {
  filter_sixteen(weights, radius, columns, out, true);
}
