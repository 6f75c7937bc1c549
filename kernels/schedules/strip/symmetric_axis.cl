// Filters with one symmetric set of weights, from the centre outwards. Adding the two samples that
// share a weight halves the multiplications. `shift` leads from the target to the source.

#define AXES __constant const float *weights, int radius, int2 shift
#define WITH_AXES weights, radius, shift

#define GROUP (FEW_REGISTERS ? 2 : 8)

// GROUP neighbouring results. The samples on either side slide through registers, so a step costs
// two loads; the loop is unrolled so that sliding is only a change of names.
INLINE void filter_group(AXES, __global const lanes* centre, __global lanes* out) {
  lanes before[GROUP], after[GROUP], sum[GROUP];
#pragma unroll
  for (int j = 0; j < GROUP; ++j) {
    before[j] = after[j] = centre[j * CHANNELS];
    sum[j] = before[j] * weights[0];
  }
  for (long k = 1;; k += GROUP) {
#pragma unroll
    for (int turn = 0; turn < GROUP; ++turn) {
      before[GROUP - 1 - turn] = centre[-(k + turn) * CHANNELS];
      after[turn] = centre[(k + turn + GROUP - 1) * CHANNELS];
#pragma unroll
      for (int j = 0; j < GROUP; ++j) {
        sum[j] += (before[(j + GROUP - 1 - turn) % GROUP] + after[(j + turn + 1) % GROUP]) *
                  weights[k + turn];
      }
      if (k + turn == radius) {
        goto done;
      }
    }
  }
done:
#pragma unroll
  for (int j = 0; j < GROUP; ++j) {
    out[j * CHANNELS] = sum[j];
  }
}

// `line` starts `radius` pixels before the first of the 16.
APART void filter_sixteen(AXES, __global const lanes* line, __global lanes* out) {
#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
#pragma nounroll
    for (int first = 0; first < 16; first += GROUP) {
      filter_group(WITH_AXES, line + (radius + first) * CHANNELS + c, out + first * CHANNELS + c);
    }
  }
}

// The source columns that the 16 pixels from x on need: the first, and one past the last.
INLINE int2 columns_for(AXES, int x) { return x + shift.x + (int2)(-radius, 16 + radius); }

INLINE void filter_down(SOURCE, AXES, int x, int y, int rows, __global uchar* spare,
                        __global lanes* work, __global lanes* out) {
  const int count = 16 + 2 * radius;
  const patch from = source_patch(FROM_SOURCE, (int4)(x, y + shift.y - radius, 16, count), spare);
#pragma nounroll
  for (long row = 0; row < count; ++row) {
    put_colour(read_span(from, 0, row), work + row * CHANNELS);
  }
  // After the loads, which would otherwise queue behind these.
  for (long row = 0; row < count; ++row) {
    expect_span(from, AHEAD, row);
  }
  filter_sixteen(WITH_AXES, work, out);
}

// `columns` starts at the first column that `columns_for(x)` names.
INLINE void filter_across(AXES, int x, __global const lanes* columns, __global lanes* out) {
  filter_sixteen(WITH_AXES, columns, out);
}
