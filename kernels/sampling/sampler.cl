// The sampler handles the source's edges. Mirroring and repeating need normalised coordinates.
// Provides: ADDRESSING, nearest_sampler, linear_sampler, edged_*, between_pixels_of_*.

#if defined(EDGE_CLAMP)
#define ADDRESSING CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE
#elif defined(EDGE_ZERO)
#define ADDRESSING CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP
#elif defined(EDGE_MIRROR)
#define ADDRESSING CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT
#else
#define ADDRESSING CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT
#endif

__constant sampler_t nearest_sampler = ADDRESSING | CLK_FILTER_NEAREST;
__constant sampler_t linear_sampler = ADDRESSING | CLK_FILTER_LINEAR;

INLINE float4 NAMED(edged)(INPUT, int2 at) {
#if defined(EDGE_CLAMP) || defined(EDGE_ZERO)
  return read_imagef(input, nearest_sampler, at);
#else
  const float2 centre = (convert_float2(at) + 0.5f) / convert_float2(input_size);
  return read_imagef(input, nearest_sampler, centre);
#endif
}

// The sampler also interpolates. It knows nothing of alpha or linear light, so a source that needs
// them is first made an image of working values.
INLINE float4 NAMED(between_pixels_of)(INPUT, float2 position) {
#if defined(EDGE_MIRROR) || defined(EDGE_REPEAT)
  position /= convert_float2(input_size);
#endif
  return read_imagef(input, linear_sampler, position) * (WHITE / TRAIT(WHITE));
}
