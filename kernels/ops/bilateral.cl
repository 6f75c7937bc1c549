// A weighted mean over a disc. The distance between colours is the sum of the channels'
// differences, as in OpenCV.
// Parameters: the base-2 exponent of the weight per squared pixel, and per squared level.
// Needs: RADIUS_X, RADIUS_Y, STENCIL, at.
// Provides: filter.

INLINE colour filter(STENCIL) {
  const colour centre = at(0, 0);
  colour sum = uniform_colour(0.0f);
  lanes total = 0.0f;
  int reach = 0;
  for (int dy = -RADIUS_Y; dy <= RADIUS_Y; ++dy) {
    while ((reach + 1) * (reach + 1) + dy * dy <= RADIUS_X * RADIUS_X) {
      ++reach;
    }
    while (reach * reach + dy * dy > RADIUS_X * RADIUS_X) {
      --reach;
    }
    for (int dx = -reach; dx <= reach; ++dx) {
      const colour step = plus_scaled(at(dx, dy), centre, -1.0f);
      lanes distance = magnitude(step.red);
#pragma unroll
      for (int c = 1; c < CHANNELS; ++c) {
        distance += magnitude(channel_of(step, c, CHANNELS));
      }
      const lanes exponent =
          distance * distance * parameters[1] + (dx * dx + dy * dy) * parameters[0];
      const lanes weight = power_of_two(HIGHER(exponent, (lanes)-80.0f));
      sum = plus_scaled(sum, step, weight);
      total += weight;
    }
  }
  return plus_scaled(centre, sum, 1.0f / total);
}
