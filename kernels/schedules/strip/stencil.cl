// Walks down a tile with the rows in a ring, so each row is converted once. It makes ROWS rows at a
// time, whose neighbourhoods overlap, and the compiler shares their loads.
// Needs: FOR_EACH_TILE, PARTITION, RADIUS_X, RADIUS_Y, RANKS, ROWS, ROW_PLANES, ROW_STEP, RUN,
//   SPARE_PATCH, SPARE_SPAN, WORKER, WORKERS, filter, load_row, patch, patch_in_*, prefetch_*,
//   prefetch_target, row_sample, samples, store_row, target_address, write_span.
// Provides: run.

#define RING (2 * RADIUS_Y + ROWS)

// The ring's rows start `margin` pixels left of the tile.
WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 shift, int margin, int plane) {
  const long pitch = plane * ROW_PLANES;
  __global row_sample* ring = PARTITION(row_sample, ring);
  __global row_sample* results = PARTITION(row_sample, results);

  FOR_EACH_TILE(tile) {
    const int2 corner = tile.xy + shift - (int2)(margin, RADIUS_Y);
    int loaded = 0;
    for (int y = 0; y < tile.w; y += ROWS) {
      for (; loaded < y + RING; ++loaded) {
        load_row(FROM_SOURCE, corner.x, corner.y + loaded, margin + tile.z + RADIUS_X,
                 ring + loaded % RING * pitch, plane, SPARE_PATCH);
      }
      __global row_sample* rows[RING];
      for (int i = 0, slot = y % RING; i < RING; ++i, slot = slot + 1 < RING ? slot + 1 : 0) {
        rows[i] = ring + slot * pitch + margin * ROW_STEP;
      }
      const patch next = patch_in_source(FROM_SOURCE, corner.x + margin, corner.y + loaded);
      const int height = LESSER(ROWS, tile.w - y);

#if RANKS
      for (int p = 0; p < ROW_PLANES; ++p) {
#pragma nounroll
        for (long i = 0; i < tile.z * ROW_STEP; i += RUN) {
          samples result[ROWS];
#pragma unroll
          for (int j = 0; j < ROWS; ++j) {
            result[j] = filter(rows + j, p * plane + i, plane, WITH_PARAMETERS);
          }
#pragma unroll
          for (int j = 0; j < ROWS; ++j) {
            *(__global samples*)(results + j * pitch + p * plane + i) = result[j];
            PREFETCH(next.start + p * next.plane + j * next.pitch + i * sizeof(row_sample));
            PREFETCH(target_address(TO_TARGET, tile.x, tile.y + y + j + p * target_size.y) +
                     i * sizeof(row_sample));
          }
        }
      }
      for (int j = 0; j < height; ++j) {
        store_row(TO_TARGET, tile.x, tile.y + y + j, tile.z, results + j * pitch, plane, 1.0f,
                  SPARE_SPAN, WITH_PARAMETERS);
      }
#else
#pragma nounroll
      for (long x = 0; x < tile.z; x += 16) {
        colour result[ROWS];
#pragma unroll
        for (int j = 0; j < ROWS; ++j) {
          result[j] = filter(rows + j, x * ROW_STEP, plane, WITH_PARAMETERS);
        }
        // Backwards, so that a row past the tile's end is overwritten and needs no branch.
#pragma unroll
        for (int j = ROWS - 1; j >= 0; --j) {
          prefetch_source(next, x, j);
          prefetch_target(TO_TARGET, tile.x + x, tile.y + y + ROWS + j);
          write_span(TO_TARGET, tile.x + x, tile.y + y + LESSER(j, height - 1), result[j],
                     SPARE_SPAN, WITH_PARAMETERS);
        }
      }
#endif
    }
  }
}
