// An affine map, with 32 whole and 32 fractional bits. `across` and `down` each hold the step per
// column, the step per row and the origin.
// Needs: WIDENS, position.
// Provides: WARP, WITH_WARP, DOUBT, position_at, bounds_of.

#define WARP long4 across, long4 down, float2 inverse_width, float4 stored_background
#define WITH_WARP across, down, inverse_width, stored_background

// How far the whole positions along a line may stray from those at its ends.
#define DOUBT 0

INLINE position position_at(WARP, int axis, int x, int y) {
  const long4 map = axis == 0 ? across : down;
  const long first = map.x * x + map.y * y + map.z;
  // The fraction is added up in halves of 16 bits, which leaves room for the carries.
  const int_lanes low = (int)(first & 0xffff) + LANE_INDEX * (int)(map.x & 0xffff);
  const int_lanes high =
      (int)(first >> 16 & 0xffff) + LANE_INDEX * (int)(map.x >> 16 & 0xffff) + (low >> 16);
  const position found = {(int)(first >> 32) + LANE_INDEX * (int)(map.x >> 32) + (high >> 16),
                          to_lanes((high & 0xffff) << 8 | (low & 0xffff) >> 8) * 0x1p-24f,
                          (lanes)(!WIDENS(axis) ? 1.0f
                                  : axis == 0   ? inverse_width.x
                                                : inverse_width.y)};
  return found;
}

INLINE int least_whole(long4 map, int2 first, int2 last) {
  return (map.x * (map.x < 0 ? last.x : first.x) + map.y * (map.y < 0 ? last.y : first.y) +
          map.z) >>
         32;
}

// The least whole x and y of a rectangle of pixels, and the greatest.
INLINE int4 bounds_of(WARP, int2 first, int2 last) {
  return (int4)(least_whole(across, first, last), least_whole(down, first, last),
                least_whole(across, last, first), least_whole(down, last, first));
}
