// Needs: store_target, target_floats, target_levels.
// Provides: write_target.

INLINE void write_target(TARGET, int2 at, colour filtered, PARAMETERS) {
  store_target(TO_TARGET, at, target_floats(target_levels(filtered, WITH_PARAMETERS)));
}
