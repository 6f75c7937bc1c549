// A work-group loads its tile and the halo around it once. A work-item then makes ROWS quads, one
// below the other, whose neighbourhoods overlap, and the compiler shares their loads.
// Needs: BY_LANES, COLUMN, FOR_EACH_PIECE, HELD_QUADS, HELD_ROWS, ITEM, ITEMS, MARGIN, PLANE_CELLS,
//   RADIUS_X, RADIUS_Y, RANKS, ROWS, ROW_CELLS, TILE_HEIGHT, TILE_INDEX, TILE_KERNEL, TILE_WIDTH,
//   any_quad_of_*, filter, is_inside, plain_quads_in_*, quad_of_*, set_cells, write_block.
// Provides: run.

INLINE void load_quad(__local float* cells, SOURCE, int2 corner, uint piece, bool inside) {
  const int row = piece / HELD_QUADS, x = 4 * (piece - row * HELD_QUADS);
  const colour quad = inside ? quad_of_source(FROM_SOURCE, corner + (int2)(x, row), true)
                             : any_quad_of_source(FROM_SOURCE, corner + (int2)(x, row));
  __local float* held = cells + row * ROW_CELLS + COLUMN(x);
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    set_cells(held + c * PLANE_CELLS, channel_of(quad, c, CHANNELS));
  }
}

INLINE void load_tile(__local float* cells, SOURCE, int2 corner) {
  const int quads = HELD_QUADS * HELD_ROWS;
  if (plain_quads_in_source(FROM_SOURCE, corner, (int2)(4 * HELD_QUADS, HELD_ROWS))) {
    // With no branch between them, the loads of these rounds are under way together.
#pragma unroll 6
    for (int round = 0; round < quads / ITEMS; ++round) {
      load_quad(cells, FROM_SOURCE, corner, round * ITEMS + ITEM, true);
    }
    if (ITEM < quads % ITEMS) {
      load_quad(cells, FROM_SOURCE, corner, quads / ITEMS * ITEMS + ITEM, true);
    }
  } else {
#pragma unroll 1
    FOR_EACH_PIECE(piece, quads) { load_quad(cells, FROM_SOURCE, corner, piece, false); }
  }
}

#if RANKS

#if BY_LANES
#define AFTER(found, value) (lanes)(found.yzw, value)
#else
#define AFTER(found, value) value
#endif

INLINE void rank_channel(lanes* found, __local const float* held, PARAMETERS) {
#pragma unroll 1
  for (int lane = 0; lane < (BY_LANES ? 4 : 1); ++lane) {
#define RANK_ROW(row)                                                                              \
  if (row < ROWS)                                                                                  \
  found[row] = AFTER(found[row], filter(held, lane, row, WITH_PARAMETERS))
    FOUR_TIMES(RANK_ROW);
  }
}

// Wide networks take long to compile, so they stay in loops. Results move along to make room, since
// an array with a varying index would lie in memory.
#define CHANNEL_UNROLL (RADIUS_X > 1 ? 1 : CHANNELS)

INLINE void filter_rows(colour* block, __local const float* held, PARAMETERS) {
  lanes found[4][CHANNELS] = {{0.0f}};
#pragma unroll CHANNEL_UNROLL
  for (int c = 0; c < CHANNELS; ++c) {
    lanes newest[4] = {0.0f};
    rank_channel(newest, held + c * PLANE_CELLS, WITH_PARAMETERS);
#pragma unroll
    for (int i = 0; i < ROWS * CHANNELS; ++i) {
      const int row = i / CHANNELS, slot = i % CHANNELS;
      found[row][slot] = slot + 1 < CHANNELS ? found[row][slot + 1] : newest[row];
    }
  }
#define JOIN_CHANNELS(row) block[row] = colour_of(found[row], CHANNELS, WHITE)
  FOUR_TIMES(JOIN_CHANNELS);
}

#else

INLINE void filter_rows(colour* block, __local const float* held, PARAMETERS) {
#define FILTER_ROW(row)                                                                            \
  if (row < ROWS)                                                                                  \
  block[row] = filter(held, 0, row, WITH_PARAMETERS)
  FOUR_TIMES(FILTER_ROW);
}

#endif

// `shift` leads from the target to the source.
TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, int2 shift, __local float4* memory) {
  __local float* cells = (__local float*)memory;
  const int2 tile = TILE_INDEX * (int2)(TILE_WIDTH, TILE_HEIGHT);
  load_tile(cells, FROM_SOURCE, tile + shift - (int2)(MARGIN, RADIUS_Y));
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_PIECE(piece, TILE_WIDTH / 4 * TILE_HEIGHT / ROWS) {
    const int2 place =
        (int2)((uint)piece % (TILE_WIDTH / 4) * 4, (uint)piece / (TILE_WIDTH / 4) * ROWS);
    if (is_inside(tile + place, target_size)) {
      colour block[4];
      filter_rows(block, cells + (RADIUS_Y + place.y) * ROW_CELLS + COLUMN(place.x),
                  WITH_PARAMETERS);
      write_block(TO_TARGET, tile + place, block, ROWS, WITH_PARAMETERS);
    }
  }
}
