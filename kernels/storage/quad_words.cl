// How a quad lies in a buffer. SIDE is the prefix SOURCE_ or TARGET_.

#define PLANES(SIDE) (SIDE##PLANAR ? SIDE##CHANNELS : 1)
#define SAMPLE_BYTES(SIDE) ((int)sizeof(SIDE##TYPE))
// In one plane: the bytes of a pixel, which is also the number of words in a quad.
#define WORDS(SIDE) (SIDE##CHANNELS / PLANES(SIDE) * SAMPLE_BYTES(SIDE))
// The words of a quad move in pieces of four, two or one.
#define PIECE(SIDE) (WORDS(SIDE) % 4 == 0 ? 4 : WORDS(SIDE) % 2 == 0 ? 2 : 1)
// Where a sample starts among the bytes of a quad, with its planes one after the other.
#define BYTE_OF(SIDE, lane, channel)                                                               \
  ((lane) * WORDS(SIDE) + (channel) * SAMPLE_BYTES(SIDE) * (SIDE##PLANAR ? 4 : 1))

// Whether the quad that starts at column x of any row is aligned for its pieces.
#define IS_ALIGNED(SIDE, buffer, pitch, x)                                                         \
  (((uint)(size_t)(buffer) | (uint)(pitch) | (x) * WORDS(SIDE)) % (4 * PIECE(SIDE)) == 0)
