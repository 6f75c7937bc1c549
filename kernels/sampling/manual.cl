// The kernel handles the edges.

#define SAMPLER_HAS_EDGES 0

INLINE float4 stored_or_edge(SOURCE, int2 at) {
  const int2 inside = (int2)(edge_index(at.x, source_size.x), edge_index(at.y, source_size.y));
#ifdef EDGE_ZERO
  if (inside.x < 0 || inside.y < 0) {
    return 0.0f;
  }
#endif
  return stored_source(FROM_SOURCE, inside);
}
