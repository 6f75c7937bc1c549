// Each column and each row of the target names a column or row of the source. A work-item moves a
// block of 4 by 4 pixels, so that even a quarter turn both reads and writes along rows.
// Needs: FOR_EACH_PIECE, MIRRORS, TILE_HEIGHT, TILE_INDEX, TILE_KERNEL, TILE_WIDTH, TRANSPOSES,
//   WINDOW_SHIFT, gather_*, is_inside, on_background, plain_quads_in_*, quad_of_*, write_block.
// Provides: in_order, run.

INLINE colour in_order(colour c) {
  return MIRRORS ? make_colour(c.red.wzyx, c.green.wzyx, c.blue.wzyx, c.alpha.wzyx) : c;
}

// The pixels at columns x of each of the rows y. Both are in order, one way or the other.
INLINE void fetch_block(colour* block, SOURCE, int_lanes x, int_lanes y, float4 background) {
  const int2 corner = (int2)(LESSER(x.x, x.w), LESSER(y.x, y.w));
  const int2 size = (int2)(4, GREATER(y.x, y.w) + 1 - corner.y);
  const int step = MIRRORS ? -1 : 1;
  const bool are_neighbours = x.y - x.x == step && x.z - x.y == step && x.w - x.z == step;
  if (are_neighbours && plain_quads_in_source(FROM_SOURCE, corner, size)) {
#define PLAIN_ROW(row)                                                                             \
  block[row] = in_order(quad_of_source(FROM_SOURCE, (int2)(corner.x, LANE(y, row)), true))
    FOUR_TIMES(PLAIN_ROW);
  } else {
#define ANY_ROW(row)                                                                               \
  block[row] = on_background(gather_source(FROM_SOURCE, x, LANE(y, row)), x, LANE(y, row),         \
                             source_size, background)
    FOUR_TIMES(ANY_ROW);
  }
}

TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, __global const int4* of_columns,
                __global const int4* of_rows, float4 background) {
  FOR_EACH_PIECE(piece, TILE_WIDTH * TILE_HEIGHT / 16) {
    const int2 at = TILE_INDEX * (int2)(TILE_WIDTH, TILE_HEIGHT) +
                    4 * (int2)(piece % (TILE_WIDTH / 4), piece / (TILE_WIDTH / 4));
    if (is_inside(at, target_size)) {
      const int_lanes x = of_columns[at.x / 4] + WINDOW_SHIFT.x,
                      y = of_rows[at.y / 4] + WINDOW_SHIFT.y;
      colour block[4];
      fetch_block(block, FROM_SOURCE, TRANSPOSES ? y : x, TRANSPOSES ? x : y, background);
      if (TRANSPOSES) {
        transpose(block);
      }
      write_block(TO_TARGET, at, block, 4, WITH_PARAMETERS);
    }
  }
}
