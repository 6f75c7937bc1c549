// Turns the bins into the table that equalises, with a work-group per colour. Each work-item adds
// up a segment, the group scans those sums (Hillis and Steele), and each item scans its segment.
// The lowest level present becomes 0 and the highest 1.
// Needs: COUNTS, WITH_COUNTS, count_in.
// Provides: run.

__kernel void run(COUNTS, __local uint* sums) {
  const int item = get_local_id(0), items = get_local_size(0);
  const int length = bin_count / items;
  __global float* table = (__global float*)measured + get_group_id(0) * bin_count + item * length;

  uint own = 0, own_lowest = 0;
  for (int i = 0; i < length; ++i) {
    own += count_in(WITH_COUNTS, get_group_id(0), item * length + i);
    own_lowest = own_lowest == 0 ? own : own_lowest;
  }
  sums[item] = own;
  for (int distance = 1; distance < items; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint earlier = item >= distance ? sums[item - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[item] += earlier;
  }
  uint below = sums[item] - own;
  if (below == 0 && own > 0) {
    sums[items] = own_lowest;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint lowest = sums[items], others = sums[items - 1] - lowest;
  for (int i = 0; i < length; ++i) {
    below += count_in(WITH_COUNTS, get_group_id(0), item * length + i);
    table[i] = others == 0 ? (item * length + i) / (bin_count - 1.0f)
                           : (float)(max(below, lowest) - lowest) / others;
  }
}
