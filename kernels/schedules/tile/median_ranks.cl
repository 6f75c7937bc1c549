// A work-group finds the medians of a tile by ranks/median.cl, one channel after another. The range
// is a row of groups, one for each tile, and no more than `rooms` of them run at a time.
//
// A patch is too large for local memory, so each group has a room in `scratch`. It holds the
// keys of the patch and those of the result, in a plane for each channel.
// Needs: PARTITION_OF, RADIUS, SCRATCH, SHARE_OUT_PLACES, TILE_INDEX, TILE_KERNEL, TILE_SIDE,
//   WAIT_FOR_TEAM, fetch_*, find_medians, key_of, key_plane, keys, sample_of, samples,
//   write_target.
// Provides: run.

TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, SCRATCH, int rooms, int2 shift, int given_radius,
                __local uint* counts) {
  // AMD's compiler runs out of registers unless the radius is a constant, and Intel's if it is one.
  const int radius = ON_INTEL_GPU ? given_radius : RADIUS;
  const int tile = TILE_INDEX.x;
  const int tiles_across = (target_size.x + TILE_SIDE - 1) / TILE_SIDE;
  const int2 corner = (int2)(tile % tiles_across, tile / tiles_across) * TILE_SIDE;
  const int2 size = TILE_SIDE;
  const int2 inside = min(size, target_size - corner);
  const int2 patch_size = size + 2 * radius;

  __global uchar* room = scratch + tile % rooms * room_bytes;
  __global uint* patch_keys = PARTITION_OF(room, uint, keys);
  const int patch_plane = patch_size.x * patch_size.y;
  const int plane = size.x * size.y;
  __global uint* results = PARTITION_OF(room, uint, medians);

  SHARE_OUT_PLACES(x, y, patch_size) {
    const colour pixel = fetch_source(FROM_SOURCE, corner + shift - radius + (int2)(x, y));
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) {
      patch_keys[c * patch_plane + y * patch_size.x + x] =
          key_of((samples)channel_of(pixel, c, CHANNELS)).x;
    }
  }
  WAIT_FOR_TEAM();

#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
    const key_plane patch = {patch_keys + c * patch_plane, (int2)(1, patch_size.x), patch_size};
    const key_plane medians = {results + c * plane, (int2)(1, size.x), size};
    find_medians(patch, medians, room, offsets, counts);
  }

  SHARE_OUT_PLACES(x, y, inside) {
    float channel[CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; ++c) {
      channel[c] = sample_of((keys)results[c * plane + y * size.x + x]).x;
    }
    write_target(TO_TARGET, corner + (int2)(x, y), colour_of(channel, CHANNELS, WHITE),
                 WITH_PARAMETERS);
  }
}
