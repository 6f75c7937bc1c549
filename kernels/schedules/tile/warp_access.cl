// A tap comes from the work-group's box of the source, whose first pixel is `corner`.
// Provides: TAP_SOURCE, FROM_TAP_SOURCE, tap.

#define TAP_SOURCE __local const float4 *box, int box_pitch, int2 corner
#define FROM_TAP_SOURCE box, box_pitch, corner

INLINE colour tap(TAP_SOURCE, int_lanes x, int_lanes y, int dx, int dy) {
  const int_lanes cell = (y - corner.y) * box_pitch + x - corner.x;
#define TAP_OF(lane) (box + LANE(cell, lane) + dy * box_pitch)[dx]
  return quad_of(TAP_OF(0), TAP_OF(1), TAP_OF(2), TAP_OF(3));
}
