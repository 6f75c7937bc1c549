// A tap comes from the work-group's tile, whose first pixel is `corner` in the source.

#define TAP_SOURCE __local const float4 *tile, int tile_width, int2 corner
#define FROM_TAP_SOURCE tile, tile_width, corner

INLINE colour tap(TAP_SOURCE, int x, int y, int dx, int dy) {
  return tile[(y + dy - corner.y) * tile_width + x + dx - corner.x];
}
