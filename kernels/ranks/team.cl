// The work-items that share a tile: a work-group in the tile schedule, and a lone worker in strips.
//
// A `stored_key` is one key in memory, and a `set_run` is as much of a bit set as a member takes at
// a time.
// Needs: GROUP_HEIGHT, GROUP_WIDTH, LOCAL_ID.
// Provides: WAIT_FOR_TEAM, CONVERT, stored_key, set_run, MEMBERS, MEMBER, SHARE_OUT,
//   SHARE_OUT_PLACES.

#if LANES == 1

#define TEAM_SIZE ((int2)(GROUP_WIDTH, GROUP_HEIGHT))
#define PLACE_IN_TEAM LOCAL_ID
#define WAIT_FOR_TEAM() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define CONVERT(type, count, value) JOIN(JOIN(convert_, type), count)(value)
typedef uint stored_key;
typedef ulong set_run;

#else

#define TEAM_SIZE ((int2)1)
#define PLACE_IN_TEAM ((int2)0)
#define WAIT_FOR_TEAM()
#if SOURCE_STORES_FLOATS
typedef uint stored_key;
#else
typedef SOURCE_TYPE stored_key;
#endif
typedef ulong8 set_run;

#endif

#define MEMBERS (TEAM_SIZE.x * TEAM_SIZE.y)
#define MEMBER (PLACE_IN_TEAM.y * TEAM_SIZE.x + PLACE_IN_TEAM.x)

// Loops in which neighbouring members take neighbouring indices, or places in a rectangle.
#define SHARE_OUT(index, count) for (int index = MEMBER; index < (count); index += MEMBERS)
#define SHARE_OUT_PLACES(column, row, size)                                                        \
  for (int row = PLACE_IN_TEAM.y; row < (size).y; row += TEAM_SIZE.y)                              \
    for (int column = PLACE_IN_TEAM.x; column < (size).x; column += TEAM_SIZE.x)
