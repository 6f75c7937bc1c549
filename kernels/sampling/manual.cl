// The kernel handles the edges.
// Needs: edge_index, stored_*.
// Provides: edged_*.

INLINE float4 NAMED(edged)(INPUT, int2 at) {
  const int2 inside = (int2)(edge_index(at.x, input_size.x), edge_index(at.y, input_size.y));
#ifdef EDGE_ZERO
  if (inside.x < 0 || inside.y < 0) {
    return 0.0f;
  }
#endif
  return NAMED(stored)(FROM_INPUT, inside);
}
