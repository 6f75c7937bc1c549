// Parameters: the weights, row by row. Weights that do not average leave alpha alone.
// Needs: RADIUS_X, RADIUS_Y, STENCIL, STENCIL_UNROLL, at.
// Provides: filter.

INLINE colour filter(STENCIL) {
  colour sum = uniform_colour(0.0f);
#pragma unroll STENCIL_UNROLL
  for (int dy = -RADIUS_Y; dy <= RADIUS_Y; ++dy) {
    __constant const float* weights = parameters + (dy + RADIUS_Y) * (2 * RADIUS_X + 1) + RADIUS_X;
#pragma unroll STENCIL_UNROLL
    for (int dx = -RADIUS_X; dx <= RADIUS_X; ++dx) {
      sum = plus_scaled(sum, at(dx, dy), weights[dx]);
    }
  }
  if (!WEIGHTED) {
    sum.alpha = at(0, 0).alpha;
  }
  return sum;
}
