// Rows of samples as they are stored, in a worker's own memory, with planes `plane` samples apart.
// A filter that only compares samples takes 64 bytes of them at a time.
// Needs: ONLY_MOVES, copy_*, copy_to_target, patch, span_of_*, write_span.
// Provides: row_sample, RUN, samples, LOAD_RUN, ROW_STEP, ROW_PLANES, keys, tallies,
//   KEYS_ARE_FLOAT_BITS, as_keys, as_samples, to_keys, to_tallies, to_samples, load_row, store_row.

typedef SOURCE_TYPE row_sample;
#define RUN JOIN(RUN_OF_, SOURCE_TYPE)
typedef JOIN(SOURCE_TYPE, RUN) samples;
#define LOAD_RUN(from) LOAD(SOURCE_TYPE, RUN, from)
#define ROW_STEP SOURCE_STEP
#define ROW_PLANES SOURCE_PLANES

// The samples as unsigned integers in order, and counts of them.
#if SOURCE_STORES_FLOATS
typedef uint16 keys;
typedef uint16 tallies;
#define KEYS_ARE_FLOAT_BITS 1
#define as_keys as_uint16
#define as_samples as_float16
#define to_keys(value) (value)
#define to_tallies(value) (value)
#else
typedef samples keys;
typedef JOIN(ushort, RUN) tallies;
#define KEYS_ARE_FLOAT_BITS 0
#define to_keys(value) CONVERT(SOURCE_TYPE, RUN, value)
#define to_samples(value) (value)
#define to_tallies(value) CONVERT(ushort, RUN, value)
#endif

INLINE void load_row(SOURCE, int x, int y, int count, __global row_sample* row, int plane,
                     __global uchar* spare) {
  copy_source(FROM_SOURCE, (int4)(x, y, count, 1), (__global uchar*)row, 0,
              plane * sizeof(row_sample));
}

INLINE void store_row(TARGET, int x, int y, int count, __global const row_sample* row, int plane,
                      float factor, __global uchar* spare, PARAMETERS) {
  const patch from = {(__global const uchar*)row, 0, plane * sizeof(row_sample)};
#if ONLY_MOVES
  copy_to_target(TO_TARGET, x, y, count, from.start, from.plane);
#else
  for (int i = 0; i < count; i += 16) {
    write_span(TO_TARGET, x + i, y, span_of_source(from, i, 0), spare, WITH_PARAMETERS);
  }
#endif
}
