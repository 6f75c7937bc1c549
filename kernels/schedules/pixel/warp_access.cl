// A tap comes straight from the source.
// Needs: fetch_*, is_inside.
// Provides: TAP_SOURCE, FROM_TAP_SOURCE, tap.

#define TAP_SOURCE SOURCE, colour background
#define FROM_TAP_SOURCE FROM_SOURCE, background

INLINE colour tap(TAP_SOURCE, int x, int y, int dx, int dy) {
  const int2 at = (int2)(x + dx, y + dy);
  return is_inside(at, source_size) ? fetch_source(FROM_SOURCE, at) : background;
}
