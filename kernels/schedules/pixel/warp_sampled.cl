// A bilinear warp that the sampler does. Its border is always zero, so the share of the four taps
// that fell outside is made up with the background.
// Needs: GLOBAL_ID, WARP, WITH_WARP, background_of, between_pixels_of_*, is_inside, position,
//   position_at, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, WARP) {
  const int2 at = GLOBAL_ID;
  if (!is_inside(at, target_size)) {
    return;
  }
  const position x = position_at(WITH_WARP, 0, at.x, at.y);
  const position y = position_at(WITH_WARP, 1, at.x, at.y);
  const float2 point = (float2)(x.whole + x.fraction, y.whole + y.fraction);
  const float2 cover = clamp(min(point + 1.0f, convert_float2(source_size) - point), 0.0f, 1.0f);
  write_target(TO_TARGET, at,
               plus_scaled(between_pixels_of_source(FROM_SOURCE, point + 0.5f),
                           background_of(stored_background), 1.0f - cover.x * cover.y),
               WITH_PARAMETERS);
}
