// The types of the pixel schedule: a work-item holds one pixel.
// Provides: LANES, FLAT, lanes, int_lanes, colour, red, green, blue, alpha, LANE_INDEX, as_lanes,
//   as_ints, to_lanes, to_ints, make_colour, gather, look_up, samples, keys, tallies,
//   KEYS_ARE_FLOAT_BITS, as_keys, as_samples, to_keys, to_samples, to_tallies.

#define LANES 1
#define FLAT 0

typedef float lanes; // One channel of the pixels in hand.
typedef int int_lanes;
typedef float4 colour;
#define red x
#define green y
#define blue z
#define alpha w

#define LANE_INDEX 0
#define as_lanes as_float
#define as_ints as_int
#define to_lanes(value) ((float)(value))
#define to_ints(value) ((int)(value))

INLINE colour make_colour(lanes x, lanes y, lanes z, lanes w) { return (float4)(x, y, z, w); }

INLINE lanes gather(__global const float* table, int_lanes index) { return table[index]; }
#define look_up gather

// What the rank filters compare, the same as unsigned integers in order, and counts of them.
typedef float4 samples;
typedef uint4 keys;
typedef uint4 tallies;
#define KEYS_ARE_FLOAT_BITS (!SOURCE_IS_WHOLE)
#define as_keys as_uint4
#define as_samples as_float4
#define to_keys convert_uint4
#define to_samples convert_float4
#define to_tallies(value) (value)
