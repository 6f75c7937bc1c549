// Where a warp's pixels lie in the source. Floats would be off by 1/4000 of a pixel across a
// photograph, so positions have 32 whole and 32 fractional bits.
// Needs: TAPS_X, TAPS_Y.
// Provides: position, TAPS_BEFORE, KEEPS_WEIGHTS, TAP_UNROLL, TAP_ROW_UNROLL, position_at, WARP,
//   WITH_WARP, background_of.

typedef struct {
  int_lanes whole;
  lanes fraction;
} position;

// The first of `taps` pixels lies at `whole - TAPS_BEFORE(taps)`.
#define TAPS_BEFORE(taps) (((taps) - 1) / 2)

// A GPU can keep an array of weights in registers only if the loops over it are unrolled.
#define KEEPS_WEIGHTS (!CALLS_LIBRARY || TAPS_X * LANES <= 32)
#if CALLS_LIBRARY && KEEPS_WEIGHTS
#define TAP_UNROLL TAPS_X
#else
#define TAP_UNROLL (TAPS_X <= 6 ? 6 : 1)
#endif
#define TAP_ROW_UNROLL (TAPS_Y <= 2 ? 2 : 1)

// `map` holds the step per column, the step per row and the origin.
INLINE position position_at(long4 map, int x, int y) {
  const long first = map.x * x + map.y * y + map.z;
  // The fraction is added up in halves of 16 bits, which leaves room for the carries.
  const int_lanes low = (int)(first & 0xffff) + LANE_INDEX * (int)(map.x & 0xffff);
  const int_lanes high =
      (int)(first >> 16 & 0xffff) + LANE_INDEX * (int)(map.x >> 16 & 0xffff) + (low >> 16);
  const position found = {(int)(first >> 32) + LANE_INDEX * (int)(map.x >> 32) + (high >> 16),
                          to_lanes((high & 0xffff) << 8 | (low & 0xffff) >> 8) * 0x1p-24f};
  return found;
}

#define WARP long4 across, long4 down, float4 stored_background, float2 inverse_width
#define WITH_WARP across, down, stored_background, inverse_width

INLINE colour background_of(float4 stored) {
  return to_working(make_colour(stored.x, stored.y, stored.z, stored.w));
}
