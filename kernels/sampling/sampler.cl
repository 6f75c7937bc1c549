// The sampler handles the edges. Mirroring and repeating need normalised coordinates.

#define SAMPLER_HAS_EDGES 1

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

INLINE float4 stored_or_edge(SOURCE, int2 at) {
#if defined(EDGE_CLAMP) || defined(EDGE_ZERO)
  return read_imagef(source, nearest_sampler, at);
#else
  const float2 centre = (convert_float2(at) + 0.5f) / convert_float2(source_size);
  return read_imagef(source, nearest_sampler, centre);
#endif
}

// The sampler also interpolates. It knows nothing of alpha or linear light, so a source that needs
// them has been decoded into a float image.
INLINE float4 fetch_between(SOURCE, float2 position) {
  return read_imagef(source, linear_sampler, position) * (WHITE / SOURCE_WHITE);
}
