// Runs the user's `pixel`, which sees red first, straight alpha and values from 0 to 1.

INLINE colour user_at(WINDOW, int dx, int dy) {
#if RADIUS_X >= 0
  // Nothing further away is in local memory, or in a band of a huge image.
  dx = clamp(dx, -RADIUS_X, RADIUS_X);
  dy = clamp(dy, -RADIUS_Y, RADIUS_Y);
#endif
  return red_first(at(dx, dy) * (1.0f / WHITE));
}

#undef at
#define at(dx, dy) user_at(IN_WINDOW, dx, dy)
#define PIXEL WINDOW, int2 position, int2 size

float4 pixel(PIXEL);

INLINE colour filter(WINDOW) { return red_first(pixel(IN_WINDOW, place.xy, place.zw) * WHITE); }
