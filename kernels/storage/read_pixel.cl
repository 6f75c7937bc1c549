// A pixel at any position, as a filter sees it.
INLINE colour fetch(SOURCE, int2 at) { return working_source(stored_or_edge(FROM_SOURCE, at)); }
