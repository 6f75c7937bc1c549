// Runs the user's `pixel`, which sees red first, straight alpha and values from 0 to 1.
// Needs: AMONG_NEIGHBOURS, NEIGHBOURS, RADIUS_X, RADIUS_Y, STENCIL, texel_memory.
// Provides: texel_at, at, PIXEL, pixel, filter.

INLINE colour texel_at(NEIGHBOURS, int dx, int dy) {
#if RADIUS_X >= 0
  // Nothing further away is in local memory, or in a band of a huge image.
  dx = clamp(dx, -RADIUS_X, RADIUS_X);
  dy = clamp(dy, -RADIUS_Y, RADIUS_Y);
#endif
  return red_first(at(dx, dy) * (1.0f / WHITE));
}

// These two stand in the user's code, where our other names mean nothing.
#undef at
#define at(dx, dy) texel_at(texel_pixels, texel_pitch, texel_size, texel_centre, dx, dy)
#define PIXEL                                                                                      \
  texel_memory texel_pixels, long texel_pitch, int2 texel_size, int2 texel_centre, int2 position,  \
      int2 size

float4 pixel(PIXEL);

INLINE colour filter(STENCIL) {
  return red_first(pixel(AMONG_NEIGHBOURS, place.xy, place.zw) * WHITE);
}
