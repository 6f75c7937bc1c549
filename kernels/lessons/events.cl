// Something for the queues to do, on grey images of floats.

// The mean of the pixels to the left and right, as far as `radius`.
kernel void smear(global const float* source, global float* result, int radius) {
  const int x = get_global_id(0);
  const int width = get_global_size(0);
  const int row_start = get_global_id(1) * width;
  // Exercise 1: write the mean. Beyond each end of the row, its last pixel repeats.
  float sum = 0.0f;
  for (int dx = -radius; dx <= radius; ++dx) {
    sum += source[row_start + clamp(x + dx, 0, width - 1)];
  }
  result[row_start + x] = sum / (2 * radius + 1);
  // End of the answer.
}

// What one smear kept and the other removed, around middle grey.
kernel void subtract(global const float* narrow, global const float* wide, global float* result) {
  // Exercise 2: write 128 plus `narrow` less `wide`. The launch has two dimensions.
  const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  result[i] = 128.0f + narrow[i] - wide[i];
  // End of the answer.
}

// The mean of the pixels above and below, for one band. `source` has the band's rows, and before
// and after them `radius` more: its halo. `result` has only the band's rows.
kernel void smear_down(global const float* source, global float* result, int radius) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int width = get_global_size(0);
  // Exercise 3: write the mean for the band's pixel (x, y).
  float sum = 0.0f;
  for (int row = y; row <= y + 2 * radius; ++row) {
    sum += source[row * width + x];
  }
  result[y * width + x] = sum / (2 * radius + 1);
  // End of the answer.
}
