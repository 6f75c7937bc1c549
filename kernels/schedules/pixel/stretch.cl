// A bilinear enlargement that the sampler does alone, from each column's and row's position.
// Needs: GLOBAL_ID, between_pixels_of_*, is_inside, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, __global const float* of_column,
                  __global const float* of_row) {
  const int2 at = GLOBAL_ID;
  if (is_inside(at, target_size)) {
    write_target(TO_TARGET, at,
                 between_pixels_of_source(FROM_SOURCE, (float2)(of_column[at.x], of_row[at.y])),
                 WITH_PARAMETERS);
  }
}
