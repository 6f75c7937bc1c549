// Between `count` vectors of interleaved samples and one vector per channel. In a list of picks,
// 0 to 15 are the lanes of the first vector and 16 to 31 those of the second.
// Provides: deinterleave, interleave, transpose_fours, load_triples, store_triples.

#define EVENS 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define ODDS 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31

// Since 16 is 1 more than a multiple of 3, each lane holds a different colour in each of three
// vectors. Choosing by lane collects a colour, and one shuffle puts it in order.
#define SORT_RED 0, 3, 6, 9, 12, 15, 2, 5, 8, 11, 14, 1, 4, 7, 10, 13
#define SORT_GREEN 1, 4, 7, 10, 13, 0, 3, 6, 9, 12, 15, 2, 5, 8, 11, 14
#define SORT_BLUE 2, 5, 8, 11, 14, 1, 4, 7, 10, 13, 0, 3, 6, 9, 12, 15
#define SPREAD_RED 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10, 5
#define SPREAD_GREEN 5, 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10
#define SPREAD_BLUE 10, 5, 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15

INLINE lanes by_lane(lanes first, lanes second, lanes third) {
  return LANE_INDEX % 3 == 0 ? first : LANE_INDEX % 3 == 1 ? second : third;
}

INLINE void deinterleave(lanes* v, int count) {
  const lanes a = v[0], b = v[1 % count], c = v[2 % count], d = v[3 % count];
  if (count == 2) {
    v[0] = SHUFFLE(a, b, EVENS);
    v[1] = SHUFFLE(a, b, ODDS);
  } else if (count == 3) {
    v[0] = SHUFFLE(by_lane(a, c, b), a, SORT_RED);
    v[1] = SHUFFLE(by_lane(b, a, c), a, SORT_GREEN);
    v[2] = SHUFFLE(by_lane(c, b, a), a, SORT_BLUE);
  } else if (count == 4) {
    v[0] = SHUFFLE(SHUFFLE(a, b, EVENS), SHUFFLE(c, d, EVENS), EVENS);
    v[1] = SHUFFLE(SHUFFLE(a, b, ODDS), SHUFFLE(c, d, ODDS), EVENS);
    v[2] = SHUFFLE(SHUFFLE(a, b, EVENS), SHUFFLE(c, d, EVENS), ODDS);
    v[3] = SHUFFLE(SHUFFLE(a, b, ODDS), SHUFFLE(c, d, ODDS), ODDS);
  }
}

INLINE void interleave(lanes* v, int count) {
  const lanes r = v[0], g = v[1 % count], b = v[2 % count], a = v[3 % count];
  if (count == 2) {
    v[0] = SHUFFLE(r, g, ZIP_LOW);
    v[1] = SHUFFLE(r, g, ZIP_HIGH);
  } else if (count == 3) {
    const lanes red = SHUFFLE(r, r, SPREAD_RED);
    const lanes green = SHUFFLE(g, g, SPREAD_GREEN);
    const lanes blue = SHUFFLE(b, b, SPREAD_BLUE);
    v[0] = by_lane(red, green, blue);
    v[1] = by_lane(green, blue, red);
    v[2] = by_lane(blue, red, green);
  } else if (count == 4) {
    v[0] = SHUFFLE(SHUFFLE(r, b, ZIP_LOW), SHUFFLE(g, a, ZIP_LOW), ZIP_LOW);
    v[1] = SHUFFLE(SHUFFLE(r, b, ZIP_LOW), SHUFFLE(g, a, ZIP_LOW), ZIP_HIGH);
    v[2] = SHUFFLE(SHUFFLE(r, b, ZIP_HIGH), SHUFFLE(g, a, ZIP_HIGH), ZIP_LOW);
    v[3] = SHUFFLE(SHUFFLE(r, b, ZIP_HIGH), SHUFFLE(g, a, ZIP_HIGH), ZIP_HIGH);
  }
}

#define LOW_SINGLES 0, 16, 1, 17, 4, 20, 5, 21, 8, 24, 9, 25, 12, 28, 13, 29
#define HIGH_SINGLES 2, 18, 3, 19, 6, 22, 7, 23, 10, 26, 11, 27, 14, 30, 15, 31
#define LOW_PAIRS 0, 1, 16, 17, 4, 5, 20, 21, 8, 9, 24, 25, 12, 13, 28, 29
#define HIGH_PAIRS 2, 3, 18, 19, 6, 7, 22, 23, 10, 11, 26, 27, 14, 15, 30, 31

// Turns each group of four lanes of four vectors about its diagonal.
INLINE void transpose_fours(lanes* v) {
  const lanes a = SHUFFLE(v[0], v[1], LOW_SINGLES);
  const lanes b = SHUFFLE(v[0], v[1], HIGH_SINGLES);
  const lanes c = SHUFFLE(v[2], v[3], LOW_SINGLES);
  const lanes d = SHUFFLE(v[2], v[3], HIGH_SINGLES);
  v[0] = SHUFFLE(a, c, LOW_PAIRS);
  v[1] = SHUFFLE(a, c, HIGH_PAIRS);
  v[2] = SHUFFLE(b, d, LOW_PAIRS);
  v[3] = SHUFFLE(b, d, HIGH_PAIRS);
}

// Between 48 bytes of RGB and a pixel in each lane. Moving words and then bytes within groups of
// four words takes half the instructions that shuffling floats does.
#ifdef PICK_BYTES
#define WIDEN_TRIPLES(i)                                                                           \
  i, i + 1, i + 2, -1, i + 3, i + 4, i + 5, -1, i + 6, i + 7, i + 8, -1, i + 9, i + 10, i + 11, -1
#define NARROW_TRIPLES(i)                                                                          \
  i, i + 1, i + 2, i + 4, i + 5, i + 6, i + 8, i + 9, i + 10, i + 12, i + 13, i + 14, -1, -1, -1, -1

INLINE bits load_triples(__global const uchar* from) {
  const bits groups = __builtin_shufflevector(LOAD(uint, 8, from), LOAD(uint, 8, from + 16), 0, 1,
                                              2, -1, 3, 4, 5, -1, 6, 7, 12, -1, 13, 14, 15, -1);
  return PICK_BYTES(groups, WIDEN_TRIPLES);
}

INLINE void store_triples(bits pixels, __global uchar* to) {
  const bits groups = PICK_BYTES(pixels, NARROW_TRIPLES);
  const bits words = __builtin_shufflevector(groups, groups, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14,
                                             -1, -1, -1, -1);
  STORE(uint, 8, words.lo, to);
  STORE(uint, 4, words.hi.lo, to + 32);
}
#endif
