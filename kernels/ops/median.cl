// Needs: IN_STENCIL, KEY_BITS, RADIUS_X, STENCIL, at, key_of, keys, sample_of, samples, tallies,
//   to_keys, to_tallies.
// Provides: filter.

#define SIDE (2 * RADIUS_X + 1)
#define AREA (SIDE * SIDE)

#if RADIUS_X <= 3

#define LONGEST_SORT (RADIUS_X == 3 ? 11 : SIDE)

// Batcher's merge sort has no branches, and the compiler drops whatever is not used.
INLINE void sort(samples* value, int count, int step) {
#pragma unroll
  for (int run = 1; run < LONGEST_SORT; run *= 2) {
#pragma unroll
    for (int gap = run; gap > 0; gap /= 2) {
#pragma unroll
      for (int i = 0; i < LONGEST_SORT; ++i) {
        const int j = i + gap;
        if (j < count && (i ^ j) < 2 * run && (i & gap) == (gap == run ? 0 : gap)) {
          const samples first = value[i * step], second = value[j * step];
          value[i * step] = LOWER(first, second);
          value[j * step] = HIGHER(first, second);
        }
      }
    }
  }
}

INLINE void sort_row(samples* row, int dy, STENCIL) {
#pragma unroll
  for (int x = 0; x < SIDE; ++x) {
    row[x] = at(x - RADIUS_X, dy);
  }
  sort(row, SIDE, 1);
}

// In place of a long loop from -3 to 3, which Intel's GPU compiler would not unroll.
#define WITHIN(limit, call)                                                                        \
  (limit > 2 ? call(-3) : (void)0), (limit > 1 ? call(-2) : (void)0), call(-1), call(0), call(1),  \
      (limit > 1 ? call(2) : (void)0), (limit > 2 ? call(3) : (void)0)

// Once rows, columns and rising diagonals are sorted, the median is that of a few cells; a test
// tries every neighbourhood that could tell otherwise. Neighbourhoods that share a row also share
// its sorting.
INLINE samples filter(STENCIL) {
  samples cell[AREA];
#define SORT_ROW(dy) sort_row(cell + (dy + RADIUS_X) * SIDE, dy, IN_STENCIL)
#define SORT_COLUMN(dx) sort(cell + dx + RADIUS_X, SIDE, SIDE)
#define SORT_DIAGONAL(d)                                                                           \
  sort(cell + SIDE - 1 + (d < 0 ? d : d * SIDE), SIDE - (d < 0 ? -(d) : d), SIDE - 1)
  WITHIN(RADIUS_X, SORT_ROW);
  WITHIN(RADIUS_X, SORT_COLUMN);
  WITHIN(2, SORT_DIAGONAL);
#define DIAGONAL(d, rank) cell[SIDE - 1 + (d < 0 ? d : d * SIDE) + rank * (SIDE - 1)]
#if RADIUS_X == 1
  samples few[] = {DIAGONAL(0, 1)};
#elif RADIUS_X == 2
  samples few[] = {DIAGONAL(-1, 3), DIAGONAL(0, 2), DIAGONAL(1, 0)};
#else
  samples few[] = {DIAGONAL(-2, 4), DIAGONAL(-1, 3), DIAGONAL(-1, 4), DIAGONAL(-1, 5),
                   DIAGONAL(0, 2),  DIAGONAL(0, 3),  DIAGONAL(0, 4),  DIAGONAL(1, 0),
                   DIAGONAL(1, 1),  DIAGONAL(1, 2),  DIAGONAL(2, 0)};
#endif
  const int count = sizeof few / sizeof few[0];
  sort(few, count, 1);
  return few[count / 2];
}

#else

// Finds the median a bit at a time, as the largest key with at most half the neighbourhood below
// it.
INLINE samples filter(STENCIL) {
  keys found = (keys)0;
  for (keys bit = (keys)1 << (keys)(KEY_BITS - 1); bit.x != 0; bit >>= (keys)1) {
    tallies below = (tallies)0;
    for (int dy = -RADIUS_X; dy <= RADIUS_X; ++dy) {
      keys not_below = (keys)SIDE;
      for (int dx = -RADIUS_X; dx <= RADIUS_X; ++dx) {
        not_below -= key_of(at(dx, dy)) < (found | bit) ? (keys)1 : (keys)0;
      }
      below += to_tallies((keys)SIDE - not_below);
    }
    found |= bit & to_keys(below <= (tallies)(AREA / 2) ? ~(tallies)0 : (tallies)0);
  }
  return sample_of(found);
}

#endif
