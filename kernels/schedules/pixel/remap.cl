// Each column and each row of the target names a column or row of the source.
// Needs: GLOBAL_ID, TRANSPOSES, WINDOW_SHIFT, fetch_*, is_inside, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, __global const int* of_column,
                  __global const int* of_row, float4 background) {
  const int2 at = GLOBAL_ID;
  if (!is_inside(at, target_size)) {
    return;
  }
  const int2 named = (int2)(of_column[at.x], of_row[at.y]) + WINDOW_SHIFT;
  const int2 from = TRANSPOSES ? named.yx : named;
  write_target(TO_TARGET, at,
               is_inside(from, source_size) ? fetch_source(FROM_SOURCE, from) : background,
               WITH_PARAMETERS);
}
