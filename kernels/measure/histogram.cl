// Counts each colour's levels, or 256 levels of grey. After room for what is made of them,
// `measured` holds `copies` sets of bins.
// Needs: AND_WORKERS, COUNTS_LOCALLY, FOR_EACH_LOCAL_BIN, FOR_EACH_PIXEL, HISTOGRAMS, OF_GREY,
//   PIXELS_AT, SET_OF_BINS, TURNS, WORKER, bin_of, count_pixels, grey_bin_of.
// Provides: run.

WORKER run(SOURCE, __global uint* measured, int copies AND_WORKERS) {
  __global uint* shared_bins = measured + (1 + get_group_id(0) * TURNS % copies) * SET_OF_BINS;
#if COUNTS_LOCALLY
  __local uint bins[SET_OF_BINS];
  FOR_EACH_LOCAL_BIN(i, SET_OF_BINS) { bins[i] = 0; }
  barrier(CLK_LOCAL_MEM_FENCE);
#else
  __global uint* bins = shared_bins;
#endif

  FOR_EACH_PIXEL(x, y) {
#if LANES > 1 && HISTOGRAMS == CHANNELS && SOURCE_STEP == CHANNELS && SOURCE_BYTES == CHANNELS &&  \
    !BLUE_FIRST
    // Each byte is its own bin.
    for (; x + LANES <= source_size.x; x += LANES) {
      __global const uchar* levels = source + y * source_pitch + x * CHANNELS;
      PREFETCH(levels + 1024);
#pragma unroll
      for (int i = 0; i < LANES * CHANNELS; ++i) {
        ++bins[i / CHANNELS % TURNS * SET_OF_BINS + i % CHANNELS * 256 + levels[i]];
      }
    }
#endif
    const colour c = red_first(PIXELS_AT(x, y));
    int_lanes bin[HISTOGRAMS];
#pragma unroll
    for (int k = 0; k < HISTOGRAMS; ++k) {
      bin[k] = !OF_GREY      ? bin_of(channel_of(c, k, 3))
               : BINS == 256 ? grey_bin_of(c)
                             : (grey_bin_of(c) + 128) / 257;
    }
    count_pixels(bins, bin, source_size.x - x);
  }

#if COUNTS_LOCALLY
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_LOCAL_BIN(i, SET_OF_BINS) { atomic_add(shared_bins + i, bins[i]); }
#endif
}
