// Needs: FROM_TAP_SOURCE, GLOBAL_ID, TAPS_X, TAPS_Y, WARP, WITH_WARP, background_of, interpolate,
//   is_inside, position, position_at, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, WARP) {
  const int2 at = GLOBAL_ID;
  if (!is_inside(at, target_size)) {
    return;
  }
  const position x = position_at(WITH_WARP, 0, at.x, at.y);
  const position y = position_at(WITH_WARP, 1, at.x, at.y);
  const bool misses = x.whole < -TAPS_X || y.whole < -TAPS_Y || x.whole > source_size.x + TAPS_X ||
                      y.whole > source_size.y + TAPS_Y;
  const colour background = background_of(stored_background);
  write_target(TO_TARGET, at, misses ? background : interpolate(FROM_TAP_SOURCE, x, y),
               WITH_PARAMETERS);
}
