// A work-group loads the box around its slanted footprint in the source.

// The least whole position of the group's pixels, which lies at one of its corners.
INLINE int least_whole(long4 map, int2 first, int2 last) {
  return position_at(map, map.x < 0 ? last.x : first.x, map.y < 0 ? last.y : first.y).whole;
}

__kernel void run(SOURCE, TARGET, PARAMETERS, WARP, __local float4* tile, int2 tile_size) {
  const int2 at = GLOBAL_ID;
  const int2 first = at - LOCAL_ID;
  const int2 last = first + LOCAL_SIZE - 1;
  const int2 corner = (int2)(least_whole(across, first, last) - TAPS_BEFORE(TAPS_X),
                             least_whole(down, first, last) - TAPS_BEFORE(TAPS_Y));
  const colour background = background_of(stored_background);
  const int tile_width = tile_size.x;
  for (int y = LOCAL_ID.y; y < tile_size.y; y += LOCAL_SIZE.y) {
    for (int x = LOCAL_ID.x; x < tile_width; x += LOCAL_SIZE.x) {
      const int2 from = corner + (int2)(x, y);
      tile[y * tile_width + x] =
          is_inside(from, source_size) ? fetch(FROM_SOURCE, from) : background;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (is_inside(at, target_size)) {
    write_target(TO_TARGET, at,
                 interpolate(FROM_TAP_SOURCE, position_at(across, at.x, at.y),
                             position_at(down, at.x, at.y), inverse_width),
                 WITH_PARAMETERS);
  }
}
