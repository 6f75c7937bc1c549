// Reads four neighbours. Inside a buffer they come as whole words; elsewhere one by one.

// Whether every quad of an area may be fetched as `inside`. The area's width is whole quads.
INLINE bool has_plain_quads(SOURCE, int2 corner, int2 size) {
  const bool inside = corner.x >= 0 && corner.y >= 0 && corner.x + size.x <= source_size.x &&
                      corner.y + size.y <= source_size.y;
#if SOURCE_IS_IMAGE
  return inside && !SAMPLER_HAS_EDGES;
#else
  return inside && IS_ALIGNED(SOURCE_, source, source_pitch, corner.x);
#endif
}

#if SOURCE_IS_IMAGE

INLINE colour stored_quad(SOURCE, int2 at) {
#define TEXEL(lane) stored_source(FROM_SOURCE, at + (int2)(lane, 0))
  return quad_of(TEXEL(0), TEXEL(1), TEXEL(2), TEXEL(3));
}

#else

INLINE void load_piece(uint* word, __global const uchar* from) {
  if (PIECE(SOURCE_) == 4) {
    const uint4 piece = *(__global const uint4*)from;
    word[0] = piece.x, word[1] = piece.y, word[2] = piece.z, word[3] = piece.w;
  } else if (PIECE(SOURCE_) == 2) {
    const uint2 piece = *(__global const uint2*)from;
    word[0] = piece.x, word[1] = piece.y;
  } else {
    word[0] = *(__global const uint*)from;
  }
}

// The samples that start at these bits of these words.
INLINE lanes samples_in(uint4 words, uint4 bit, uint zero) {
  if (SOURCE_STORES_FLOATS) {
    return as_lanes(words);
  }
  if (HAS_VECTORS) {
    return to_lanes(as_wholes(words >> bit & (uint)SOURCE_WHITE));
  }
  // A GPU converts slowly, so the level goes under an exponent that makes its lowest bit worth 1. A
  // `zero` that the compiler cannot know keeps that in a register, which saves NVIDIA an
  // instruction.
  const uint4 one = as_uint(0x1p23f) - ((bit & 8) << 23) + zero;
  const uint4 level = words >> (bit & 16) & (uint4)((uint)SOURCE_WHITE) << (bit & 8);
  return as_lanes(level | one) - as_lanes(one);
}

INLINE colour stored_quad(SOURCE, int2 at) {
  __global const uchar* start = source + at.y * source_pitch + at.x * WORDS(SOURCE_);
  uint word[PLANES(SOURCE_) * WORDS(SOURCE_)];
#pragma unroll
  for (int i = 0; i < PLANES(SOURCE_) * WORDS(SOURCE_); i += PIECE(SOURCE_)) {
    load_piece(word + i,
               start + i / WORDS(SOURCE_) * source_pitch * source_size.y + i % WORDS(SOURCE_) * 4);
  }
  lanes channel[SOURCE_CHANNELS];
#pragma unroll
  for (int c = 0; c < SOURCE_CHANNELS; ++c) {
#define WORD_OF(lane) word[BYTE_OF(SOURCE_, lane, c) / 4]
#define BIT_OF(lane) (BYTE_OF(SOURCE_, lane, c) % 4 * 8)
    channel[c] = samples_in(FOUR(uint4, WORD_OF), FOUR(uint4, BIT_OF), source_size.x >> 31);
  }
  return colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE);
}

#endif

// Any four pixels, as a filter sees them.
INLINE colour gather(SOURCE, wholes x, wholes y) {
#define GATHERED(lane) stored_or_edge(FROM_SOURCE, (int2)(LANE(x, lane), LANE(y, lane)))
  return working_source(quad_of(GATHERED(0), GATHERED(1), GATHERED(2), GATHERED(3)));
}

// The same for four neighbours, which is rare. A loop takes less code and fewer registers.
INLINE colour fetch_by_pixels(SOURCE, int2 at) {
  float4 a = 0.0f, b = 0.0f, c = 0.0f, d = 0.0f;
#pragma unroll 1
  for (int lane = 0; lane < 4; ++lane) {
    a = b, b = c, c = d, d = stored_or_edge(FROM_SOURCE, at + (int2)(lane, 0));
  }
  return working_source(quad_of(a, b, c, d));
}

// A loop asks `has_plain_quads` once, so that no branch keeps its loads from overlapping.
INLINE colour fetch_quad(SOURCE, int2 at, bool inside) {
  return inside            ? working_source(stored_quad(FROM_SOURCE, at))
         : SOURCE_IS_IMAGE ? gather(FROM_SOURCE, at.x + LANE_INDEX, at.y)
                           : fetch_by_pixels(FROM_SOURCE, at);
}

INLINE colour fetch_any_quad(SOURCE, int2 at) {
  return fetch_quad(FROM_SOURCE, at, has_plain_quads(FROM_SOURCE, at, (int2)(4, 1)));
}

// The quad with the background in place of its pixels that lie outside the source.
INLINE colour on_background(colour c, wholes x, wholes y, int2 size, float4 background) {
  const wholes inside = x >= 0 && y >= 0 && x < size.x && y < size.y;
  return make_colour(inside ? c.red : (lanes)background.x, inside ? c.green : (lanes)background.y,
                     inside ? c.blue : (lanes)background.z, inside ? c.alpha : (lanes)background.w);
}
