// The medians of one channel of a tile, at a cost that depends on the size of its patch (the tile
// and its halo), and hardly on the picture.
//
// 1. Sorting the patch gives each sample a rank of its own.
// 2. The ranks are cut into 16 equal buckets. Sliding the buckets' counts down the columns and then
//    along the rows, after Perreault and Hebert, finds the bucket that holds each neighbourhood's
//    median.
// 3. A neighbourhood is where a band of columns crosses a band of rows. Each band gets a bit set
//    of the ranks that lie in it, so one AND gives 64 bits of a neighbourhood's own set. Counting
//    those bits, from the start of the bucket, leads to the median's rank in at most 64 words.
// Needs: PARTITION_OF, SHARE_OUT, SHARE_OUT_PLACES, WAIT_FOR_TEAM, column_of, key_at, key_plane,
//   row_of, set_run, sort_patch, whole_key.
// Provides: find_medians.

#define BUCKETS 16
#define RUN_WORDS ((int)(sizeof(set_run) / sizeof(ulong)))
#define COUNTING(type) ((type)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// Notes each sample's bucket at its place in the patch.
INLINE void mark_buckets(__global const uint* sorted, int2 patch_size, int bucket_ranks,
                         __global uchar* buckets) {
  for (int bucket = 0; bucket < BUCKETS; ++bucket) {
    const int first = bucket * bucket_ranks;
    SHARE_OUT(i, LESSER(bucket_ranks, patch_size.x * patch_size.y - first)) {
      const uint entry = sorted[first + i];
      buckets[row_of(entry) * patch_size.x + column_of(entry)] = bucket;
    }
  }
}

// 1 for this bucket and those above it, which makes the counts cumulative.
INLINE uchar16 counted(uchar bucket) {
  return as_uchar16((uchar16)bucket <= COUNTING(uchar16)) & (uchar)1;
}

// For each row of the tile and column of the patch, the counts of `side` samples from there down.
INLINE void count_columns(__global const uchar* buckets, int2 patch_size, int side,
                          __global uchar16* columns) {
  const int width = patch_size.x;
  SHARE_OUT(x, width) {
    uchar16 counts = (uchar16)0;
    for (int y = 0; y < side - 1; ++y) {
      counts += counted(buckets[y * width + x]);
    }
    for (int y = 0; y + side <= patch_size.y; ++y) {
      const uchar leaving = buckets[y * width + x];
      counts += counted(buckets[(y + side - 1) * width + x]);
      columns[y * width + x] = counts;
      counts -= counted(leaving);
    }
  }
}

// The bucket that holds a neighbourhood's sample of this rank, and the sample's rank within that
// bucket.
INLINE ushort2 bucket_of_rank(ushort16 counts, ushort rank) {
  // The buckets below it are those whose counts do not pass the rank.
  const ushort16 is_below = as_ushort16(counts <= (ushort16)rank);
  const ushort16 below = counts & is_below;
  const ushort8 eight = GREATER(below.lo, below.hi);
  const ushort4 four = GREATER(eight.lo, eight.hi);
  const ushort2 two = GREATER(four.lo, four.hi);
  const ulong2 flags = as_ulong2(CONVERT(uchar, 16, is_below));
  return (ushort2)((popcount(flags.x) + popcount(flags.y)) / 8, rank - GREATER(two.x, two.y));
}

// `bucket_of_rank` for the median of each pixel of the tile.
INLINE void find_buckets(__global const uchar16* columns, int2 tile_size, int side,
                         __global ushort2* found) {
  SHARE_OUT(y, tile_size.y) {
    __global const uchar16* row = columns + y * (tile_size.x + side - 1);
    ushort16 counts = (ushort16)0;
    for (int x = 0; x < side - 1; ++x) {
      counts += CONVERT(ushort, 16, row[x]);
    }
    for (int x = 0; x < tile_size.x; ++x) {
      counts += CONVERT(ushort, 16, row[x + side - 1]);
      found[y * tile_size.x + x] = bucket_of_rank(counts, side * side / 2);
      counts -= CONVERT(ushort, 16, row[x]);
    }
  }
}

// Bit slicing: set `i` gets the ranks whose entries have bit `i`, which makes eight sets for the
// column and eight for the row. Ranks past the last sample hold anything, and are never reached.
INLINE void slice_places(__global const uint* sorted, int words, __global uint* slices) {
  SHARE_OUT(half_word, 2 * words) {
    uint16 bits = (uint16)0;
    for (int i = 7; i >= 0; --i) {
      const uint4 entries = ((__global const uint4*)sorted)[8 * half_word + i];
#define PUSH(entry) bits = bits + bits + ((uint16)(entry) >> COUNTING(uint16) & 1u)
      PUSH(entries.w);
      PUSH(entries.z);
      PUSH(entries.y);
      PUSH(entries.x);
    }
    const union {
      uint16 all;
      uint each[16];
    } slice = {bits};
    __global uint* to = slices + half_word;
#pragma unroll
    for (int i = 0; i < 16; ++i, to += 2 * words) {
      *to = slice.each[i];
    }
  }
}

// The ranks whose coordinate is above `limit`, or else equal to it and in `ties`.
INLINE set_run ranks_above(const set_run* slice, int limit, set_run ties) {
  set_run above = ties;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    // A higher bit overrules the lower ones, unless it is the same as the limit's.
    const set_run limit_is_low = (set_run)((ulong)(limit >> i & 1) - 1);
    above = (above & slice[i]) | (limit_is_low & (above | slice[i]));
  }
  return above;
}

// The sets of the bands along one axis, from that axis's slices.
INLINE void make_sets(__global const set_run* slices, int runs, int bands, int side,
                      __global set_run* sets) {
  SHARE_OUT(run, runs) {
    set_run slice[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      slice[i] = slices[i * runs + run];
    }
    for (int band = 0; band < bands; ++band) {
      sets[band * runs + run] =
          ranks_above(slice, band, ~(set_run)0) & ~ranks_above(slice, band + side - 1, (set_run)0);
    }
  }
}

// The place of the set bit that has `skipped` set bits below it.
INLINE int select_bit(ulong word, int skipped) {
  int bit = 0;
#pragma unroll
  for (int step = 32; step > 0; step /= 2) {
    bit += (int)popcount(word << (64 - step - bit)) <= skipped ? step : 0;
  }
  return bit;
}

// The first rank in both sets, from `word` on, that has `skipped` such ranks before it.
INLINE int select_rank(__global const ulong* across, __global const ulong* down, int word,
                       int skipped) {
  ulong both = across[word] & down[word];
  while ((int)popcount(both) <= skipped) {
    skipped -= popcount(both);
    ++word;
    both = across[word] & down[word];
  }
  return 64 * word + select_bit(both, skipped);
}

// `counts` is for the sort. The patch's sides are even.
INLINE void find_medians(key_plane patch, key_plane medians, __global uchar* room, long16 offsets,
                         __local uint* counts) {
  const int2 size = medians.size;
  const int side = patch.size.x - size.x + 1;
  const int runs = (patch.size.x * patch.size.y + 64 * RUN_WORDS - 1) / (64 * RUN_WORDS);
  const int words = runs * RUN_WORDS;
  const int bucket_words = (words + BUCKETS - 1) / BUCKETS;
  __global uint* sorted = PARTITION_OF(room, uint, sorted);
  __global uint* spare = PARTITION_OF(room, uint, spare);
  sort_patch(patch, sorted, spare, counts);

  __global uchar* buckets = (__global uchar*)spare;
  __global uchar16* columns = PARTITION_OF(room, uchar16, slices); // It runs on through the sets.
  __global ushort2* found = (__global ushort2*)spare;
  mark_buckets(sorted, patch.size, 64 * bucket_words, buckets);
  WAIT_FOR_TEAM();
  count_columns(buckets, patch.size, side, columns);
  WAIT_FOR_TEAM();
  find_buckets(columns, size, side, found);
  WAIT_FOR_TEAM();

  __global set_run* slices = PARTITION_OF(room, set_run, slices);
  __global ulong* across = PARTITION_OF(room, ulong, across);
  __global ulong* down = PARTITION_OF(room, ulong, down);
  slice_places(sorted, words, (__global uint*)slices);
  WAIT_FOR_TEAM();
  make_sets(slices, runs, size.x, side, (__global set_run*)across);
  make_sets(slices + 8 * runs, runs, size.y, side, (__global set_run*)down);
  WAIT_FOR_TEAM();
  SHARE_OUT_PLACES(x, y, size) {
    const ushort2 start = found[y * size.x + x];
    const int rank =
        select_rank(across + x * words, down + y * words, start.x * bucket_words, start.y);
    *key_at(medians, x, y) = whole_key(patch, sorted[rank]);
  }
  WAIT_FOR_TEAM();
}
