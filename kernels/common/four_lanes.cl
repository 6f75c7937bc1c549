// The types of the tile schedule: a work-item holds a quad, which is four neighbours in a row.
// A quad of any pixel format is a whole number of 32-bit words.
// Needs: AVOIDS_STRUCTS.
// Provides: LANES, FLAT, lanes, int_lanes, LANE_INDEX, as_lanes, as_ints, to_lanes, to_ints,
//   gather, colour, make_colour, look_up, FOUR, FOUR_TIMES, quad_of, pixel_of, transpose.

#define LANES 4
#define FLAT 0

typedef float4 lanes; // One channel of the pixels in hand.
typedef int4 int_lanes;

#define LANE_INDEX ((int4)(0, 1, 2, 3))
#define as_lanes as_float4
#define as_ints as_int4

INLINE lanes to_lanes(int_lanes value) { return (lanes)(value.x, value.y, value.z, value.w); }
INLINE int_lanes to_ints(lanes value) {
  return (int_lanes)((int)value.x, (int)value.y, (int)value.z, (int)value.w);
}

// Compilers find it easier to drop a struct's unused channels. But Mesa 25.0 loses a write to a
// struct that is copied and then written again.
#ifdef AVOIDS_STRUCTS
typedef float16 colour;
#define red s0123
#define green s4567
#define blue s89ab
#define alpha scdef

INLINE colour make_colour(lanes r, lanes g, lanes b, lanes a) { return (colour)(r, g, b, a); }
#else
typedef struct {
  lanes red, green, blue, alpha;
} colour;

INLINE colour make_colour(lanes r, lanes g, lanes b, lanes a) {
  const colour made = {r, g, b, a};
  return made;
}
#endif

INLINE lanes gather(__global const float* table, int_lanes index) {
  return (lanes)(table[index.x], table[index.y], table[index.z], table[index.w]);
}
#define look_up gather

// The vector of `of(0)` to `of(3)`.
#define FOUR(type, of) ((type)(of(0), of(1), of(2), of(3)))

// In place of a long loop over an array: Intel's compiler would not unroll it, and the array would
// then lie in memory.
#define FOUR_TIMES(statement)                                                                      \
  statement(0);                                                                                    \
  statement(1);                                                                                    \
  statement(2);                                                                                    \
  statement(3)

// Between a quad and its pixels, each of which is red, green, blue and alpha.
INLINE colour quad_of(float4 a, float4 b, float4 c, float4 d) {
  return make_colour((lanes)(a.x, b.x, c.x, d.x), (lanes)(a.y, b.y, c.y, d.y),
                     (lanes)(a.z, b.z, c.z, d.z), (lanes)(a.w, b.w, c.w, d.w));
}

INLINE float4 pixel_of(colour quad, int lane) {
  return (float4)(LANE(quad.red, lane), LANE(quad.green, lane), LANE(quad.blue, lane),
                  LANE(quad.alpha, lane));
}

// Of a block, which is four quads that lie one below the other. On a GPU it only renames registers.
INLINE void transpose(colour* block) {
#define COLUMN_OF(lane)                                                                            \
  quad_of(pixel_of(block[0], lane), pixel_of(block[1], lane), pixel_of(block[2], lane),            \
          pixel_of(block[3], lane))
  const colour a = COLUMN_OF(0), b = COLUMN_OF(1), c = COLUMN_OF(2), d = COLUMN_OF(3);
  block[0] = a, block[1] = b, block[2] = c, block[3] = d;
}
