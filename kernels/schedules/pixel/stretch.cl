// A bilinear enlargement that the sampler does alone, from each column's and row's position.

__kernel void run(SOURCE, TARGET, PARAMETERS, __global const float* of_column,
                  __global const float* of_row) {
  const int2 at = GLOBAL_ID;
  if (is_inside(at, target_size)) {
    write_target(TO_TARGET, at, fetch_between(FROM_SOURCE, (float2)(of_column[at.x], of_row[at.y])),
                 WITH_PARAMETERS);
  }
}
