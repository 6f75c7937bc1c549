// `at` reads from the rows in a worker's own memory, `offset` samples along.

#define WINDOW __global row_sample *const *rows, long offset, int plane, PARAMETERS
#define IN_WINDOW rows, offset, plane, WITH_PARAMETERS
#if RANKS
#define at(dx, dy) LOAD_RUN(rows[(dy) + RADIUS_Y] + offset + (dx) * ROW_STEP)
#else
#define at(dx, dy) row_span(rows[(dy) + RADIUS_Y] + offset + (dx) * ROW_STEP, plane)
#endif
