// Needs: edged_*, working_*.
// Provides: fetch_*.

// A pixel at any position, as a filter sees it.
INLINE colour NAMED(fetch)(INPUT, int2 at) { return NAMED(working)(NAMED(edged)(FROM_INPUT, at)); }
