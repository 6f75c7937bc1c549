// The mean of each 2 by 2 block of 8-bit grey or RGB, as a pyramid's levels need. With equal
// weights and no overlap, the samples can stay whole numbers in the order they are stored.
// Needs: FOR_EACH_TILE, WORKER, WORKERS, target_address.
// Provides: run.

// Sixteen samples hold the left pixels of so many blocks.
#if SOURCE_STEP == 3
#define BLOCKS 3
#define OF_BLOCKS s012678cde0000000
#else
#define BLOCKS 8
#define OF_BLOCKS s02468ace00000000
#endif

// Ties go to the even level, so that no level is brighter than the one before.
#define QUARTER_OF(sum, type) (((sum) + (type)1 + ((sum) >> (type)2 & (type)1)) >> (type)2)

INLINE ushort16 sums_across(__global const uchar* row) {
  return CONVERT(ushort, 16, LOAD(uchar, 16, row)) +
         CONVERT(ushort, 16, LOAD(uchar, 16, row + SOURCE_STEP));
}

// `origin` is the first block's place in the source. A block that the source ends in repeats its
// last column or row.
WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 origin) {
  FOR_EACH_TILE(tile) {
    for (int y = tile.y; y < tile.y + tile.w; ++y) {
      const int line = origin.y + 2 * y;
      __global const uchar* upper = source + line * source_pitch;
      __global const uchar* lower = source + LESSER(line + 1, source_size.y - 1) * source_pitch;
      __global uchar* to = target_address(TO_TARGET, tile.x, y);
      int x = tile.x;
      // Each store runs on into pixels that the next one writes, but never past the tile.
      for (; (tile.x + tile.z - x) * SOURCE_STEP >= 16; x += BLOCKS, to += BLOCKS * SOURCE_STEP) {
        const int at = (origin.x + 2 * x) * SOURCE_STEP;
        const ushort16 sums = sums_across(upper + at) + sums_across(lower + at);
        const uchar16 means = CONVERT(uchar, 16, QUARTER_OF(sums, ushort16));
        STORE(uchar, 16, means.OF_BLOCKS, to);
      }
      for (; x < tile.x + tile.z; ++x) {
        const int left = (origin.x + 2 * x) * SOURCE_STEP;
        const int right = LESSER(origin.x + 2 * x + 1, source_size.x - 1) * SOURCE_STEP;
        for (int s = 0; s < SOURCE_STEP; ++s) {
          const int sum = upper[left + s] + upper[right + s] + lower[left + s] + lower[right + s];
          *to++ = QUARTER_OF(sum, int);
        }
      }
    }
  }
}
