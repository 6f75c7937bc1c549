// Mirrors and quarter turns, a block of 16 by 16 pixels at a time. The target's first pixel is
// `origin` in the source, and `steps` is 1 or -1 for the source's x and y.
// Needs: AHEAD, FOR_EACH_TILE, PARTITION, SPARE_PATCH, SPARE_SPAN, TRANSPOSES, WORKER, WORKERS,
//   get_colour, patch, patch_of_*, prefetch_*, prefetch_target, put_colour, rows_to_columns,
//   span_of_*, write_span.
// Provides: run.

#define BACKWARDS 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0

INLINE colour mirrored(colour c) {
  return make_colour(SHUFFLE(c.red, c.red, BACKWARDS), SHUFFLE(c.green, c.green, BACKWARDS),
                     SHUFFLE(c.blue, c.blue, BACKWARDS), SHUFFLE(c.alpha, c.alpha, BACKWARDS));
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 origin, int2 steps) {
  __global lanes* rows = PARTITION(lanes, rows);
  __global lanes* columns = PARTITION(lanes, columns);
  FOR_EACH_TILE(tile) {
    for (int y = tile.y; y < tile.y + tile.w; y += 16) {
      for (int x = tile.x; x < tile.x + tile.z; x += 16) {
        const int2 first = origin + steps * (TRANSPOSES ? (int2)(y, x) : (int2)(x, y));
        patch block = patch_of_source(
            FROM_SOURCE, (int4)(LESSER(first, first + 15 * steps), 16, 16), SPARE_PATCH);
        if (steps.y < 0) {
          block.start += 15 * block.pitch;
          block.pitch = -block.pitch;
        }
#if TRANSPOSES
#pragma nounroll
        for (int row = 0; row < 16; ++row) {
          prefetch_source(block, 0, row + 32);
          put_colour(span_of_source(block, 0, row), rows + row * CHANNELS);
        }
        rows_to_columns(rows, columns);
#endif
#pragma nounroll
        for (int row = 0; row < LESSER(16, target_size.y - y); ++row) {
#if TRANSPOSES
          const colour span = get_colour(columns + (steps.x < 0 ? 15 - row : row) * CHANNELS);
#else
          prefetch_source(block, -AHEAD, row);
          const colour span = mirrored(span_of_source(block, 0, row));
#endif
          prefetch_target(TO_TARGET, x + AHEAD, y + row);
          write_span(TO_TARGET, x, y + row, span, SPARE_SPAN, WITH_PARAMETERS);
        }
      }
    }
  }
}
