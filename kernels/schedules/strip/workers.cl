// One work-item runs on each core and draws tiles of the target until none is left, so a core that
// starts late or is shared delays nothing.
//
// `scratch` starts with the count of tiles drawn. Then each worker has `scratch_bytes.x` bytes:
// room for one span, room for a patch, and from `scratch_bytes.y` on, the schedule's own memory.

#define WORKERS __global uchar *scratch, long2 scratch_bytes, int2 tile_size
// The hint stops Intel's compiler from vectorising the kernel again, which takes it minutes.
#define WORKER                                                                                     \
  __kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16))) FULL_WIDTH void

#define SPARE_SPAN (scratch + 256 + get_global_id(0) * scratch_bytes.x)
#define SPARE_PATCH (SPARE_SPAN + 256)
#define OWN_MEMORY (SPARE_SPAN + scratch_bytes.y)

#define FOR_EACH_TILE(tile)                                                                        \
  for (int4 tile; draw_tile(scratch, target_size, tile_size, get_global_size(0), &tile);)

// A tile is x, y, width and height.
INLINE bool draw_tile(__global uchar* scratch, int2 size, int2 tile_size, int workers, int4* tile) {
  __global int* drawn = (__global int*)scratch;
  const int2 tiles = (size + tile_size - 1) / tile_size;
  const int index = atomic_inc(drawn);
  if (index == tiles.x * tiles.y + workers - 1) {
    atomic_xchg(drawn, 0); // Every worker has had its last draw; the next launch starts afresh.
  }
  const int2 corner = (int2)(index % tiles.x, index / tiles.x) * tile_size;
  *tile = (int4)(corner, min(tile_size, size - corner));
  return index < tiles.x * tiles.y;
}
