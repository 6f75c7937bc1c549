// Counts into HISTOGRAMS histograms of COUNTED_BINS bins.
//
// Shared bins would make every core fight for the same cache lines. A CPU's worker has TURNS copies
// to itself, so that equal neighbours need not wait for each other's count. A GPU's work-group
// counts in local memory, where 256 bins fit, and adds them at the end.
// Needs: COUNTED_BINS, COUNTS_LOCALLY, HISTOGRAMS, TURNS.
// Provides: SET_OF_BINS, FOR_EACH_LOCAL_BIN, count_pixels.

#define SET_OF_BINS (HISTOGRAMS * COUNTED_BINS)
#define FOR_EACH_LOCAL_BIN(i, count)                                                               \
  for (int i = get_local_id(0); i < count; i += get_local_size(0))

#if COUNTS_LOCALLY
#define BINS_SPACE __local
#else
#define BINS_SPACE __global
#endif

INLINE void count_lanes(BINS_SPACE uint* bins, const int_lanes* bin, int count) {
#pragma unroll 16
  for (int lane = 0; lane < count; ++lane) {
#pragma unroll
    for (int k = 0; k < HISTOGRAMS; ++k) {
#if LANES == 1
      atomic_inc(bins + k * COUNTED_BINS + bin[k]);
#else
      // Volatile, since a load is faster than taking a lane out of a register.
      ++(bins + k * COUNTED_BINS +
         lane % TURNS * SET_OF_BINS)[((volatile const uint*)(bin + k))[lane]];
#endif
    }
  }
}

// Counts the pixels in hand, or as many of them as are `left` in the row.
INLINE void count_pixels(BINS_SPACE uint* bins, const int_lanes* bin, int left) {
  if (left >= LANES) {
    count_lanes(bins, bin, LANES);
  } else {
    count_lanes(bins, bin, left);
  }
}
