// A separable filter in one pass over memory. It walks along 16 rows at a time: filter down, turn
// the block into columns, filter across as soon as enough columns are ready, and turn back.
// Needs: AHEAD, AXES, FOR_EACH_TILE, PARTITION, SPARE_PATCH, SPARE_SPAN, USES_ORIGINAL, WITH_AXES,
//   WORKER, WORKERS, columns_for, columns_to_rows, combined, edge_period, filter_across,
//   filter_down, get_colour, patch, patch_of_*, prefetch_target, rows_to_columns, span_of_*,
//   write_span.
// Provides: run.

// The partition `columns` has room for `capacity` of them.
WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int capacity, AXES) {
  __global lanes* rows = PARTITION(lanes, rows);
  __global lanes* across = PARTITION(lanes, across);
  __global lanes* columns = PARTITION(lanes, columns);
  __global lanes* work = PARTITION(lanes, work);

  FOR_EACH_TILE(tile) {
    for (int y = tile.y; y < tile.y + tile.w; y += 16) {
      const int height = LESSER(16, target_size.y - y);
      int leftmost =
          columns_for(WITH_AXES, tile.x).x; // The source column that `columns` starts at.
      int ready = leftmost;
      for (int x = tile.x; x < tile.x + tile.z; x += 16) {
        const int2 needed = columns_for(WITH_AXES, x);
        if (needed.y + 16 - leftmost > capacity) {
          // Moving the live columns to the front keeps them all in the first-level cache.
          for (long i = 0; i < (ready - needed.x) * CHANNELS; ++i) {
            columns[i] = columns[i + (needed.x - leftmost) * CHANNELS];
          }
          leftmost = needed.x;
        }
        for (; ready < needed.y; ready += 16) {
          // Beyond an edge the columns recur, and a wide filter reads hundreds of them.
          const int period = edge_period(source_size.x);
          if (UNLIKELY(ready - leftmost >= period && (ready + 16 <= 0 || ready > source_size.x))) {
            __global lanes* next = columns + (ready - leftmost) * CHANNELS;
#pragma nounroll
            for (int i = 0; i < 16 * CHANNELS; ++i) {
              next[i] = next[i - period * CHANNELS];
            }
            continue;
          }
          filter_down(FROM_SOURCE, WITH_AXES, ready, y, height, SPARE_PATCH, work, rows);
          rows_to_columns(rows, columns + (ready - leftmost) * CHANNELS);
        }
        filter_across(WITH_AXES, x, columns + (needed.x - leftmost) * CHANNELS, across);
        columns_to_rows(across, rows, CHANNELS);

#ifdef USES_ORIGINAL
        const patch original =
            patch_of_source(FROM_SOURCE, (int4)((int2)(x, y) + shift, 16, height), SPARE_PATCH);
#endif
#pragma nounroll
        for (int row = 0; row < height; ++row) {
          colour filtered = get_colour(rows + row * CHANNELS);
#ifdef USES_ORIGINAL
          filtered = combined(span_of_source(original, 0, row), filtered, WITH_PARAMETERS);
#endif
          prefetch_target(TO_TARGET, x + AHEAD, y + row);
          write_span(TO_TARGET, x, y + row, filtered, SPARE_SPAN, WITH_PARAMETERS);
        }
      }
    }
  }
}
