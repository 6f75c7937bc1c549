// The work-items that share a tile: a work-group in the tile schedule, and a lone worker in strips.

#if LANES == 1
#define MEMBERS (LOCAL_SIZE.x * LOCAL_SIZE.y)
#define MEMBER (LOCAL_ID.y * LOCAL_SIZE.x + LOCAL_ID.x)
#define WAIT_FOR_TEAM() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define CONVERT(type, count, value) JOIN(JOIN(convert_, type), count)(value)
typedef uint stored_key;
#else
#define MEMBERS 1
#define MEMBER 0
#define WAIT_FOR_TEAM()
#if SOURCE_STORES_FLOATS
typedef uint stored_key;
#else
typedef SOURCE_TYPE stored_key;
#endif
#endif

// Neighbouring members take neighbouring indices.
#define SHARE_OUT(index, count) for (int index = MEMBER; index < (count); index += MEMBERS)

// The same for the places in a rectangle.
#if LANES == 1
#define FOR_EACH_PLACE(at, size)                                                                   \
  for (int2 at = (int2)(MEMBER % (size).x, MEMBER / (size).x); at.y < (size).y;                    \
       at = next_place(at, (size).x))

INLINE int2 next_place(int2 at, int width) {
  at += (int2)(MEMBERS % width, MEMBERS / width);
  return at.x < width ? at : at + (int2)(-width, 1);
}
#else
#define FOR_EACH_PLACE(at, size)                                                                   \
  for (int row = 0; row < (size).y; ++row)                                                         \
    for (int2 at = (int2)(0, row); at.x < (size).x; ++at.x)
#endif
