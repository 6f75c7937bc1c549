// Each worker or work-group has a room in the scratch memory. The host divides a room into named
// partitions, and defines AT_name as the component of `offsets` that leads to each.
// Provides: SCRATCH, PARTITION_OF, OWN_ROOM, draw_index.

#define SCRATCH __global uchar *scratch, long room_bytes, long16 offsets
#define PARTITION_OF(room, type, name) ((__global type*)((room) + offsets.AT_##name))
#define OWN_ROOM (scratch + get_global_id(0) * room_bytes)

// The scratch memory starts with a counter, from which workers draw numbers. Each must draw until
// it gets `count` or more, and then stop.
INLINE int draw_index(__global uchar* scratch, int count) {
  __global int* drawn = (__global int*)scratch;
  const int index = atomic_inc(drawn);
  if (index == count + (int)get_global_size(0) - 1) {
    atomic_xchg(drawn, 0); // Every worker has had its last draw; the next launch starts afresh.
  }
  return index;
}
