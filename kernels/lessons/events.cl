// Something for the queues to do, on grey images of floats.

// The mean of the pixels to the left and right, as far as `radius`.
kernel void smear(global const float* source, global float* result, int radius) {
  const int x = get_global_id(0);
  const int width = get_global_size(0);
  const int row_start = get_global_id(1) * width;
  float sum = 0.0f;
  for (int dx = -radius; dx <= radius; ++dx) {
    sum += source[row_start + clamp(x + dx, 0, width - 1)];
  }
  result[row_start + x] = sum / (2 * radius + 1);
}

// What one smear kept and the other removed, around middle grey.
kernel void subtract(global const float* narrow, global const float* wide, global float* result) {
  const int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  result[i] = 128.0f + narrow[i] - wide[i];
}
