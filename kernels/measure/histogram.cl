// Counts each colour's levels. After the table, `measured` holds `copies` sets of bins.
//
// Shared bins would make every core fight for the same cache lines. A CPU's worker has TURNS copies
// to itself, so that equal neighbours need not wait for each other's count. A GPU's work-group
// counts in local memory, where 256 bins fit, and adds them at the end.
// Needs: AND_WORKERS, FOR_EACH_PIXEL, PIXELS_AT, TURNS, WORKER.
// Provides: run.

#define COLOURS (CHANNELS > 2 ? 3 : 1)
#define COUNTS_LOCALLY (LANES == 1 && BINS == 256)

#if COUNTS_LOCALLY
#define COUNTED_BINS group_bins
#define BINS_SPACE __local
#else
#define COUNTED_BINS bins
#define BINS_SPACE __global
#endif

INLINE void count_lanes(BINS_SPACE uint* bins, const int_lanes* bin, int count) {
#pragma unroll 16
  for (int lane = 0; lane < count; ++lane) {
#pragma unroll
    for (int k = 0; k < COLOURS; ++k) {
#if LANES == 1
      atomic_inc(bins + bin[k]);
#else
      // Volatile, since a load is faster than taking a lane out of a register.
      ++bins[((volatile const uint*)(bin + k))[lane]];
#endif
    }
  }
}

WORKER run(SOURCE, __global uint* measured, int copies AND_WORKERS) {
  __global uint* bins = measured + (1 + get_group_id(0) * TURNS % copies) * COLOURS * BINS;
#if COUNTS_LOCALLY
  __local uint group_bins[COLOURS * BINS];
  for (int i = get_local_id(0); i < COLOURS * BINS; i += get_local_size(0)) {
    group_bins[i] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif

  FOR_EACH_PIXEL(x, y) {
    const colour c = red_first(PIXELS_AT(x, y));
    int_lanes bin[COLOURS];
#pragma unroll
    for (int k = 0; k < COLOURS; ++k) {
      bin[k] = (level_bits(channel_of(c, k, 3) * ((BINS - 1) / WHITE), BINS - 1) & 0xffff) +
               k * BINS + LANE_INDEX % TURNS * COLOURS * BINS;
    }
    if (x + LANES <= source_size.x) {
      count_lanes(COUNTED_BINS, bin, LANES);
    } else {
      count_lanes(COUNTED_BINS, bin, source_size.x - x);
    }
  }

#if COUNTS_LOCALLY
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < COLOURS * BINS; i += get_local_size(0)) {
    atomic_add(bins + i, group_bins[i]);
  }
#endif
}
