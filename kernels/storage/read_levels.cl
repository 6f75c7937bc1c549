// From what a layout stores to what a filter works on.
// Provides: working_*.

INLINE colour NAMED(working)(colour c) {
  if (TRAIT(IS_WORKING)) {
    return c;
  }
  // A level that was kept as a fraction of 1 comes back whole.
  if (TRAIT(WHITE) != TRAIT(DEPTH_WHITE)) {
    c = nearest_levels(scaled(c, TRAIT(DEPTH_WHITE) / TRAIT(WHITE)), TRAIT(DEPTH_WHITE));
  }
  return to_working(TRAIT(DEPTH_WHITE) == WHITE ? c : scaled(c, WHITE / TRAIT(DEPTH_WHITE)));
}
