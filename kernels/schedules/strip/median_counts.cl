// The median of 8-bit samples at a cost that does not depend on the radius, after Perreault and
// Hebert. Each column counts its samples at or below every level; the neighbourhood's counts slide
// along the row by adding one column and removing another.
// Needs: FOR_EACH_TILE, LOAD_RUN, PARTITION, ROW_STEP, RUN, SPARE_PATCH, SPARE_SPAN, WORKER,
//   WORKERS, load_row, samples, store_row, tallies, to_tallies.
// Provides: run.

#define RUNS (256 / RUN)

// `ones` has 256 zeros before it and 256 ones from it on.
INLINE void count_sample(__global samples* column, __global const uchar* ones, uchar value,
                         bool enters) {
#pragma unroll
  for (int i = 0; i < RUNS; ++i) {
    const samples at_or_above = LOAD_RUN(ones - value + i * RUN);
    column[i] = enters ? column[i] + at_or_above : column[i] - at_or_above;
  }
}

INLINE uchar level_past(const ushort* counts, int rank) {
  int level = 0;
#pragma unroll
  for (int step = 128; step > 0; step /= 2) {
    level += step & -(counts[level + step - 1] <= rank);
  }
  return level;
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 shift, int radius, int plane) {
  const int side = 2 * radius + 1;
  __global uchar* entering = PARTITION(uchar, entering);
  __global uchar* leaving = PARTITION(uchar, leaving);
  __global uchar* result = PARTITION(uchar, result);
  __global samples* all_columns = PARTITION(samples, counts);
  __global uchar* ones = PARTITION(uchar, steps) + 256;
  for (int i = -256; i < 256; ++i) {
    ones[i] = i >= 0;
  }

  FOR_EACH_TILE(tile) {
    const int width = tile.z + 2 * radius;
    const int left = tile.x + shift.x - radius;
    for (long i = 0; i < width * SOURCE_CHANNELS * RUNS; ++i) {
      all_columns[i] = (samples)0;
    }
    for (int y = tile.y - 2 * radius; y < tile.y + tile.w; ++y) {
      load_row(FROM_SOURCE, left, y + shift.y + radius, width, entering, plane, SPARE_PATCH);
      load_row(FROM_SOURCE, left, y + shift.y - radius, width, leaving, plane, SPARE_PATCH);
      for (int c = 0; c < SOURCE_CHANNELS; ++c) {
        __global samples* columns = all_columns + c * width * RUNS;
        const int first = SOURCE_PLANAR ? c * plane : c;
        tallies neighbourhood[RUNS];
#pragma unroll
        for (int i = 0; i < RUNS; ++i) {
          neighbourhood[i] = (tallies)0;
        }
        for (long x = 0; x < width; ++x) {
          count_sample(columns + x * RUNS, ones, entering[first + x * ROW_STEP], true);
          if (y < tile.y) {
            continue;
          }
#pragma unroll
          for (int i = 0; i < RUNS; ++i) {
            neighbourhood[i] += to_tallies(columns[x * RUNS + i]);
          }
          const long oldest = x - 2 * radius;
          if (oldest >= 0) {
            result[first + oldest * ROW_STEP] =
                level_past((const ushort*)neighbourhood, side * side / 2);
#pragma unroll
            for (int i = 0; i < RUNS; ++i) {
              neighbourhood[i] -= to_tallies(columns[oldest * RUNS + i]);
            }
            count_sample(columns + oldest * RUNS, ones, leaving[first + oldest * ROW_STEP], false);
          }
        }
        for (long x = tile.z; x < width && y >= tile.y; ++x) {
          count_sample(columns + x * RUNS, ones, leaving[first + x * ROW_STEP], false);
        }
      }
      if (y >= tile.y) {
        store_row(TO_TARGET, tile.x, y, tile.z, result, plane, 1.0f, SPARE_SPAN, WITH_PARAMETERS);
      }
    }
  }
}
