// Counts the grey in each cell of a grid, with one work-group for a cell. Where the grid reaches
// past the image, that is reflected. `whole` is the source's place in the image, and its size.
// Needs: AND_WORKERS, COUNTS_LOCALLY, FOR_EACH_LOCAL_BIN, PIXELS_AT, TURNS, WORKER, count_pixels,
//   grey_bin_of, patch_in_*, prefetch_*.
// Provides: run.

// The source's pixels, from the first to before the last, that stand for the grid's from `*from` up
// to the next reflection or to `end`. It moves `*from` past them.
INLINE int2 next_run(int* from, int end, int image_side, int source_start, int source_side) {
  const int period = max(2 * (image_side - 1), 1), phase = *from % period;
  const bool is_reflected = phase >= image_side - 1;
  const int length = min(end - *from, (is_reflected ? period : image_side - 1) - phase);
  const int first = is_reflected ? min(period - phase - length + 1, image_side - 1) : phase;
  *from += length;
  return clamp((int2)(first, first + length) - source_start, (int2)0, (int2)source_side);
}

WORKER run(SOURCE, __global uint* measured, long counts_at, int cells, int2 cell_size,
           int4 whole AND_WORKERS) {
#if COUNTS_LOCALLY
  __local uint bins[TURNS * BINS];
#endif
  for (int cell = get_group_id(0); cell < cells * cells; cell += get_num_groups(0)) {
    __global uint* counts = measured + counts_at + cell * BINS;
#if COUNTS_LOCALLY
    FOR_EACH_LOCAL_BIN(i, TURNS * BINS) { bins[i] = 0; }
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    __global uint* bins = counts;
#endif
    const int2 corner = (int2)(cell % cells, cell / cells) * cell_size, end = corner + cell_size;
    for (int top = corner.y; top < end.y;) {
      const int2 rows = next_run(&top, end.y, whole.w, whole.y, source_size.y);
      for (int left = corner.x; left < end.x;) {
        const int2 columns = next_run(&left, end.x, whole.z, whole.x, source_size.x);
        for (int y = rows.x; y < rows.y; ++y) {
          for (int x = columns.x + get_local_id(0) * LANES; x < columns.y;
               x += get_local_size(0) * LANES) {
#if LANES > 1
            prefetch_source(patch_in_source(FROM_SOURCE, x, y), 0, 4);
#endif
            const int_lanes bin = grey_bin_of(red_first(PIXELS_AT(x, y)));
            count_pixels(bins, &bin, columns.y - x);
          }
        }
      }
    }
#if COUNTS_LOCALLY
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_LOCAL_BIN(i, BINS) {
      for (int turn = 0; turn < TURNS; ++turn) {
        counts[i] += bins[turn * BINS + i];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}
