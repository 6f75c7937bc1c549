// Copies pixels from one layout to another.
// Needs: GLOBAL_ID, is_inside, stored_*, working_*, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS) {
  const int2 at = GLOBAL_ID;
  if (is_inside(at, target_size)) {
    write_target(TO_TARGET, at, working_source(stored_source(FROM_SOURCE, at)), WITH_PARAMETERS);
  }
}
