// Finds the pixels that differ from the one pixel of `corner`. Each of the four results is how far
// they reach towards a side: left, up, right and down. All stay 0 if there is no such pixel.
// Needs: AND_WORKERS, CORNER, FOR_EACH_PIXEL, PIXELS_AT, SPARE_PATCH, WORKER, patch_of_*,
//   span_of_*, stored_*, working_*.
// Provides: run.

INLINE int_lanes differs(lanes value, lanes corner, float tolerance) {
  // Two values that are not numbers are alike.
  return value != corner && !(magnitude(value - corner) <= tolerance) &&
         (value == value || corner == corner);
}

WORKER run(SOURCE, __global int* measured, CORNER, float tolerance AND_WORKERS) {
#if LANES == 1
  const colour border = working_corner(stored_corner(FROM_CORNER, (int2)0));
#else
  const colour border =
      span_of_corner(patch_of_corner(FROM_CORNER, (int4)(0, 0, 16, 1), SPARE_PATCH), 0, 0);
#endif
  int_lanes reach[4] = {(int_lanes)0};
  FOR_EACH_PIXEL(x, y) {
    const colour c = PIXELS_AT(x, y);
    int_lanes stands_out = 0;
#pragma unroll
    for (int k = 0; k < CHANNELS; ++k) {
      stands_out |= differs(channel_of(c, k, CHANNELS), channel_of(border, k, CHANNELS), tolerance);
    }
    // Nobody sees the colour of a wholly transparent pixel.
    stands_out &= CHANNELS % 2 == 1 ? stands_out : c.alpha != 0.0f || border.alpha != 0.0f;
    const int_lanes column = LESSER(x + LANE_INDEX, (int_lanes)(source_size.x - 1));
    const int_lanes own[4] = {source_size.x - column, (int_lanes)(source_size.y - y), column + 1,
                              (int_lanes)(y + 1)};
#pragma unroll
    for (int side = 0; side < 4; ++side) {
      reach[side] = stands_out && own[side] > reach[side] ? own[side] : reach[side];
    }
  }
  for (int i = 0; i < 4 * LANES; ++i) {
    const int found = ((const int*)reach)[i];
    if (found > 0) {
      atomic_max(measured + i / LANES, found);
    }
  }
}
