// Folds a square at a cost that hardly depends on its side. Nothing is ever taken back out of a
// sum, so no error builds up, and minima and maxima work the same way.
//
// Down the image, rows come in blocks of `side` (van Herk, Gil and Werman): a neighbourhood is the
// end of one block and the start of the next. `phase` lines the blocks up with the whole image's.
// Across, runs of 1, 2, 4, ... pixels are folded, and those that make up `side` are joined.
// Needs: FOLD, FOR_EACH_TILE, LOAD_RUN, PARTITION, ROW_PLANES, ROW_STEP, RUN, SPARE_PATCH,
//   SPARE_SPAN, USES_ORIGINAL, WORKER, WORKERS, combined, load_row, patch, patch_in_*, patch_of_*,
//   row_sample, row_span, samples, span_of_*, store_row, target_address, write_span.
// Provides: run.

// `to`, which is aligned, may be either of the others. The work on these rows, which are in the
// cache, hides the wait for the row at `soon`.
INLINE void fold_rows_prefetching(__global const row_sample* first,
                                  __global const row_sample* second, __global row_sample* to,
                                  int length, int plane, patch soon) {
  for (int p = 0; p < ROW_PLANES; ++p) {
#pragma unroll 2
    for (long i = p * plane; i < p * plane + length * ROW_STEP; i += RUN) {
      if (soon.start != 0) {
        PREFETCH(soon.start + p * soon.plane + (i - p * plane) * soon.pitch);
      }
      const samples a = LOAD_RUN(first + i), b = LOAD_RUN(second + i);
      *(__global samples*)(to + i) = FOLD(a, b);
    }
  }
}

INLINE void fold_rows(__global const row_sample* first, __global const row_sample* second,
                      __global row_sample* to, int length, int plane) {
  const patch nothing = {0};
  fold_rows_prefetching(first, second, to, length, plane, nothing);
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 shift, int radius, int phase, int plane,
           float factor) {
  const int side = 2 * radius + 1;
  const long pitch = plane * ROW_PLANES;
  __global row_sample* block = PARTITION(row_sample, block);
  __global row_sample* start_of_block = PARTITION(row_sample, start_of_block);
  __global row_sample* runs = PARTITION(row_sample, runs);
  __global row_sample* result = PARTITION(row_sample, result);

  FOR_EACH_TILE(tile) {
    const int width = tile.z + 2 * radius;
    __global const row_sample* start = block;
    for (int y = tile.y - 2 * radius; y < tile.y + tile.w; ++y) {
      const int place = (y + 2 * radius + phase) % side;
      __global row_sample* row = block + place * pitch;
      load_row(FROM_SOURCE, tile.x + shift.x - radius, y + shift.y + radius, width, row, plane,
               SPARE_PATCH);
      if (place == 0) {
        start = row;
      } else {
        patch next =
            patch_in_source(FROM_SOURCE, tile.x + shift.x - radius, y + shift.y + radius + 1);
        next.pitch = SOURCE_BYTES / ROW_STEP;
        fold_rows_prefetching(start, row, start_of_block, width, plane, next);
        start = start_of_block;
      }

      __global const row_sample* column = start;
      if (place == side - 1) {
        for (__global row_sample* end = row - pitch; end > block; end -= pitch) {
          fold_rows(end, end + pitch, end, width, plane);
        }
      } else if (y >= tile.y) {
        // That end of the last block is not needed again, and its row is the next to be loaded.
        fold_rows(row + pitch, start, row + pitch, width, plane);
        column = row + pitch;
      }
      if (y < tile.y) {
        continue;
      }

      __global const row_sample* joined = column;
      for (int length = 2, done = 1; length <= side; length *= 2) {
        fold_rows(column, column + length / 2 * ROW_STEP, runs, width - length + 1, plane);
        column = runs;
        if (side & length) {
          const patch out = {target_address(TO_TARGET, tile.x, y), TARGET_BYTES / ROW_STEP,
                             target_pitch * target_size.y};
          fold_rows_prefetching(joined, runs + done * ROW_STEP, result, tile.z, plane, out);
          joined = result;
          done += length;
        }
      }
#ifdef USES_ORIGINAL
#pragma nounroll
      for (int i = 0; i < tile.z; i += 16) {
        const patch own =
            patch_of_source(FROM_SOURCE, (int4)((int2)(tile.x + i, y) + shift, 16, 1), SPARE_PATCH);
        const colour mean = scaled(row_span(result + i * ROW_STEP, plane), factor);
        write_span(TO_TARGET, tile.x + i, y,
                   combined(span_of_source(own, 0, 0), mean, WITH_PARAMETERS), SPARE_SPAN,
                   WITH_PARAMETERS);
      }
#else
      store_row(TO_TARGET, tile.x, y, tile.z, result, plane, factor, SPARE_SPAN, WITH_PARAMETERS);
#endif
    }
  }
}
