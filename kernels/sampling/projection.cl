// A projective map, exact without doubles. It gives the names that sampling/affine.cl gives.
//
// A position is a quotient of two linear functions, whose factors are whole numbers of 2^-54.
// Floats guess its whole part. The numerator overflows 64 bits, but what is left of it after the
// guess does not, so wrapping arithmetic finds that exactly. Floats then serve for 16 pixels from
// there.
//
// `corners` are those of the target and the source in their whole images.
// Needs: WIDENS, position.
// Provides: WARP, WITH_WARP, DOUBT, position_at, bounds_of.

#define WARP                                                                                       \
  ulong4 across, ulong4 down, ulong4 divisor, float4 rough_across, float4 rough_down,              \
      int4 corners, int2 last_pixel, float4 stored_background
#define WITH_WARP                                                                                  \
  across, down, divisor, rough_across, rough_down, corners, last_pixel, stored_background
#define DOUBT 1

// At `i` columns from the anchor, the position is `whole + (rest + i * slope.x) / (depth + i *
// tilt.x)`.
typedef struct {
  int whole;
  float rest, depth;
  float2 slope, tilt;
} anchor;

INLINE anchor anchor_at(WARP, int axis, int x, int y) {
  const ulong4 exact = axis == 0 ? across : down;
  const float4 rough = axis == 0 ? rough_across : rough_down;
  const ulong depth = divisor.x * x + divisor.y * y + divisor.z;
  const int guess = (rough.x * x + rough.y * y + rough.z) / (float)(long)depth;
  const anchor made = {guess - (axis == 0 ? corners.z : corners.w),
                       (long)(exact.x * x + exact.y * y + exact.z - depth * guess), (long)depth,
                       (float2)((float)(long)(exact.x - divisor.x * guess),
                                (float)(long)(exact.y - divisor.y * guess)),
                       (float2)((float)(long)divisor.x, (float)(long)divisor.y)};
  return made;
}

INLINE position position_from(anchor from, int_lanes columns, bool widens) {
  const lanes i = to_lanes(columns);
  const lanes inverse_depth = 1.0f / (from.depth + i * from.tilt.x);
  const lanes offset = (from.rest + i * from.slope.x) * inverse_depth;
  const int_lanes near = to_ints(offset), below = to_lanes(near) > offset ? near - 1 : near;
  position found = {from.whole + below, offset - to_lanes(below), (lanes)1.0f};
  if (widens) {
    const lanes per_column = (from.slope.x - offset * from.tilt.x) * inverse_depth;
    const lanes per_row = (from.slope.y - offset * from.tilt.y) * inverse_depth;
    found.inverse_width =
        1.0f / sqrt(GREATER(per_column * per_column + per_row * per_row, (lanes)1.0f));
  }
  return found;
}

// Anchors lie at every 16th column of the whole image, so that every section rounds alike. Beyond
// the canvas lies the horizon, so lanes stop at its last pixel.
INLINE position position_at(WARP, int axis, int x, int y) {
  x = LESSER(x + corners.x, last_pixel.x);
  y += corners.y;
  const int first = x & ~15;
  const int_lanes columns = LESSER(x + LANE_INDEX, (int_lanes)last_pixel.x) - first;
  position found = position_from(anchor_at(WITH_WARP, axis, first, y), columns, WIDENS(axis));
  if (LANES > 1 && x - first + LANES > 16 && first + 16 <= last_pixel.x) {
    const position next =
        position_from(anchor_at(WITH_WARP, axis, first + 16, y), columns - 16, WIDENS(axis));
    found.whole = columns < 16 ? found.whole : next.whole;
    found.fraction = columns < 16 ? found.fraction : next.fraction;
    found.inverse_width = columns < 16 ? found.inverse_width : next.inverse_width;
  }
  return found;
}

INLINE int whole_at(WARP, int axis, int x, int y) {
  const anchor at = anchor_at(WITH_WARP, axis, LESSER(x + corners.x, last_pixel.x),
                              LESSER(y + corners.y, last_pixel.y));
  const float offset = at.rest / at.depth;
  return at.whole + (int)offset - (offset < (int)offset ? 1 : 0);
}

INLINE int4 bounds_of(WARP, int2 first, int2 last) {
  int2 least = INT_MAX, greatest = INT_MIN;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    const int x = corner % 2 == 0 ? first.x : last.x, y = corner < 2 ? first.y : last.y;
    const int2 whole = (int2)(whole_at(WITH_WARP, 0, x, y), whole_at(WITH_WARP, 1, x, y));
    least = LESSER(whole, least);
    greatest = GREATER(whole, greatest);
  }
  return (int4)(least - DOUBT, greatest + DOUBT);
}
