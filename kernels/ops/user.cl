// Runs the user's `pixel`, which sees red first, straight alpha and values from 0 to 1.
// Needs: AMONG_NEIGHBOURS, LAYER, NEIGHBOURS, RADIUS_X, SAMPLER_INTERPOLATES, STENCIL,
//   between_pixels_of_*, fetch_*, layer_red_first, texel_memory, texel_second_input,
//   texel_with_second_input.
// Provides: texel_offset, texel_at, texel_sample, texel_other, at, sample, other, PIXEL, pixel,
//   filter.

// Nothing beyond the radius is in local memory, or in a band of a huge image.
#define texel_within_radius(offset) (RADIUS_X < 0 ? offset : clamp(offset, -RADIUS_X, RADIUS_X))

#ifdef __has_attribute
#if __has_attribute(diagnose_if)
#define texel_refuse(condition, message) __attribute__((diagnose_if(condition, message, "error")))
#endif
#endif

#ifdef texel_refuse
INLINE int texel_checked(int offset, int is_whole)
    texel_refuse(!is_whole, "an offset must be an integer; sample() reads between pixels")
        texel_refuse(RADIUS_X >= 0 && (offset > RADIUS_X || offset < -RADIUS_X),
                     "this offset is beyond RADIUS") {
  return offset;
}
// The 1 takes the offset's type, and only an integer halves to 0.
#define texel_offset(offset) texel_checked(offset, (0 ? (offset) : 1) / 2 == 0)
#else
// A compiler without those messages still refuses this of a float.
#define texel_offset(offset) ((offset) | 0)
#endif

INLINE colour texel_at(NEIGHBOURS, int dx, int dy) {
  dx = texel_within_radius(dx);
  dy = texel_within_radius(dy);
  return red_first(at(dx, dy) * (1.0f / WHITE));
}

// `offset` leads from this pixel's centre.
INLINE colour texel_sample(NEIGHBOURS, float2 offset) {
  const float reach = RADIUS_X < 0 ? 0x1p29f : RADIUS_X;
  offset = fmin(fmax(offset, -reach), reach);
#if SAMPLER_INTERPOLATES
  const float2 point = convert_float2(centre_at) + 0.5f + offset;
  return red_first(between_pixels_of_source(FROM_SOURCE, point) * (1.0f / WHITE));
#else
  const float2 whole = floor(offset), part = offset - whole;
  const int x = whole.x, y = whole.y;
  return mix(
      mix(texel_at(AMONG_NEIGHBOURS, x, y), texel_at(AMONG_NEIGHBOURS, x + 1, y), part.x),
      mix(texel_at(AMONG_NEIGHBOURS, x, y + 1), texel_at(AMONG_NEIGHBOURS, x + 1, y + 1), part.x),
      part.y);
#endif
}

#ifdef LAYER
INLINE colour texel_other(int dx, int dy texel_second_input) {
  const int2 place = texel_other_centre + (int2)(texel_within_radius(dx), texel_within_radius(dy));
  return layer_red_first(
      fetch_layer(texel_other_pixels, texel_other_pitch, texel_other_size, place) * (1.0f / WHITE));
}
#define other(dx, dy) texel_other(texel_offset(dx), texel_offset(dy) texel_with_second_input)
#endif

// These stand in the user's code, where our other names mean nothing.
#undef at
#define texel_here texel_pixels, texel_pitch, texel_size, texel_centre
#define at(dx, dy) texel_at(texel_here, texel_offset(dx), texel_offset(dy))
#define sample(point) texel_sample(texel_here, (point) - convert_float2(texel_position) - 0.5f)
#define PIXEL                                                                                      \
  texel_memory texel_pixels, long texel_pitch, int2 texel_size, int2 texel_centre,                 \
      int2 texel_position, int2 position, int2 size texel_second_input

float4 pixel(PIXEL);

INLINE colour filter(STENCIL texel_second_input) {
  return red_first(pixel(AMONG_NEIGHBOURS, place.xy, place.xy, place.zw texel_with_second_input) *
                   WHITE);
}
