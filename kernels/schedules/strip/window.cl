// Walks down a tile with the rows of one window in a ring, so each row is decoded once.
// Own memory holds the ring and one more row. Each row starts `margin` pixels left of the tile.

#define RING (2 * RADIUS_Y + 1)

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 shift, int margin, int plane) {
  __global row_sample* rows[RING];
  for (int i = 0; i < RING; ++i) {
    rows[i] = (__global row_sample*)OWN_MEMORY + i * plane * ROW_PLANES;
  }
  __global row_sample* result = rows[RING - 1] + plane * ROW_PLANES;

  FOR_EACH_TILE(tile) {
    for (int y = tile.y - 2 * RADIUS_Y; y < tile.y + tile.w; ++y) {
      __global row_sample* oldest = rows[0];
      for (int i = 1; i < RING; ++i) {
        rows[i - 1] = rows[i];
      }
      rows[RING - 1] = oldest;
      load_row(FROM_SOURCE, tile.x + shift.x - margin, y + shift.y + RADIUS_Y,
               margin + tile.z + RADIUS_X, oldest, plane, SPARE_PATCH);
      if (y < tile.y) {
        continue;
      }
#if RANKS
      for (int p = 0; p < ROW_PLANES; ++p) {
#pragma nounroll
        for (long i = p * plane; i < p * plane + tile.z * ROW_STEP; i += RUN) {
          *(__global samples*)(result + i) =
              filter(rows, i + margin * ROW_STEP, plane, WITH_PARAMETERS);
        }
      }
      store_row(TO_TARGET, tile.x, y, tile.z, result, plane, 1.0f, SPARE_SPAN, WITH_PARAMETERS);
#else
#pragma nounroll
      for (int x = 0; x < tile.z; x += 16) {
        expect_target(TO_TARGET, tile.x + x, y + 2);
        write_span(TO_TARGET, tile.x + x, y,
                   filter(rows, (margin + x) * ROW_STEP, plane, WITH_PARAMETERS), SPARE_SPAN,
                   WITH_PARAMETERS);
      }
#endif
    }
  }
}
