// The range is rounded up to whole work-groups, so some work-items lie outside the target.
// Provides: GLOBAL_ID, LOCAL_ID, LOCAL_SIZE, is_inside.

#define GLOBAL_ID ((int2)(get_global_id(0), get_global_id(1)))
#define LOCAL_ID ((int2)(get_local_id(0), get_local_id(1)))
#define LOCAL_SIZE ((int2)(get_local_size(0), get_local_size(1)))

INLINE bool is_inside(int2 at, int2 size) {
  return (uint)at.x < (uint)size.x && (uint)at.y < (uint)size.y;
}
