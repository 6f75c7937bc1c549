// A work-item folds one long stretch of a column of quads.
// Needs: FOLD_START, ITEM, ITEMS, LONG_TOTAL, SHORT_TOTAL, TILE_INDEX, TILE_KERNEL, TOTAL, TOTALS,
//   WITH_TOTALS, plain_quads_in_*, quad_of_*.
// Provides: run.

INLINE void store_total(TOTALS, int index, int quad, colour total) {
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    TOTAL(index, quad, c) = channel_of(total, c, CHANNELS);
  }
}

INLINE colour short_total(SOURCE, int2 at, bool inside) {
  colour total = uniform_colour(FOLD_START);
#pragma unroll 4
  for (int row = 0; row < 8; ++row) {
    const colour quad = quad_of_source(FROM_SOURCE, at + (int2)(0, row), inside);
    total = FOLD_COLOURS(total, quad);
  }
  return total;
}

TILE_KERNEL run(SOURCE, TOTALS) {
  const int quad = TILE_INDEX.x * ITEMS + ITEM;
  if (4 * quad >= source_size.x) {
    return;
  }
  const uint first = 64 * TILE_INDEX.y;
  colour total = uniform_colour(FOLD_START);
#pragma unroll 1
  for (uint row = first; row < first + 64; row += 8) {
    const int2 at = (int2)(4 * quad, top + row);
    const colour part = plain_quads_in_source(FROM_SOURCE, at, (int2)(4, 8))
                            ? short_total(FROM_SOURCE, at, true)
                            : short_total(FROM_SOURCE, at, false);
    store_total(WITH_TOTALS, SHORT_TOTAL(row), quad, part);
    total = FOLD_COLOURS(total, part);
  }
  store_total(WITH_TOTALS, LONG_TOTAL(first), quad, total);
}
