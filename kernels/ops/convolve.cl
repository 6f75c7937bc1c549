// Parameters: the mask, row by row. A mask that does not average leaves alpha alone.

INLINE colour filter(WINDOW) {
  colour sum = uniform_colour(0.0f);
#pragma unroll WINDOW_UNROLL
  for (int dy = -RADIUS_Y; dy <= RADIUS_Y; ++dy) {
    __constant const float* weights = parameters + (dy + RADIUS_Y) * (2 * RADIUS_X + 1) + RADIUS_X;
#pragma unroll WINDOW_UNROLL
    for (int dx = -RADIUS_X; dx <= RADIUS_X; ++dx) {
      sum = plus_scaled(sum, at(dx, dy), weights[dx]);
    }
  }
  if (!WEIGHTED) {
    sum.alpha = at(0, 0).alpha;
  }
  return sum;
}
