// A team sorts the samples of a patch of up to 256 by 256, with a radix sort that starts from the
// lowest digit. Each sorter takes a run of the entries and counts its digits; a prefix sum of all
// the counts then tells it where to put each entry.
//
// An entry has a sample's row and column in its low bytes, and 16 bits of its key above them.
// Needs: DIGIT_BITS, KEY_BITS, MEMBER, MEMBERS, MOST_SORTERS, SHARE_OUT, SHARE_OUT_PLACES,
//   WAIT_FOR_TEAM, stored_key.
// Provides: DIGITS, key_plane, key_at, column_of, row_of, whole_key, sort_patch.

#define DIGITS (1 << DIGIT_BITS)
#define SORTERS LESSER(MEMBERS, MOST_SORTERS)

// One channel of a rectangle. The distances to the next key across and down are in `step`.
typedef struct {
  __global stored_key* start;
  int2 step;
  int2 size;
} key_plane;

INLINE __global stored_key* key_at(key_plane plane, int x, int y) {
  return plane.start + (x * plane.step.x + y * plane.step.y);
}

INLINE int column_of(uint entry) { return entry & 255; }
INLINE int row_of(uint entry) { return entry >> 8 & 255; }
INLINE stored_key whole_key(key_plane patch, uint entry) {
  return *key_at(patch, column_of(entry), row_of(entry));
}

// Replaces each count by the sum of those before it. There are DIGITS counts for each sorter, and
// then room for a subtotal for each.
INLINE void sum_counts(__local uint* counts) {
  const int all = DIGITS * SORTERS;
  __local uint* subtotals = counts + all;
  // An odd share puts neighbouring members in different banks of local memory.
  const int first = MEMBER * (DIGITS + 1);
  const int end = LESSER(first + DIGITS + 1, all);
  uint sum = 0;
  for (int i = first; i < end; ++i) {
    sum += counts[i];
  }
  if (first < end) {
    subtotals[MEMBER] = sum;
  }
  WAIT_FOR_TEAM();
  sum = 0;
  for (int i = 0; i < (first < end ? MEMBER : 0); ++i) {
    sum += subtotals[i];
  }
  for (int i = first; i < end; ++i) {
    const uint count = counts[i];
    counts[i] = sum;
    sum += count;
  }
  WAIT_FOR_TEAM();
}

// Keeps the order of entries with equal digits. They are read in fours, since a GPU serves members
// that read far apart one at a time.
INLINE void sort_by_digit(__global const uint4* from, __global uint* to, int fours, uint shift,
                          __local uint* counts) {
  const int run = (fours + SORTERS - 1) / SORTERS;
  const int first = MEMBER * run;
  const int end = LESSER(first + run, fours);
#define OWN_COUNT(digit) counts[(digit) * SORTERS + MEMBER]
  for (int digit = 0; digit < (MEMBER < SORTERS ? DIGITS : 0); ++digit) {
    OWN_COUNT(digit) = 0;
  }
  for (int i = first; i < end; ++i) {
    const uint4 digits = from[i] >> shift & (uint)(DIGITS - 1);
    ++OWN_COUNT(digits.x);
    ++OWN_COUNT(digits.y);
    ++OWN_COUNT(digits.z);
    ++OWN_COUNT(digits.w);
  }
  WAIT_FOR_TEAM();
  sum_counts(counts);
  for (int i = first; i < end; ++i) {
    const uint4 entries = from[i];
    const uint4 digits = entries >> shift & (uint)(DIGITS - 1);
    to[OWN_COUNT(digits.x)++] = entries.x;
    to[OWN_COUNT(digits.y)++] = entries.y;
    to[OWN_COUNT(digits.z)++] = entries.z;
    to[OWN_COUNT(digits.w)++] = entries.w;
  }
  WAIT_FOR_TEAM();
}

// Leaves the entries in `sorted`. The patch's sides are even.
INLINE void sort_patch(key_plane patch, __global uint* sorted, __global uint* spare,
                       __local uint* counts) {
  const int count = patch.size.x * patch.size.y;
  // The passes go to and fro.
  const bool passes_are_even = KEY_BITS / DIGIT_BITS % 2 == 0;
  __global uint* from = passes_are_even ? sorted : spare;
  __global uint* to = passes_are_even ? spare : sorted;
  SHARE_OUT_PLACES(x, y, patch.size) {
    from[y * patch.size.x + x] = (uint)*key_at(patch, x, y) << 16 | y << 8 | x;
  }
  WAIT_FOR_TEAM();
#pragma nounroll
  for (int bit = 0; bit < KEY_BITS; bit += DIGIT_BITS) {
    // The keys' low halves are done with, and make way for the high ones.
    SHARE_OUT(i, bit == 16 ? count : 0) {
      from[i] = (whole_key(patch, from[i]) & 0xffff0000) | (from[i] & 0xffff);
    }
    WAIT_FOR_TEAM();
    sort_by_digit((__global const uint4*)from, to, count / 4, 16 + bit % 16, counts);
    __global uint* const emptied = from;
    from = to;
    to = emptied;
  }
}
