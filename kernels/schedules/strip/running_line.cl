// A box along a line, as a sum that takes in one sample and gives up another. It is only for whole
// levels that floats add exactly, so the weights wait for the last axis.
// Needs: get_colour, put_colour.
// Provides: filter_sixteen.

// `line` starts `radius` pixels before the first of the 16.
INLINE void filter_sixteen(__constant const float* weights, int radius, __global const lanes* line,
                           __global lanes* out, bool is_last) {
  const float factor = is_last ? weights[0] * weights[0] : 1.0f;
  colour sum = uniform_colour(0.0f);
#pragma nounroll
  for (long k = 0; k < 2 * radius; k += 2) {
    sum = plus_scaled(
        sum,
        plus_scaled(get_colour(line + k * CHANNELS), get_colour(line + (k + 1) * CHANNELS), 1.0f),
        1.0f);
  }
#pragma unroll 4
  for (long j = 0; j < 16; ++j) {
    const colour entering = get_colour(line + (j + 2 * radius) * CHANNELS);
    const colour leaving = get_colour(line + j * CHANNELS);
    put_colour(scaled(plus_scaled(sum, entering, 1.0f), factor), out + j * CHANNELS);
    sum = plus_scaled(sum, plus_scaled(entering, leaving, -1.0f), 1.0f);
  }
}
