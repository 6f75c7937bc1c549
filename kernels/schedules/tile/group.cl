// A work-group makes one tile of the target. The tile's size does not depend on the group's shape:
// its work-items take the pieces of each stage in turn.
// Needs: GROUP_HEIGHT, GROUP_WIDTH.
// Provides: ITEMS, ITEM, TILE_INDEX, FOR_EACH_PIECE, TILE_KERNEL.

#define ITEMS (GROUP_WIDTH * GROUP_HEIGHT)
#define ITEM ((int)get_local_id(1) * GROUP_WIDTH + (int)get_local_id(0))
// Unlike `get_group_id`, this counts the offset of a launch that runs in slices.
#define TILE_INDEX                                                                                 \
  ((int2)((uint)(get_global_id(0) - get_local_id(0)) / GROUP_WIDTH,                                \
          (uint)(get_global_id(1) - get_local_id(1)) / GROUP_HEIGHT))

// Counting rounds lets the compiler drop a loop that has only one.
#define FOR_EACH_PIECE(piece, count)                                                               \
  for (int taken = 0, piece = ITEM; taken < (count); taken += ITEMS, piece += ITEMS)               \
    if (piece < (count))

// Intel's CPU runtime would otherwise vectorise across work-items, which is slow to
// compile and to run.
#if HAS_VECTORS
#define TILE_KERNEL __kernel __attribute__((vec_type_hint(float4))) void
#else
#define TILE_KERNEL __kernel void
#endif
