// Mirrors and quarter turns, a block of 16 by 16 pixels at a time. The target's first pixel is
// `origin` in the source, and `steps` is 1 or -1 for the source's x and y.

#define BACKWARDS 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0

INLINE colour mirrored(colour c) {
  return make_colour(SHUFFLE(c.red, c.red, BACKWARDS), SHUFFLE(c.green, c.green, BACKWARDS),
                     SHUFFLE(c.blue, c.blue, BACKWARDS), SHUFFLE(c.alpha, c.alpha, BACKWARDS));
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 origin, int2 steps) {
  __global lanes* rows = (__global lanes*)OWN_MEMORY;
  __global lanes* columns = rows + 16 * CHANNELS;
  FOR_EACH_TILE(tile) {
    for (int y = tile.y; y < tile.y + tile.w; y += 16) {
      for (int x = tile.x; x < tile.x + tile.z; x += 16) {
        const int2 first = origin + steps * (TRANSPOSES ? (int2)(y, x) : (int2)(x, y));
        patch block = source_patch(FROM_SOURCE, (int4)(LESSER(first, first + 15 * steps), 16, 16),
                                   SPARE_PATCH);
        if (steps.y < 0) {
          block.start += 15 * block.pitch;
          block.pitch = -block.pitch;
        }
#if TRANSPOSES
#pragma nounroll
        for (int row = 0; row < 16; ++row) {
          expect_span(block, 0, row + 32);
          put_colour(read_span(block, 0, row), rows + row * CHANNELS);
        }
        rows_to_columns(rows, columns);
#endif
#pragma nounroll
        for (int row = 0; row < LESSER(16, target_size.y - y); ++row) {
#if TRANSPOSES
          const colour span = get_colour(columns + (steps.x < 0 ? 15 - row : row) * CHANNELS);
#else
          expect_span(block, -AHEAD, row);
          const colour span = mirrored(read_span(block, 0, row));
#endif
          expect_target(TO_TARGET, x + AHEAD, y + row);
          write_span(TO_TARGET, x, y + row, span, SPARE_SPAN, WITH_PARAMETERS);
        }
      }
    }
  }
}
