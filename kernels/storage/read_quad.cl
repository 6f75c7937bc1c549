// Reads four neighbours. Inside a buffer they come as whole words; elsewhere one by one.
// Needs: BYTE_OF, IS_ALIGNED, PIECE, WORDS, edged_*, stored_*, working_*.
// Provides: plain_quads_in_*, gather_*, quad_of_*, any_quad_of_*.

// Whether every quad of an area may be fetched as `inside`. The area's width is whole quads.
INLINE bool NAMED(plain_quads_in)(INPUT, int2 corner, int2 size) {
  const bool inside = corner.x >= 0 && corner.y >= 0 && corner.x + size.x <= input_size.x &&
                      corner.y + size.y <= input_size.y;
#if TRAIT(IS_IMAGE)
  return inside && !TRAIT(HAS_SAMPLER);
#else
  return inside && IS_ALIGNED(TRAIT, input, input_pitch, corner.x);
#endif
}

#if TRAIT(IS_IMAGE)

INLINE colour NAMED(stored_quad_of)(INPUT, int2 at) {
#define TEXEL(lane) NAMED(stored)(FROM_INPUT, at + (int2)(lane, 0))
  return quad_of(TEXEL(0), TEXEL(1), TEXEL(2), TEXEL(3));
}

#else

INLINE void NAMED(load_piece_of)(uint* word, __global const uchar* from) {
  if (PIECE(TRAIT) == 4) {
    const uint4 piece = *(__global const uint4*)from;
    word[0] = piece.x, word[1] = piece.y, word[2] = piece.z, word[3] = piece.w;
  } else if (PIECE(TRAIT) == 2) {
    const uint2 piece = *(__global const uint2*)from;
    word[0] = piece.x, word[1] = piece.y;
  } else {
    word[0] = *(__global const uint*)from;
  }
}

// The samples that start at these bits of these words.
INLINE lanes NAMED(samples_in)(uint4 words, uint4 bit, uint zero) {
  if (TRAIT(STORES_FLOATS)) {
    return as_lanes(words);
  }
  if (HAS_VECTORS) {
    return to_lanes(as_ints(words >> bit & (uint)TRAIT(WHITE)));
  }
  // A GPU converts slowly, so the level goes under an exponent that makes its lowest bit worth 1. A
  // `zero` that the compiler cannot know keeps that in a register, which saves NVIDIA an
  // instruction.
  const uint4 one = as_uint(0x1p23f) - ((bit & 8) << 23) + zero;
  const uint4 level = words >> (bit & 16) & (uint4)((uint)TRAIT(WHITE)) << (bit & 8);
  return as_lanes(level | one) - as_lanes(one);
}

INLINE colour NAMED(stored_quad_of)(INPUT, int2 at) {
  __global const uchar* start = input + at.y * input_pitch + at.x * WORDS(TRAIT);
  uint word[TRAIT(PLANES) * WORDS(TRAIT)];
#pragma unroll
  for (int i = 0; i < TRAIT(PLANES) * WORDS(TRAIT); i += PIECE(TRAIT)) {
    NAMED(load_piece_of)(word + i, start + i / WORDS(TRAIT) * input_pitch * input_size.y +
                                       i % WORDS(TRAIT) * 4);
  }
  lanes channel[TRAIT(CHANNELS)];
#pragma unroll
  for (int c = 0; c < TRAIT(CHANNELS); ++c) {
#define WORD_OF(lane) word[BYTE_OF(TRAIT, lane, c) / 4]
#define BIT_OF(lane) (BYTE_OF(TRAIT, lane, c) % 4 * 8)
    channel[c] = NAMED(samples_in)(FOUR(uint4, WORD_OF), FOUR(uint4, BIT_OF), input_size.x >> 31);
  }
  return colour_of(channel, TRAIT(CHANNELS), TRAIT(WHITE));
}

#endif

// Any four pixels, as a filter sees them.
INLINE colour NAMED(gather)(INPUT, int_lanes x, int_lanes y) {
#define GATHERED(lane) NAMED(edged)(FROM_INPUT, (int2)(LANE(x, lane), LANE(y, lane)))
  return NAMED(working)(quad_of(GATHERED(0), GATHERED(1), GATHERED(2), GATHERED(3)));
}

// The same for four neighbours, which is rare. A loop takes less code and fewer registers.
INLINE colour NAMED(four_pixels_of)(INPUT, int2 at) {
  float4 a = 0.0f, b = 0.0f, c = 0.0f, d = 0.0f;
#pragma unroll 1
  for (int lane = 0; lane < 4; ++lane) {
    a = b, b = c, c = d, d = NAMED(edged)(FROM_INPUT, at + (int2)(lane, 0));
  }
  return NAMED(working)(quad_of(a, b, c, d));
}

// A loop asks `NAMED(plain_quads_in)` once, so that no branch keeps its loads from overlapping.
INLINE colour NAMED(quad_of)(INPUT, int2 at, bool inside) {
  return inside            ? NAMED(working)(NAMED(stored_quad_of)(FROM_INPUT, at))
         : TRAIT(IS_IMAGE) ? NAMED(gather)(FROM_INPUT, at.x + LANE_INDEX, at.y)
                           : NAMED(four_pixels_of)(FROM_INPUT, at);
}

INLINE colour NAMED(any_quad_of)(INPUT, int2 at) {
  return NAMED(quad_of)(FROM_INPUT, at, NAMED(plain_quads_in)(FROM_INPUT, at, (int2)(4, 1)));
}
