// The medians of one channel of a tile, at a cost that depends on the size of its patch (the tile
// and its halo) and not on the depth or the picture.
//
// 1. Sorting the patch gives each sample a rank of its own.
// 2. The ranks are cut into 16 equal buckets. Sliding the buckets' counts down the columns and then
//    along the rows, after Perreault and Hebert, finds the bucket that holds each window's median.
// 3. A window is where a band of columns crosses a band of rows. Each band gets a bit set of the
//    ranks that lie in it, so one AND gives 64 bits of a window's own set. Counting those bits,
//    from the start of the bucket, leads to the median's rank.

#define BUCKETS 16
#define BUCKET_INDEX ((uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// 1 for this bucket and those above it, which makes the counts cumulative.
INLINE uchar16 counted(uchar bucket) {
  return as_uchar16((uchar16)bucket <= BUCKET_INDEX) & (uchar)1;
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
      counts += counted(buckets[(y + side - 1) * width + x]);
      columns[y * width + x] = counts;
      counts -= counted(buckets[y * width + x]);
    }
  }
}

// The bucket that holds a window's sample of this rank, and the sample's rank within that bucket.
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

// Makes the sets of `bands` bands along an axis, and needs room for one more. A rank's bit is
// flipped in the first band that holds it and after the last, and a running XOR fills in between.
INLINE void make_sets(__global const uint* sorted, int count, int axis, int bands, int side,
                      __global ulong* sets, int words) {
  SHARE_OUT(word, words) {
    __global ulong* own = sets + word;
    for (int band = 0; band <= bands; ++band) {
      own[band * words] = 0;
    }
    for (int bit = 0; bit < LESSER(64, count - 64 * word); ++bit) {
      const int2 place = place_of(sorted[64 * word + bit]);
      const int after = (axis == 0 ? place.x : place.y) + 1;
      own[GREATER(after - side, 0) * words] ^= 1ul << bit;
      own[LESSER(after, bands) * words] ^= 1ul << bit;
    }
    ulong held = 0;
    for (int band = 0; band < bands; ++band) {
      held ^= own[band * words];
      own[band * words] = held;
    }
  }
}

// The first member of both sets, from `word` on, that has `skipped` such members before it.
INLINE int select_rank(__global const ulong* across, __global const ulong* down, int word,
                       int skipped) {
  ulong both = across[word] & down[word];
  while ((int)popcount(both) <= skipped) {
    skipped -= popcount(both);
    ++word;
    both = across[word] & down[word];
  }
  int bit = 0;
#pragma unroll
  for (int step = 32; step > 0; step /= 2) {
    bit += (int)popcount(both << (64 - step - bit)) <= skipped ? step : 0;
  }
  return 64 * word + bit;
}

// `memory` has room for two entries for each sample of the patch, and then for the larger of the
// columns' counts and the sets.
INLINE void find_medians(key_plane patch, key_plane medians, __global uchar* memory,
                         __local uint* counts) {
  const int2 size = medians.size;
  const int side = patch.size.x - size.x + 1;
  const int count = patch.size.x * patch.size.y;
  const int words = (count + 63) / 64;
  const int bucket_words = (words + BUCKETS - 1) / BUCKETS;
  __global uint* sorted = (__global uint*)memory;
  __global uint* spare = sorted + count;
  __global uint* tables = spare + count;
  sort_patch(patch, sorted, spare, counts);

  __global uchar* buckets = (__global uchar*)spare;
  for (int bucket = 0; bucket < BUCKETS; ++bucket) {
    const int first = bucket * bucket_words * 64;
    SHARE_OUT(i, LESSER(bucket_words * 64, count - first)) {
      const int2 at = place_of(sorted[first + i]);
      buckets[at.y * patch.size.x + at.x] = bucket;
    }
  }
  WAIT_FOR_TEAM();
  count_columns(buckets, patch.size, side, (__global uchar16*)tables);
  WAIT_FOR_TEAM();
  __global ushort2* found = (__global ushort2*)spare;
  find_buckets((__global uchar16*)tables, size, side, found);
  WAIT_FOR_TEAM();

  __global ulong* across = (__global ulong*)tables;
  __global ulong* down = across + (size.x + 1) * words;
  make_sets(sorted, count, 0, size.x, side, across, words);
  make_sets(sorted, count, 1, size.y, side, down, words);
  WAIT_FOR_TEAM();
  FOR_EACH_PLACE(at, size) {
    const ushort2 start = found[at.y * size.x + at.x];
    const int rank =
        select_rank(across + at.x * words, down + at.y * words, start.x * bucket_words, start.y);
    *key_at(medians, at) = *key_at(patch, place_of(sorted[rank]));
  }
  WAIT_FOR_TEAM();
}
