// `shift` leads from the target to the source, and `whole` from the target to the whole image.
// Needs: AND_PLACED_LAYER, AND_SECOND_INPUT_AT, GLOBAL_ID, filter, is_inside, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, int2 shift, int4 whole AND_PLACED_LAYER) {
  const int2 to = GLOBAL_ID;
  if (is_inside(to, target_size)) {
    const int4 place = (int4)(to + whole.xy, whole.zw);
    write_target(TO_TARGET, to,
                 filter(FROM_SOURCE, to + shift, place, WITH_PARAMETERS AND_SECOND_INPUT_AT(to)),
                 WITH_PARAMETERS);
  }
}
