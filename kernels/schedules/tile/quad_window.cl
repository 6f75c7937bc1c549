// A work-group loads its tile and the halo around it once. A work-item then makes ROWS quads, one
// below the other, whose windows overlap, and the compiler shares their loads.

INLINE void load_tile(__local float* cells, SOURCE, int2 corner, bool inside) {
#pragma unroll 8
  for (int round = 0; round * ITEMS < HELD_QUADS * HELD_ROWS; ++round) {
    // Work-items that are left over load the last quad again, which costs less than a branch.
    const uint piece = LESSER(round * ITEMS + ITEM, HELD_QUADS * HELD_ROWS - 1);
    const int2 place = (int2)(piece % HELD_QUADS * 4, piece / HELD_QUADS);
    const colour quad = inside ? fetch_quad(FROM_SOURCE, corner + place, true)
                               : fetch_any_quad(FROM_SOURCE, corner + place);
    if (round * ITEMS + ITEM == piece) {
#pragma unroll
      for (int i = 0; i < 4 * CHANNELS; ++i) {
        cells[i / 4 * PLANE_CELLS + place.y * ROW_CELLS + COLUMN(place.x) + COLUMN(i % 4)] =
            LANE(channel_of(quad, i / 4, CHANNELS), i % 4);
      }
    }
  }
}

INLINE void filter_rows(colour* result, __local const float* held, PARAMETERS) {
#if RANKS
  lanes found[ROWS][CHANNELS] = {{0.0f}};
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
#pragma unroll 1
    for (int lane = 0; lane < (BY_LANES ? 4 : 1); ++lane) {
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
        const samples value =
            filter(held + c * PLANE_CELLS + row * ROW_CELLS, lane, WITH_PARAMETERS);
#if BY_LANES
        found[row][c] = (lanes)(found[row][c].yzw, value);
#else
        found[row][c] = value;
#endif
      }
    }
  }
#endif
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
#if RANKS
    result[row] = colour_of(found[row], CHANNELS, WHITE);
#else
    result[row] = filter(held + row * ROW_CELLS, 0, WITH_PARAMETERS);
#endif
  }
}

// `shift` leads from the target to the source.
__kernel void run(SOURCE, TARGET, PARAMETERS, int2 shift, __local float* cells) {
  const int2 tile = TILE_INDEX * (int2)(TILE_WIDTH, TILE_HEIGHT);
  const int2 corner = tile + shift - (int2)(MARGIN, RADIUS_Y);
  if (has_plain_quads(FROM_SOURCE, corner, (int2)(4 * HELD_QUADS, HELD_ROWS))) {
    load_tile(cells, FROM_SOURCE, corner, true);
  } else {
    load_tile(cells, FROM_SOURCE, corner, false);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH_PIECE(piece, TILE_WIDTH / 4 * TILE_HEIGHT / ROWS) {
    const int2 place =
        (int2)((uint)piece % (TILE_WIDTH / 4) * 4, (uint)piece / (TILE_WIDTH / 4) * ROWS);
    if (is_inside(tile + place, target_size)) {
      colour result[ROWS];
      filter_rows(result, cells + (RADIUS_Y + place.y) * ROW_CELLS + COLUMN(place.x),
                  WITH_PARAMETERS);
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
        write_quad(TO_TARGET, tile + place + (int2)(0, row), result[row], WITH_PARAMETERS);
      }
    }
  }
}
