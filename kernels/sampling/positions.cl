// Where a warp's pixels lie in the source. Floats would be off by 1/4000 of a pixel across a
// photograph, so positions have 32 whole and 32 fractional bits.

typedef struct {
  wholes whole;
  lanes fraction;
} position;

// The first of `taps` pixels lies at `whole - TAPS_BEFORE(taps)`.
#define TAPS_BEFORE(taps) (((taps)-1) / 2)

// `map` holds the step per column, the step per row and the origin.
INLINE position position_at(long4 map, int x, int y) {
  const long first = map.x * x + map.y * y + map.z;
  const bits lane = as_bits(LANE_INDEX);
  const uint step = (uint)map.x;
  const bits low = lane * step;
  const bits fraction = low + (uint)first;
  // The carries out of `lane * step`, by halves, and out of the sum.
  const bits carried = (lane * (step >> 16) + (lane * (step & 0xffff) >> 16) >> 16) +
                       (fraction < low ? (bits)1 : (bits)0);
  const position found = {(int)(first >> 32) + LANE_INDEX * (int)(map.x >> 32) + as_wholes(carried),
                          to_lanes(as_wholes(fraction >> 8)) * 0x1p-24f};
  return found;
}

#define WARP long4 across, long4 down, float4 stored_background, float2 inverse_width
#define WITH_WARP across, down, stored_background, inverse_width

INLINE colour background_of(float4 stored) {
  return decoded(make_colour(stored.x, stored.y, stored.z, stored.w));
}
