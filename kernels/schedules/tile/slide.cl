// Folds a wide neighbourhood down the columns, at nearly the same cost for any radius. The target
// is transposed, so that a second launch of this kernel does the rows and turns the image back.
//
// A work-item makes 4 by 4 pixels. Its four neighbourhoods share all but three rows at either end,
// and most of what they share comes from the totals.
// Needs: FOLD_START, FOR_EACH_PIECE, LONG_TOTAL, ORIGINAL, RANKS, SHORT_TOTAL, TILE_HEIGHT,
//   TILE_INDEX, TILE_KERNEL, TILE_WIDTH, TOTAL, TOTALS, USES_ORIGINAL, WITH_TOTALS, any_quad_of_*,
//   combined, write_block.
// Provides: run.

INLINE colour with_row(colour sum, SOURCE, int x, int y) {
  const colour quad = any_quad_of_source(FROM_SOURCE, (int2)(x, y));
  return FOLD_COLOURS(sum, quad);
}

INLINE colour with_total(colour sum, TOTALS, int index, int quad) {
  lanes channel[CHANNELS];
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    channel[c] = TOTAL(index, quad, c);
  }
  const colour total = colour_of(channel, CHANNELS, WHITE);
  return FOLD_COLOURS(sum, total);
}

// Goes from `outer.x` to `outer.y` in steps, but leaps from `inner.x` to `inner.y`.
#define FOR_EACH_AROUND(row, outer, inner, step)                                                   \
  for (uint done = outer.x, row;                                                                   \
       row = done < inner.x ? done : done + inner.y - inner.x, row < outer.y; done += step)

// The whole stretches of a size that lie in a range of rows.
INLINE uint2 stretches_in(uint2 rows, uint size) {
  const uint2 found = (uint2)(rows.x + size - 1, rows.y) / size * size;
  return found.x < found.y ? found : rows.yy;
}

// `rows` are counted from `top`.
INLINE colour fold_rows(SOURCE, TOTALS, int quad, uint2 rows) {
  const uint2 short_stretches = stretches_in(rows, 8),
              long_stretches = stretches_in(short_stretches, 64);
  colour sum = uniform_colour(FOLD_START);
  for (uint row = long_stretches.x; row < long_stretches.y; row += 64) {
    sum = with_total(sum, WITH_TOTALS, LONG_TOTAL(row), quad);
  }
  FOR_EACH_AROUND(row, short_stretches, long_stretches, 8) {
    sum = with_total(sum, WITH_TOTALS, SHORT_TOTAL(row), quad);
  }
  FOR_EACH_AROUND(row, rows, short_stretches, 1) {
    sum = with_row(sum, FROM_SOURCE, 4 * quad, top + row);
  }
  return sum;
}

// The neighbourhoods that start at row `first` and at the three rows after it.
INLINE void fold_neighbourhoods(colour* sum, SOURCE, TOTALS, int quad, int first, int taps) {
  const int x = 4 * quad, end = first + taps;
  sum[3] = fold_rows(FROM_SOURCE, WITH_TOTALS, quad, (uint2)(first + 3 - top, end - top));
  sum[2] = with_row(sum[3], FROM_SOURCE, x, first + 2);
  sum[1] = with_row(sum[2], FROM_SOURCE, x, first + 1);
  sum[0] = with_row(sum[1], FROM_SOURCE, x, first);
#pragma unroll 1
  for (int more = 1; more < 4; ++more) {
    const colour row = any_quad_of_source(FROM_SOURCE, (int2)(x, end + more - 1));
#define EXTEND(k)                                                                                  \
  if (k >= more)                                                                                   \
  sum[k] = FOLD_COLOURS(sum[k], row)
    EXTEND(1);
    EXTEND(2);
    EXTEND(3);
  }
}

#ifdef USES_ORIGINAL
#define AND_ORIGINAL , ORIGINAL, int2 original_shift
#define FINISHED(sum, at)                                                                          \
  combined(any_quad_of_original(FROM_ORIGINAL, at + original_shift), sum, WITH_PARAMETERS)
#else
#define AND_ORIGINAL
#define FINISHED(sum, at) sum
#endif

// The neighbourhood of the target's column x starts at the source's row `x + shift`. Work-items
// start `phase` columns early, so that they add in the same order however the image was divided.
TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, TOTALS, int shift, int phase, int taps,
                float weight AND_ORIGINAL) {
  FOR_EACH_PIECE(piece, TILE_WIDTH * TILE_HEIGHT / 16) {
    const int quad = TILE_INDEX.y * (TILE_HEIGHT / 4) + piece % (TILE_HEIGHT / 4);
    const int x = TILE_INDEX.x * TILE_WIDTH + piece / (TILE_HEIGHT / 4) * 4 - phase;
    if (4 * quad >= source_size.x || x >= target_size.x) {
      continue;
    }
    colour block[4];
    fold_neighbourhoods(block, FROM_SOURCE, WITH_TOTALS, quad, x + shift, taps);
    transpose(block);
#define WEIGH(row)                                                                                 \
  block[row] = FINISHED(scaled(block[row], RANKS ? 1.0f : weight), (int2)(x, 4 * quad + row))
    FOUR_TIMES(WEIGH);
    write_block(TO_TARGET, (int2)(x, 4 * quad), block, 4, WITH_PARAMETERS);
  }
}
