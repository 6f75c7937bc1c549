// For each pixel of two images: the largest error, the sum of squared errors, and 1 if they differ.
// Needs: DRAWS_MAP, GLOBAL_ID, OTHER, is_inside, stored_*, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, OTHER) {
  const int2 at = GLOBAL_ID;
  if (!is_inside(at, target_size)) {
    return;
  }
  const float4 first = stored_source(FROM_SOURCE, at), second = stored_other(FROM_OTHER, at);
  // Equal infinities, and two values that are not numbers, do not differ.
  const float4 errors = first == second || (isnan(first) && isnan(second))
                            ? (float4)0.0f
                            : fmin(fabs(first - second), INFINITY);
  float largest = 0.0f, squares = 0.0f;
  for (int c = 0; c < CHANNELS; ++c) {
    const float error = channel_of(errors, c, CHANNELS);
    largest = fmax(largest, error);
    squares += error * error;
  }
#if DRAWS_MAP
  // The factor keeps a whole number of levels from rounding up to the next.
  write_target(TO_TARGET, at, min(ceil(largest * (254.9999f / WHITE)), 255.0f), WITH_PARAMETERS);
#else
  write_target(TO_TARGET, at, (float4)(largest, squares, largest > 0.0f, 0.0f), WITH_PARAMETERS);
#endif
}
