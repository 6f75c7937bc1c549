// From what a layout stores to what a filter works on.

INLINE colour source_levels(colour stored) {
  if (SOURCE_WHITE == WHITE) {
    return stored;
  }
  // A level that was kept as a fraction of 1 comes back whole.
  return nearest_levels(scaled(stored, WHITE / SOURCE_WHITE), WHITE);
}

INLINE colour working_source(colour stored) {
  return SOURCE_IS_DECODED ? stored : decoded(source_levels(stored));
}
