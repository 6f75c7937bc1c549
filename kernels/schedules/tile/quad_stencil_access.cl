// `at` reads from the work-group's tile, which has a plane for each channel. Beside the tile lie
// MARGIN columns, which are whole quads, and above and below it RADIUS_Y rows.
// Needs: RADIUS_X, RADIUS_Y, RANKS, TILE_HEIGHT, TILE_WIDTH.
// Provides: MARGIN, HELD_QUADS, HELD_ROWS, ROW_CELLS, PLANE_CELLS, COLUMN, set_cells, BY_LANES,
//   STENCIL, IN_STENCIL, samples, at.

#define MARGIN ((RADIUS_X + 3) / 4 * 4)
#define HELD_QUADS ((TILE_WIDTH + 2 * MARGIN) / 4)
#define HELD_ROWS (TILE_HEIGHT + 2 * RADIUS_Y)
#define ROW_CELLS (4 * HELD_QUADS)
#define PLANE_CELLS (HELD_ROWS * ROW_CELLS)

// Where a column lies in its row. A GPU's neighbouring work-items read the same lane of
// neighbouring quads, so those lie side by side, in different banks of the memory.
#define COLUMN(x) (HAS_VECTORS ? (x) : ((x) & 3) * HELD_QUADS + ((x) >> 2))

INLINE void set_cells(__local float* first, lanes values) {
#if HAS_VECTORS
  *(__local lanes*)first = values;
#else
#define SET_CELL(lane) first[COLUMN(lane)] = LANE(values, lane)
  FOUR_TIMES(SET_CELL);
#endif
}

// `held` is the cell MARGIN columns to the left of a quad.
INLINE lanes cells_at(__local const float* held, int dx, int plane) {
#if HAS_VECTORS
  return vload4(0, held + MARGIN + dx + plane);
#else
#define CELL_OF(lane) (held + COLUMN(MARGIN + dx + lane))[plane]
  return FOUR(lanes, CELL_OF);
#endif
}

INLINE colour colour_at(__local const float* held, int dx) {
  lanes channel[CHANNELS];
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    channel[c] = cells_at(held, dx, c * PLANE_CELLS);
  }
  return colour_of(channel, CHANNELS, WHITE);
}

// A rank filter takes one channel at a time. On a GPU a wide one also takes one lane at a time,
// or its neighbourhoods would not fit in the registers.
#define BY_LANES (RANKS && RADIUS_X > 1 && !HAS_VECTORS)

// The neighbourhood lies `down` rows below `held`.
#define STENCIL __local const float *held, int lane, int down, PARAMETERS
#define IN_STENCIL held, lane, down, WITH_PARAMETERS
#if BY_LANES
typedef float samples;
#define at(dx, dy) (held + COLUMN(MARGIN + (dx) + lane))[(down + (dy)) * ROW_CELLS]
#elif RANKS
typedef lanes samples;
#define at(dx, dy) cells_at(held + (down + (dy)) * ROW_CELLS, dx, 0)
#else
#define at(dx, dy) colour_at(held + (down + (dy)) * ROW_CELLS, dx)
#endif
