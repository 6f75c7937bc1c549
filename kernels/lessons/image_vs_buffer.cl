// A 5x5 box blur, on image objects and on buffers.

#define RADIUS 2
#define PIXELS_IN_BOX ((2 * RADIUS + 1) * (2 * RADIUS + 1))

// An image knows its size and format. It is read by (x, y), through a sampler.
kernel void blur_image(read_only image2d_t source, write_only image2d_t result) {
  const sampler_t sampler =
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  // Exercise 2: add up the square around (x, y), and write its mean.
  float4 sum = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      sum += read_imagef(source, sampler, (int2)(x + dx, y + dy));
    }
  }
  write_imagef(result, (int2)(x, y), sum / PIXELS_IN_BOX);
  // End of the answer.
}

// A buffer is only bytes. The kernel is told the size, and does the rest itself.
kernel void blur_buffer(global const uchar4* source, global uchar4* result, int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  float4 sum = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      // Exercise 1: add the pixel at (x + dx, y + dy), or the nearest one inside, to `sum`.
      const int column = clamp(x + dx, 0, width - 1);
      const int row = clamp(y + dy, 0, height - 1);
      sum += convert_float4(source[row * width + column]);
      // End of the answer.
    }
  }
  result[y * width + x] = convert_uchar4_sat_rte(sum / PIXELS_IN_BOX);
}

// As blur_buffer, but all that lies outside the picture is (0, 0, 0, 0).
kernel void blur_border(global const uchar4* source, global uchar4* result, int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  // Exercise 3: do by hand what CLK_ADDRESS_CLAMP would do.
  float4 sum = 0.0f;
  for (int row = max(y - RADIUS, 0); row <= min(y + RADIUS, height - 1); ++row) {
    for (int column = max(x - RADIUS, 0); column <= min(x + RADIUS, width - 1); ++column) {
      sum += convert_float4(source[row * width + column]);
    }
  }
  result[y * width + x] = convert_uchar4_sat_rte(sum / PIXELS_IN_BOX);
  // End of the answer.
}
