// Work in which the items' results depend on each other. Group sizes are powers of two.

// A work-item per pixel, and one histogram for all of them.
kernel void count_shared(global const uchar* pixels, global uint* histogram) {
  // Exercise 1: count this work-item's pixel, so that no count is lost.
  atomic_inc(&histogram[pixels[get_global_id(0)]]);
  // End of the answer.
}

// Each work-item counts a long run of pixels in 256 bins of its own, so it needs no atomics.
// The two strides say where in memory those bins lie.
kernel void count_private(global const uchar* pixels, int count, global uint* bins, int item_stride,
                          int level_stride) {
  const int item = get_global_id(0);
  const int run = count / get_global_size(0);
  global uint* mine = bins + item * item_stride;
  for (int level = 0; level < 256; ++level) {
    mine[level * level_stride] = 0;
  }
  for (int i = item * run; i < (item + 1) * run; ++i) {
    ++mine[pixels[i] * level_stride];
  }
}

// A work-item per level adds up everybody's bins.
kernel void merge_bins(global const uint* bins, int items, int item_stride, int level_stride,
                       global uint* histogram) {
  const int level = get_global_id(0);
  uint sum = 0;
  for (int item = 0; item < items; ++item) {
    sum += bins[item * item_stride + level * level_stride];
  }
  histogram[level] = sum;
}

// Each group leaves the sum of its values in `totals`. In this and the scans, every item also
// writes down its `cost`: the steps that it went through, and the additions that it made.
kernel void tree_sum(global const uint* values, global uint* totals, local uint* shared,
                     global uchar2* cost) {
  const int i = get_local_id(0);
  uchar steps = 0, additions = 0;
  shared[i] = values[get_global_id(0)];
  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2, ++steps) {
    // Exercise 2: one step of the tree, once the step before it is done.
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < stride) {
      shared[i] += shared[i + stride];
    }
    // End of the answer.
    additions += i < stride;
  }
  if (i == 0) {
    totals[get_group_id(0)] = shared[0];
  }
  cost[get_global_id(0)] = (uchar2)(steps, additions);
}

// Hillis and Steele: everyone adds the value 1 place back, then 2 places, then 4...
kernel void scan_hillis_steele(global const uint* values, global uint* sums, global uint* totals,
                               local uint* shared, global uchar2* cost) {
  const int i = get_local_id(0);
  const int n = get_local_size(0);
  const uint own = values[get_global_id(0)];
  uchar steps = 0, additions = 0;
  uint sum = own;
  for (int stride = 1; stride < n; stride *= 2, ++steps) {
    // Exercise 3: pass `sum` on through `shared`, and add that of the item `stride` before.
    shared[i] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= stride) {
      sum += shared[i - stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE); // All must have read before any writes again.
    // End of the answer.
    additions += i >= stride;
  }
  if (i == n - 1) {
    totals[get_group_id(0)] = sum;
  }
  sums[get_global_id(0)] = sum - own;
  cost[get_global_id(0)] = (uchar2)(steps, additions);
}

// Blelloch: add up a tree, then hand each branch the sum of all that is to its left.
kernel void scan_blelloch(global const uint* values, global uint* sums, global uint* totals,
                          local uint* shared, global uchar2* cost) {
  const int i = get_local_id(0);
  const int n = get_local_size(0);
  uchar steps = 0, additions = 0;
  shared[i] = values[get_global_id(0)];
  for (int stride = 1; stride < n; stride *= 2, ++steps) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (((i + 1) & (2 * stride - 1)) == 0) { // i + 1 is a multiple of 2 * stride.
      shared[i] += shared[i - stride];
      ++additions;
    }
  }
  if (i == n - 1) {
    totals[get_group_id(0)] = shared[i];
    shared[i] = 0;
  }
  for (int stride = n / 2; stride > 0; stride /= 2, ++steps) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (((i + 1) & (2 * stride - 1)) == 0) {
      const uint left = shared[i - stride];
      shared[i - stride] = shared[i];
      shared[i] += left;
      ++additions;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sums[get_global_id(0)] = shared[i];
  cost[get_global_id(0)] = (uchar2)(steps, additions);
}

// Turns scans within groups into one scan, given the sum of all the groups before each.
kernel void add_earlier_groups(global uint* sums, global const uint* before, int group_size) {
  sums[get_global_id(0)] += before[get_global_id(0) / group_size];
}

// 1 where a pixel differs sharply from the one to its left or the one above, else 0.
kernel void mark_edges(global const uchar* pixels, int width, global uint* marks) {
  const int i = get_global_id(0);
  const int left = i % width > 0 ? i - 1 : i;
  const int above = i >= width ? i - width : i;
  marks[i] = abs_diff(pixels[i], pixels[left]) + abs_diff(pixels[i], pixels[above]) > 40;
}

// The number of marks before a pixel is its place in the list.
kernel void compact(global const uint* marks, global const uint* places, global uint* list) {
  const int i = get_global_id(0);
  // Exercise 4: if this pixel is marked, write its number at its place in the list.
  if (marks[i]) {
    list[places[i]] = i;
  }
  // End of the answer.
}
