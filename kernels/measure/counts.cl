// Reads what measure/histogram.cl counted, and leaves it as it is: more of the image may follow.
// Provides: COUNTS, WITH_COUNTS, count_in.

#define COUNTS __global uint *measured, int histograms, int bin_count, int copies
#define WITH_COUNTS measured, histograms, bin_count, copies

INLINE uint count_in(COUNTS, int histogram, int bin) {
  uint count = 0;
  for (int copy = 1; copy <= copies; ++copy) {
    count += measured[(copy * histograms + histogram) * bin_count + bin];
  }
  return count;
}
