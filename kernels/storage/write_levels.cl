// From what a filter gives to what a layout stores. Every layout rounds to the image's own levels,
// so that all agree, and so that cutting a chain in two changes nothing.
// Provides: target_levels, target_floats.

INLINE colour target_levels(colour filtered, PARAMETERS) {
  return TARGET_IS_WORKING ? filtered : from_working(filtered, WITH_PARAMETERS);
}

INLINE colour target_floats(colour levels) {
  return TARGET_IS_WHOLE ? scaled(nearest_levels(levels, RESULT_WHITE), TARGET_WHITE / RESULT_WHITE)
                         : levels;
}
