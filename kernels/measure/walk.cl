// Visits every pixel: work-groups take rows in turn, and their work-items neighbouring pixels.
// Lanes past the end of a row repeat its last pixel.
// Needs: SPARE_PATCH, WORKERS, patch_in_*, patch_of_*, prefetch_*, span_of_*, stored_*, working_*.
// Provides: FOR_EACH_PIXEL, WORKER, AND_WORKERS, PIXELS_AT.

#define FOR_EACH_PIXEL(x, y)                                                                       \
  for (int y = get_group_id(0); y < source_size.y; y += get_num_groups(0))                         \
    for (int x = get_local_id(0) * LANES; x < source_size.x; x += get_local_size(0) * LANES)

#if LANES == 1
#define WORKER __kernel void
#define AND_WORKERS
#define PIXELS_AT(x, y) working_source(stored_source(FROM_SOURCE, (int2)(x, y)))
#else
#define AND_WORKERS , WORKERS
#define PIXELS_AT(x, y)                                                                            \
  (prefetch_source(patch_in_source(FROM_SOURCE, x, y), 512, 0),                                    \
   span_of_source(patch_of_source(FROM_SOURCE, (int4)(x, y, 16, 1), SPARE_PATCH), 0, 0))
#endif
