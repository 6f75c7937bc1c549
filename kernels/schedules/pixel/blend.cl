// Needs: GLOBAL_ID, PLACED_LAYER, blended, fetch_*, is_inside, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, PLACED_LAYER) {
  const int2 at = GLOBAL_ID;
  if (is_inside(at, target_size)) {
    write_target(TO_TARGET, at,
                 blended(fetch_source(FROM_SOURCE, at), fetch_layer(FROM_LAYER, at + layer_shift),
                         at + layer_shift, layer_size, WITH_PARAMETERS),
                 WITH_PARAMETERS);
  }
}
