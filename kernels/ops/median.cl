#define SIDE (2 * RADIUS_X + 1)
#define AREA (SIDE * SIDE)

#if RADIUS_X <= 3

// Batcher's merge sort has no branches, and the compiler drops what the middle does not need.
INLINE samples filter(WINDOW) {
  samples value[AREA];
#pragma unroll
  for (int i = 0; i < AREA; ++i) {
    value[i] = at(i % SIDE - RADIUS_X, i / SIDE - RADIUS_X);
  }
#pragma unroll
  for (int run = 1; run < AREA; run *= 2) {
#pragma unroll
    for (int gap = run; gap > 0; gap /= 2) {
#pragma unroll
      for (int i = 0; i < AREA; ++i) {
        const int j = i + gap;
        if (j < AREA && (i ^ j) < 2 * run && (i & gap) == (gap == run ? 0 : gap)) {
          const samples first = value[i], second = value[j];
          value[i] = LESSER(first, second);
          value[j] = GREATER(first, second);
        }
      }
    }
  }
  return value[AREA / 2];
}

#else

#if KEYS_ARE_FLOAT_BITS
#define KEY_BITS 32
// Negative floats have every bit flipped and the others their sign, which puts them in order.
INLINE keys key_of(samples value) { return as_keys(value) ^ (-(as_keys(value) >> 31) | 1u << 31); }
INLINE samples sample_of(keys key) { return as_samples(key ^ (((key >> 31) - 1) | 1u << 31)); }
#else
#define KEY_BITS (WHITE == 255.0f ? 8 : 16)
INLINE keys key_of(samples value) { return to_keys(value); }
INLINE samples sample_of(keys key) { return to_samples(key); }
#endif

// Finds the median a bit at a time, as the largest key with at most half the window below it.
INLINE samples filter(WINDOW) {
  keys found = (keys)0;
  for (keys bit = (keys)1 << (keys)(KEY_BITS - 1); bit.x != 0; bit >>= (keys)1) {
    tallies below = (tallies)0;
    for (int dy = -RADIUS_X; dy <= RADIUS_X; ++dy) {
      keys in_row = (keys)0;
      for (int dx = -RADIUS_X; dx <= RADIUS_X; ++dx) {
        in_row += key_of(at(dx, dy)) < (found | bit) ? (keys)1 : (keys)0;
      }
      below += to_tallies(in_row);
    }
    found |= bit & to_keys(below <= (tallies)(AREA / 2) ? ~(tallies)0 : (tallies)0);
  }
  return sample_of(found);
}

#endif
