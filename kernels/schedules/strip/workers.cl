// One work-item runs on each core and draws tiles of the target until none is left, so a core that
// starts late or is shared delays nothing.
//
// Each worker has the partitions `span` and `patch` for pixels that lie partly outside the target
// or the source.
// Needs: OWN_ROOM, PARTITION_OF, SCRATCH, draw_index.
// Provides: WORKERS, WORKER, PARTITION, SPARE_SPAN, SPARE_PATCH, FOR_EACH_TILE.

#define WORKERS SCRATCH, int2 tile_size
// The hint stops Intel's compiler from vectorising the kernel again, which takes it minutes.
#define WORKER                                                                                     \
  __kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16))) FULL_WIDTH void

#define PARTITION(type, name) PARTITION_OF(OWN_ROOM, type, name)
#define SPARE_SPAN PARTITION(uchar, span)
#define SPARE_PATCH PARTITION(uchar, patch)

#define FOR_EACH_TILE(tile) for (int4 tile; draw_tile(scratch, target_size, tile_size, &tile);)

// A tile is x, y, width and height.
INLINE bool draw_tile(__global uchar* scratch, int2 size, int2 tile_size, int4* tile) {
  const int2 tiles = (size + tile_size - 1) / tile_size;
  const int index = draw_index(scratch, tiles.x * tiles.y);
  const int2 corner = (int2)(index % tiles.x, index / tiles.x) * tile_size;
  *tile = (int4)(corner, min(tile_size, size - corner));
  return index < tiles.x * tiles.y;
}
