// How a quad lies in a buffer. OF gives the traits of an input or of the target.
// Provides: WORDS, PIECE, BYTE_OF, IS_ALIGNED, on_background.

// In one plane, a quad has as many words as a pixel has bytes.
#define WORDS(OF) OF(BYTES)
// They move in pieces of four, two or one.
#define PIECE(OF) (WORDS(OF) % 4 == 0 ? 4 : WORDS(OF) % 2 == 0 ? 2 : 1)
// Where a sample starts among the bytes of a quad, with its planes one after the other.
#define BYTE_OF(OF, lane, channel)                                                                 \
  ((lane) * WORDS(OF) + (channel) * (int)sizeof(OF(TYPE)) * (OF(PLANAR) ? 4 : 1))

// Whether the quad that starts at column x of any row is aligned for its pieces.
#define IS_ALIGNED(OF, buffer, pitch, x)                                                           \
  (((uint)(size_t)(buffer) | (uint)(pitch) | (x) * WORDS(OF)) % (4 * PIECE(OF)) == 0)

// The quad with the background in place of its pixels that lie outside the source.
INLINE colour on_background(colour c, int_lanes x, int_lanes y, int2 size, float4 background) {
  const int_lanes inside = x >= 0 && y >= 0 && x < size.x && y < size.y;
  return make_colour(inside ? c.red : (lanes)background.x, inside ? c.green : (lanes)background.y,
                     inside ? c.blue : (lanes)background.z, inside ? c.alpha : (lanes)background.w);
}
