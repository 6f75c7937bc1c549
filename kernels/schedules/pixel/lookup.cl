// `origin` leads from the target to the whole image.
// Needs: GLOBAL_ID, TABLES, WITH_TABLES, fetch_*, is_inside, looked_up, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, int2 origin, TABLES) {
  const int2 at = GLOBAL_ID;
  if (is_inside(at, target_size)) {
    const colour c = red_first(fetch_source(FROM_SOURCE, at));
    write_target(TO_TARGET, at, red_first(looked_up(c, at + origin, WITH_TABLES, WITH_PARAMETERS)),
                 WITH_PARAMETERS);
  }
}
