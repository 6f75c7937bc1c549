// A resample that adds rows filters across first, while there are fewer. It walks down a tile:
// blocks of 16 source rows go into a ring, and each pair of target rows mixes ROW_TAPS rows of the
// ring.
// Needs: AXES, FOR_EACH_TILE, PARTITION, ROW_TAPS, SPARE_PATCH, SPARE_SPAN, WITH_AXES, WORKER,
//   WORKERS, columns_for, columns_to_rows, filter_across, get_colour, patch, patch_of_*,
//   prefetch_*, prefetch_target, put_colour, rows_to_columns, span_of_*, write_span.
// Provides: run.

#define RING 32

INLINE void filter_block(SOURCE, AXES, int4 tile, int y, __global uchar* spare,
                         __global lanes* rows, __global lanes* across, __global lanes* columns,
                         __global lanes* ring, long ring_pitch) {
  const int leftmost = columns_for(WITH_AXES, tile.x).x;
  for (int x = 0, ready = leftmost; x < tile.z; x += 16) {
    const int2 needed = columns_for(WITH_AXES, tile.x + x);
    for (; ready < needed.y; ready += 16) {
      const patch from = patch_of_source(FROM_SOURCE, (int4)(ready, y, 16, 16), spare);
#pragma nounroll
      for (int row = 0; row < 16; ++row) {
        prefetch_source(from, 0, row + 16);
        put_colour(span_of_source(from, 0, row), rows + row * CHANNELS);
      }
      rows_to_columns(rows, columns + (ready - leftmost) * CHANNELS);
    }
    filter_across(WITH_AXES, tile.x + x, columns + (needed.x - leftmost) * CHANNELS, across);
    columns_to_rows(across, ring + x / 16 * CHANNELS, ring_pitch);
  }
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, AXES, long ring_pitch) {
  __global lanes* ring = PARTITION(lanes, ring);

  FOR_EACH_TILE(tile) {
    const int top = first_y[tile.y / 2];
    int filtered = 0;
    for (int y = tile.y; y < tile.y + tile.w; y += 2) {
      const int first = first_y[y / 2] - top;
      for (; filtered < first + ROW_TAPS; filtered += 16) {
        filter_block(FROM_SOURCE, WITH_AXES, tile, top + filtered, SPARE_PATCH,
                     PARTITION(lanes, rows), PARTITION(lanes, across), PARTITION(lanes, columns),
                     ring + filtered % RING * ring_pitch, ring_pitch);
      }
      __global const lanes* rows[ROW_TAPS];
      float2 weights[ROW_TAPS];
#pragma unroll
      for (int k = 0; k < ROW_TAPS; ++k) {
        rows[k] = ring + (first + k) % RING * ring_pitch;
        weights[k] = vload2(y / 2 * ROW_TAPS + k, weights_y);
      }
      const int second_y = LESSER(y + 1, target_size.y - 1);
#pragma nounroll
      for (long x = tile.x, at = 0; x < tile.x + tile.z; x += 16, at += CHANNELS) {
        colour upper = uniform_colour(-0.0f), lower = upper;
#pragma unroll
        for (int k = 0; k < ROW_TAPS; ++k) {
          const colour value = get_colour(rows[k] + at);
          upper = plus_scaled(upper, value, weights[k].x);
          lower = plus_scaled(lower, value, weights[k].y);
        }
        prefetch_target(TO_TARGET, x, y + 2);
        prefetch_target(TO_TARGET, x, y + 3);
        write_span(TO_TARGET, x, second_y, lower, SPARE_SPAN, WITH_PARAMETERS);
        write_span(TO_TARGET, x, y, upper, SPARE_SPAN, WITH_PARAMETERS);
      }
    }
  }
}
