// Rows of working values in a worker's own memory: interleaved if FLAT, else in planes that are
// `plane` samples apart. A filter takes them a span at a time.
// Needs: patch, patch_of_*, span_of_*, write_span.
// Provides: row_sample, samples, RUN, LOAD_RUN, ROW_STEP, ROW_PLANES, row_span, load_row,
//   store_row.

typedef float row_sample;
typedef lanes samples;
#define RUN 16
#define LOAD_RUN(from) LOAD(float, 16, from)
#define ROW_STEP (FLAT ? CHANNELS : 1)
#define ROW_PLANES (FLAT ? 1 : CHANNELS)

INLINE colour row_span(__global const float* from, int plane) {
  lanes channel[CHANNELS];
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    channel[c] = LOAD_RUN(from + c * (FLAT ? 16 : plane));
  }
  return colour_of(channel, CHANNELS, WHITE);
}

INLINE void load_row(SOURCE, int x, int y, int count, __global float* row, int plane,
                     __global uchar* spare) {
#pragma nounroll
  for (int i = 0; i < count; i += 16) {
    const patch from = patch_of_source(FROM_SOURCE, (int4)(x + i, y, 16, 1), spare);
    const colour span = span_of_source(from, 0, 0);
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) {
      STORE(float, 16, channel_of(span, c, CHANNELS), row + i * ROW_STEP + c * (FLAT ? 16 : plane));
    }
  }
}

INLINE void store_row(TARGET, int x, int y, int count, __global const float* row, int plane,
                      float factor, __global uchar* spare, PARAMETERS) {
#pragma nounroll
  for (int i = 0; i < count; i += 16) {
    write_span(TO_TARGET, x + i, y, scaled(row_span(row + i * ROW_STEP, plane), factor), spare,
               WITH_PARAMETERS);
  }
}
