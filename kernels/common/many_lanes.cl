// The types of the strip schedule: a work-item holds a span of 16 pixels.
//
// If FLAT is set, the pass treats red, green and blue alike, so those three are simply the span's
// 48 samples in the order they are stored, and no shuffle sorts them.
// Provides: NOINLINE, LANES, lanes, int_lanes, bits, colour, LANE_INDEX, as_lanes, as_ints,
//   as_bits, to_lanes, to_ints, make_colour, gather, look_up.

#define NOINLINE static __attribute__((noinline)) FULL_WIDTH
#define LANES 16

typedef float16 lanes; // One channel of the pixels in hand.
typedef int16 int_lanes;
typedef uint16 bits;
typedef struct {
  lanes red, green, blue, alpha;
} colour;

#define LANE_INDEX ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define as_lanes as_float16
#define as_ints as_int16
#define as_bits as_uint16
#define to_lanes(value) CONVERT(float, 16, value)
#define to_ints(value) CONVERT(int, 16, value)

// A vector of `of(lane)`, where `lane` is a component's name.
#define EACH_LANE(type, of)                                                                        \
  ((type)(of(s0), of(s1), of(s2), of(s3), of(s4), of(s5), of(s6), of(s7), of(s8), of(s9), of(sa),  \
          of(sb), of(sc), of(sd), of(se), of(sf)))

INLINE colour make_colour(lanes x, lanes y, lanes z, lanes w) {
  const colour made = {x, y, z, w};
  return made;
}

INLINE lanes gather(__global const float* table, int_lanes index) {
  // Volatile, or the compiler would use a gather instruction, which is slower than 16 loads.
#define ENTRY(lane) ((volatile __global const float*)table)[(uint)index.lane]
  return EACH_LANE(lanes, ENTRY);
}

// The same from a table of BINS entries.
INLINE lanes look_up(__global const float* table, int_lanes index) {
#if defined(PICK_LANES) && BINS == 256
  lanes found[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    found[i] = PICK_LANES(((__global const lanes*)table)[i], index);
  }
#pragma unroll
  for (int step = 1; step < 16; step *= 2) {
#pragma unroll
    for (int i = 0; i < 16; i += 2 * step) {
      found[i] = (index & 16 * step) != 0 ? found[i + step] : found[i];
    }
  }
  return found[0];
#else
  return gather(table, index);
#endif
}
