// Finds each channel's minimum, maximum and sum. After four float4 of results, `measured` receives
// three float4 from each lane of each work-item.
// Needs: AND_WORKERS, FOR_EACH_PIXEL, PIXELS_AT, SUMS, WORKER.
// Provides: run.

WORKER run(SOURCE, __global float* measured AND_WORKERS) {
  lanes lowest[4], highest[4], sum[4], lost[4];
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    lowest[k] = INFINITY;
    highest[k] = -INFINITY;
    sum[k] = lost[k] = 0.0f;
  }

  FOR_EACH_PIXEL(x, y) {
    const colour c = PIXELS_AT(x, y);
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const lanes value = channel_of(c, k, 4);
      lowest[k] = LESSER(value, lowest[k]);
      highest[k] = GREATER(value, highest[k]);
#if SUMS
      // Kahan's sum: millions of terms would otherwise round away.
      const lanes term = (x + LANE_INDEX < source_size.x ? value : (lanes)0.0f) - lost[k];
      const lanes total = sum[k] + term;
      lost[k] = (total - sum[k]) - term;
      sum[k] = total;
#endif
    }
  }

  lanes results[12];
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    results[k] = lowest[k];
    results[4 + k] = highest[k];
    results[8 + k] = sum[k];
  }
  for (int lane = 0; lane < LANES; ++lane) {
    for (int k = 0; k < 12; ++k) {
      measured[16 + (get_global_id(0) * LANES + lane) * 12 + k] =
          ((const float*)(results + k))[lane];
    }
  }
}
