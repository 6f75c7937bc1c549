// `at` reads from the rows in a worker's own memory, `offset` samples along.
// Needs: LOAD_RUN, RADIUS_Y, RANKS, ROW_STEP, row_sample, row_span.
// Provides: STENCIL, IN_STENCIL, at.

#define STENCIL __global row_sample *const *rows, long offset, int plane, PARAMETERS
#define IN_STENCIL rows, offset, plane, WITH_PARAMETERS
#if RANKS
#define at(dx, dy) LOAD_RUN(rows[(dy) + RADIUS_Y] + offset + (dx) * ROW_STEP)
#else
#define at(dx, dy) row_span(rows[(dy) + RADIUS_Y] + offset + (dx) * ROW_STEP, plane)
#endif
