// The kernel handles the edges.

INLINE colour fetch(SOURCE, int2 at) {
  const int2 inside = (int2)(edge_index(at.x, source_size.x), edge_index(at.y, source_size.y));
  if (inside.x < 0 || inside.y < 0) {
    return uniform_colour(0.0f);
  }
  return working_source(stored_source(FROM_SOURCE, inside));
}
