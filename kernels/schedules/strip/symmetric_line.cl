// Filters along a line with one symmetric set of weights, from the centre outwards. Adding the two
// samples that share a weight halves the multiplications.
// Provides: filter_sixteen.

#define GROUP (FEW_REGISTERS ? 2 : 8)

// GROUP neighbouring results. The samples on either side slide through registers, so a step costs
// two loads; the loop is unrolled so that sliding is only a change of names.
INLINE void filter_group(__constant const float* weights, int radius, __global const lanes* centre,
                         __global lanes* out) {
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
NOINLINE void filter_sixteen(__constant const float* weights, int radius,
                             __global const lanes* line, __global lanes* out, bool is_last) {
#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
#pragma nounroll
    for (int first = 0; first < 16; first += GROUP) {
      filter_group(weights, radius, line + (radius + first) * CHANNELS + c,
                   out + first * CHANNELS + c);
    }
  }
}
