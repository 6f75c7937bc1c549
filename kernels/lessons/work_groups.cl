// Work-items, work-groups, and the memory that a group shares.

#define RADIUS 3 // At most 3, which is what the host sizes the tile for.
#define PIXELS_IN_BOX ((2 * RADIUS + 1) * (2 * RADIUS + 1))

// The group chooses the colour, and the place within the group chooses the brightness.
kernel void paint_groups(global uchar4* picture) {
  int group = 0, item = 0;
  // Exercise 1: number the group among the groups, and the item within its group, row by row.
  group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  item = get_local_id(1) * get_local_size(0) + get_local_id(0);
  // End of the answer.
  const int items = get_local_size(0) * get_local_size(1);
  const int3 colour = 60 + (group + 1) * (int3)(67, 113, 151) % 196;
  const int3 shaded = colour * (items + 2 * item) / (3 * items);
  picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
      (uchar4)(convert_uchar3(shaded), 255);
}

// A grey pixel of the image, or the nearest one if (x, y) is outside.
float clamped(global const float* source, int x, int y) {
  const int width = get_global_size(0);
  const int height = get_global_size(1);
  return source[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

// Every work-item reads its whole 7x7 square from global memory.
kernel void blur_global(global const float* source, global float* result) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  float sum = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      sum += clamped(source, x + dx, y + dy);
    }
  }
  result[y * get_global_size(0) + x] = sum / PIXELS_IN_BOX;
}

// The group copies its part of the image, with a border of RADIUS, and blurs from the copy.
kernel void blur_local(global const float* source, global float* result, local float* tile) {
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int tile_width = get_local_size(0) + 2 * RADIUS;
  const int tile_height = get_local_size(1) + 2 * RADIUS;
  const int left = get_group_id(0) * get_local_size(0) - RADIUS;
  const int top = get_group_id(1) * get_local_size(1) - RADIUS;
  // Exercise 2: fill `tile`, whose first pixel is (left, top), before any item reads it.
  for (int row = y; row < tile_height; row += get_local_size(1)) {
    for (int column = x; column < tile_width; column += get_local_size(0)) {
      tile[row * tile_width + column] = clamped(source, left + column, top + row);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE); // No item goes on until the whole tile is there.
  // End of the answer.

  float sum = 0.0f;
  for (int dy = 0; dy <= 2 * RADIUS; ++dy) {
    for (int dx = 0; dx <= 2 * RADIUS; ++dx) {
      sum += tile[(y + dy) * tile_width + x + dx];
    }
  }
  result[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum / PIXELS_IN_BOX;
}

// As little as a kernel can do, so that the time is that of launching it and of memory.
kernel void copy(global const float4* source, global float4* result) {
  result[get_global_id(0)] = source[get_global_id(0)];
}

// The launch is rounded up to whole groups, so it is wider and taller than the picture.
kernel void brighten(global int* pixels, int width, int height) {
  // Exercise 3: add 1 to each pixel of the picture, and touch nothing else.
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x < width && y < height) {
    pixels[y * width + x] += 1;
  }
  // End of the answer.
}
