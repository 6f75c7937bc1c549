// The types of the tile schedule: a work-item holds a quad, which is four neighbours in a row.
// A quad of any pixel format is a whole number of 32-bit words.

#define LANES 4
#define FLAT 0

typedef float4 lanes; // One channel of the pixels in hand.
typedef int4 wholes;
typedef struct {
  lanes x, y, z, w;
} colour;

#define LANE_INDEX ((int4)(0, 1, 2, 3))
#define as_lanes as_float4
#define as_wholes as_int4

INLINE lanes to_lanes(wholes value) { return (lanes)(value.x, value.y, value.z, value.w); }

INLINE colour make_colour(lanes x, lanes y, lanes z, lanes w) {
  const colour made = {x, y, z, w};
  return made;
}

INLINE lanes look_up(__global const float* table, wholes index) {
  return (lanes)(table[index.x], table[index.y], table[index.z], table[index.w]);
}

#define LANE(vector, index)                                                                        \
  ((index) == 0 ? (vector).x : (index) == 1 ? (vector).y : (index) == 2 ? (vector).z : (vector).w)

// The vector of `of(0)` to `of(3)`.
#define FOUR(type, of) ((type)(of(0), of(1), of(2), of(3)))

// Between a quad and its pixels, each of which is red, green, blue and alpha.
INLINE colour quad_of(float4 a, float4 b, float4 c, float4 d) {
  return make_colour((lanes)(a.x, b.x, c.x, d.x), (lanes)(a.y, b.y, c.y, d.y),
                     (lanes)(a.z, b.z, c.z, d.z), (lanes)(a.w, b.w, c.w, d.w));
}

INLINE float4 pixel_of(colour quad, int lane) {
  return (float4)(LANE(quad.x, lane), LANE(quad.y, lane), LANE(quad.z, lane), LANE(quad.w, lane));
}

// One column of four quads that lie one below the other. On a GPU it only renames registers.
INLINE colour column_of(const colour* rows, int lane) {
  return quad_of(pixel_of(rows[0], lane), pixel_of(rows[1], lane), pixel_of(rows[2], lane),
                 pixel_of(rows[3], lane));
}
