// A work-group loads its pixels and the halo around them once.
// `shift` leads from the target to the source, and `whole` from the target to the whole image.
// Needs: AND_PLACED_LAYER, AND_SECOND_INPUT_AT, GLOBAL_ID, LOCAL_ID, LOCAL_SIZE, RADIUS_X,
//   RADIUS_Y, fetch_*, filter, is_inside, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, int2 shift, int4 whole AND_PLACED_LAYER,
                  __local float4* tile) {
  const int2 to = GLOBAL_ID;
  const int2 radius = (int2)(RADIUS_X, RADIUS_Y);
  const int2 size = LOCAL_SIZE + 2 * radius;
  const int2 corner = to - LOCAL_ID + shift - radius;
  for (int y = LOCAL_ID.y; y < size.y; y += LOCAL_SIZE.y) {
    for (int x = LOCAL_ID.x; x < size.x; x += LOCAL_SIZE.x) {
      tile[y * size.x + x] = fetch_source(FROM_SOURCE, corner + (int2)(x, y));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (is_inside(to, target_size)) {
    const int4 place = (int4)(to + whole.xy, whole.zw);
    write_target(TO_TARGET, to,
                 filter(tile, size.x, size, LOCAL_ID + radius, place,
                        WITH_PARAMETERS AND_SECOND_INPUT_AT(to)),
                 WITH_PARAMETERS);
  }
}
