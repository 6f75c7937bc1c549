// Arithmetic on vectors of eight pairs of 16-bit numbers. Each function is one instruction of AVX2,
// whose two halves work apart.
// Provides: dot_with, dot_pairs, rounded_product, picked_levels, lower_pairs, upper_pairs,
//   packed_shorts, packed_bytes, turned_bytes, interleave_three.

INLINE int8 dot_with(int8 pairs, int8 weights) {
#ifdef DOT_PAIRS
  return DOT_PAIRS(pairs, weights);
#else
  return CONVERT(int, 8, as_short16(pairs).even) * CONVERT(int, 8, as_short16(weights).even) +
         (pairs >> 16) * (weights >> 16);
#endif
}

INLINE int8 dot_pairs(int8 pairs, short first, short second) {
  return dot_with(pairs, (int8)as_int((short2)(first, second)));
}

// Each number of `a` times the same of `b` over 32768, to the nearest.
INLINE int8 rounded_product(int8 a, int8 b) {
#ifdef ROUNDED_PRODUCT
  return ROUNDED_PRODUCT(a, b);
#else
  const int16 product = CONVERT(int, 16, as_short16(a)) * CONVERT(int, 16, as_short16(b));
  return as_int8(CONVERT(short, 16, (product + (1 << 14)) >> 15));
#endif
}

// Each pick is SHRT_MIN plus the place of a byte in its own half, and gives that byte.
INLINE int8 picked_levels(int8 bytes, int8 picks) {
#ifdef PICK_IN_HALVES
  return PICK_IN_HALVES(bytes, picks);
#else
#define PICKED(side) as_int4(shuffle(as_uchar16(bytes.side), as_uchar16(picks.side)))
  return (int8)(PICKED(lo), PICKED(hi)) & 0x00ff00ff;
#endif
}

// In each half, the first or the last four of `a`, each paired with the same of `b`.
#define BESIDE(i, j, k, l) a.i, b.i, a.j, b.j, a.k, b.k, a.l, b.l
INLINE int8 lower_pairs(short16 a, short16 b) {
  return as_int8((short16)(BESIDE(s0, s1, s2, s3), BESIDE(s8, s9, sa, sb)));
}
INLINE int8 upper_pairs(short16 a, short16 b) {
  return as_int8((short16)(BESIDE(s4, s5, s6, s7), BESIDE(sc, sd, se, sf)));
}

// Four of `a`, four of `b`, and the same from their upper halves, each clamped to 16 bits.
INLINE int8 packed_shorts(int8 a, int8 b) {
#ifdef PACK_SHORTS
  return PACK_SHORTS(a, b);
#else
  return as_int8(
      CONVERT(short, 16, clamp((int16)(a.lo, b.lo, a.hi, b.hi), (int16)SHRT_MIN, (int16)SHRT_MAX)));
#endif
}

// The same from 16 bits to bytes.
INLINE int8 packed_bytes(int8 a, int8 b) {
#ifdef PACK_BYTES
  return PACK_BYTES(a, b);
#else
#define BYTES_OF(lower, upper)                                                                     \
  as_int4(CONVERT(uchar, 16, clamp(as_short16((int8)(lower, upper)), (short16)0, (short16)255)))
  return (int8)(BYTES_OF(a.lo, b.lo), BYTES_OF(a.hi, b.hi));
#endif
}

// Each half is four rows of four bytes, and is turned about its diagonal.
INLINE int8 turned_bytes(int8 words) {
#ifdef PICK_IN_HALVES
  return PICK_IN_HALVES(words, (int8)(0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703, 0x0c080400,
                                      0x0d090501, 0x0e0a0602, 0x0f0b0703));
#else
  return (int8)(as_int4(as_uchar16(words.lo).s048c159d26ae37bf),
                as_int4(as_uchar16(words.hi).s048c159d26ae37bf));
#endif
}

// In each half, the 16-bit numbers of `a`, `b` and `c` in turn.
INLINE void interleave_three(int8 a, int8 b, int8 c, int8* thirds) {
  // Once each has its numbers in this order, no lane is wanted twice.
#define IN_HALVES(value, lower, upper) ((short16)(as_short16(value).lower, as_short16(value).upper))
  short16 first = IN_HALVES(a, s03614725, s8be9cfad);
  short16 second = IN_HALVES(b, s50361472, sd8be9cfa);
  short16 third = IN_HALVES(c, s25036147, sad8be9cf);
  const short16 turn = (short16)(0, 1, 2, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 2, 0, 1);
#define IN_TURN(x, y, z) as_int8(turn == (short)0 ? x : turn == (short)1 ? y : z)
  thirds[0] = IN_TURN(first, second, third);
  thirds[1] = IN_TURN(third, first, second);
  thirds[2] = IN_TURN(second, third, first);
}
