// Adds up, for each column or for each row, how much the pixels differ from those above them and to
// their left, in 8-bit levels. After two results, `measured` has a sum for each.
// Needs: AND_WORKERS, PIXELS_AT, WORKER.
// Provides: run.

INLINE int_lanes difference_of(colour first, colour second) {
  lanes sum = 0.0f;
#pragma unroll
  for (int k = 0; k < CHANNELS; ++k) {
    sum += magnitude(nearest_level(channel_of(first, k, CHANNELS) * (255.0f / WHITE), 255.0f) -
                     nearest_level(channel_of(second, k, CHANNELS) * (255.0f / WHITE), 255.0f));
  }
  return to_ints(sum);
}

// A work-item has whole rows or whole columns, so no other adds to its sums.
WORKER run(SOURCE, __global uint* measured, int is_down, int start AND_WORKERS) {
  const int2 unit = (int2)(LANES, 1);
  const int2 inner = is_down ? (int2)(LANES, 0) : (int2)(0, 1), outer = unit - inner;
  for (int2 first = 1 + outer * (int)get_global_id(0);
       first.x < source_size.x && first.y < source_size.y;
       first += outer * (int)get_global_size(0)) {
    int_lanes sum = 0;
    for (int2 at = first; at.x < source_size.x && at.y < source_size.y; at += inner) {
      const colour own = PIXELS_AT(at.x, at.y);
      const int_lanes detail = difference_of(own, PIXELS_AT(at.x - 1, at.y)) +
                               difference_of(own, PIXELS_AT(at.x, at.y - 1));
      sum += at.x + LANE_INDEX < source_size.x ? detail : (int_lanes)0;
    }
    for (int lane = 0; lane < min(LANES, source_size.x - first.x); ++lane) {
      measured[2 + start + (is_down ? first.y : first.x + lane)] += ((const int*)&sum)[lane];
    }
  }
}
