// Finds the range of all colours without `ignored` samples at each end, and leaves it where
// measure/reduce.cl leaves the whole range.
// Needs: COUNTS, WITH_COUNTS, count_in.
// Provides: run.

int first_kept_bin(COUNTS, long ignored, int bin, int step) {
  for (long seen = 0; (uint)(bin + step) < (uint)bin_count; bin += step) {
    for (int histogram = 0; histogram < histograms; ++histogram) {
      seen += count_in(WITH_COUNTS, histogram, bin);
    }
    if (seen > ignored) {
      break;
    }
  }
  return bin;
}

__kernel void run(COUNTS, long ignored, float bin_width) {
  const int lowest = first_kept_bin(WITH_COUNTS, ignored, 0, 1);
  const int range = first_kept_bin(WITH_COUNTS, ignored, bin_count - 1, -1) - lowest;
  measured[13] = as_uint(range > 0 ? lowest * bin_width : 0.0f);
  measured[14] = as_uint(range > 0 ? 1.0f / (range * bin_width) : 0.0f);
}
