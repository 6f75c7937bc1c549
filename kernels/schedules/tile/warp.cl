// A work-group loads the box around its tile's slanted footprint in the source.
// Needs: FOR_EACH_PIECE, FROM_TAP_SOURCE, ITEM, ITEMS, TAPS_BEFORE, TAPS_X, TAPS_Y, TILE_HEIGHT,
//   TILE_INDEX, TILE_KERNEL, TILE_WIDTH, WARP, WITH_WARP, background_of, bounds_of, interpolate,
//   is_inside, on_background, plain_quads_in_*, position_at, quad_of_*, write_quad.
// Provides: run.

INLINE void load_box(__local float4* box, int2 size, SOURCE, int2 corner, float4 background,
                     bool inside) {
  // Dividing by a float is exact for so few pieces, and several times faster.
  const int quads = size.x / 4;
  const float inverse_quads = 1.0f / quads;
#pragma unroll 4
  for (int piece = ITEM; piece < quads * size.y; piece += ITEMS) {
    const int row = (piece + 0.5f) * inverse_quads;
    const int2 at = corner + (int2)(4 * (piece - row * quads), row);
    colour quad = quad_of(background, background, background, background);
    if (inside || plain_quads_in_source(FROM_SOURCE, at, (int2)(4, 1))) {
      quad = quad_of_source(FROM_SOURCE, at, true);
    } else if (is_inside(at + (int2)(3, 0), source_size + (int2)(3, 0))) {
      quad = on_background(quad_of_source(FROM_SOURCE, at, false), at.x + LANE_INDEX, at.y,
                           source_size, background);
    }
#pragma unroll
    for (int lane = 0; lane < 4; ++lane) {
      (box + 4 * piece + row)[lane] = pixel_of(quad, lane);
    }
  }
}

// The box is whole quads wide. An extra cell in each row spreads a column over the memory's banks.
TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, WARP, int2 box_size, __local float4* box) {
  const int2 tile_size = (int2)(TILE_WIDTH, TILE_HEIGHT);
  const int2 first = TILE_INDEX * tile_size;
  const int2 last = first + tile_size - 1;
  const int2 least = bounds_of(WITH_WARP, first, last).xy;
  const int2 corner = (int2)((least.x - TAPS_BEFORE(TAPS_X)) & ~3, least.y - TAPS_BEFORE(TAPS_Y));
  const int box_pitch = box_size.x + 1;
  const float4 background = pixel_of(background_of(stored_background), 0);
  const bool misses = !is_inside(corner + box_size, source_size + box_size);
  if (plain_quads_in_source(FROM_SOURCE, corner, box_size)) {
    load_box(box, box_size, FROM_SOURCE, corner, background, true);
  } else if (!misses) {
    load_box(box, box_size, FROM_SOURCE, corner, background, false);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Down eight rows first: along a row, neighbouring quads would meet in the same banks.
  FOR_EACH_PIECE(piece, TILE_WIDTH / 4 * TILE_HEIGHT) {
    const uint column = (uint)piece / 8;
    const int2 at =
        first + (int2)(column % (TILE_WIDTH / 4) * 4, column / (TILE_WIDTH / 4) * 8 + piece % 8);
    if (is_inside(at, target_size)) {
      write_quad(TO_TARGET, at,
                 misses ? background_of(stored_background)
                        : interpolate(FROM_TAP_SOURCE, position_at(WITH_WARP, 0, at.x, at.y),
                                      position_at(WITH_WARP, 1, at.x, at.y)),
                 WITH_PARAMETERS);
    }
  }
}
