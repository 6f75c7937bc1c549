// A tap comes from the work-group's box of the source, whose first pixel is `corner`.

#define TAP_SOURCE __local const float4 *box, int box_pitch, int2 corner
#define FROM_TAP_SOURCE box, box_pitch, corner

INLINE colour tap(TAP_SOURCE, wholes x, wholes y, int dx, int dy) {
  const wholes cell = (y - corner.y) * box_pitch + x - corner.x + (dy * box_pitch + dx);
  return quad_of(box[cell.x], box[cell.y], box[cell.z], box[cell.w]);
}
