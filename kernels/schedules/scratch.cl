// Each worker or work-group has a room in the scratch memory. The host divides a room into named
// partitions, and defines AT_name as the component of `offsets` that leads to each.
// Provides: SCRATCH, PARTITION_OF.

#define SCRATCH __global uchar *scratch, long room_bytes, long16 offsets
#define PARTITION_OF(room, type, name) ((__global type*)((room) + offsets.AT_##name))
