// Otsu's method: the first level that leaves the most variance between the dark and the light.
// Needs: COUNTS, WITH_COUNTS, count_in.
// Provides: run.

__kernel void run(COUNTS) {
  long pixels = 0, sum = 0;
  for (int level = 0; level < bin_count; ++level) {
    const long count = count_in(WITH_COUNTS, 0, level);
    pixels += count;
    sum += count * level;
  }
  long dark = 0, dark_sum = 0;
  float most = 0.0f;
  int best = 0;
  for (int level = 0; level < bin_count; ++level) {
    const long count = count_in(WITH_COUNTS, 0, level);
    dark += count;
    dark_sum += count * level;
    const long light = pixels - dark;
    if (count > 0 && light > 0) {
      // Each mean is taken from the level, so that nothing cancels in floats.
      const float gap =
          (float)(dark * level - dark_sum) / dark + (float)(sum - dark_sum - light * level) / light;
      const float variance = gap * gap * dark * light;
      best = variance > most ? level : best;
      most = fmax(variance, most);
    }
  }
  measured[0] = as_uint((best + 0.5f) / (bin_count - 1));
}
