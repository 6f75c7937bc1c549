// What a float4 pixel holds, and four ways to lay out and process the same pixels.

// The same line reads any normalised or floating-point format.
kernel void read_one(read_only image2d_t source, global float4* seen) {
  seen[0] = read_imagef(source, (int2)(0, 0));
}

// An image of unsigned integers has a function of its own, which converts nothing.
kernel void read_integers(read_only image2d_t source, global uint4* seen) {
  seen[0] = read_imageui(source, (int2)(0, 0));
}

// Three ways from floats back to bytes.
kernel void write_one(float4 colour, write_only image2d_t image, global uchar4* bytes) {
  write_imagef(image, (int2)(0, 0), colour);
  // Exercise 1: store 255 times `colour` rounded in bytes[0], and cut off in bytes[1].
  bytes[0] = convert_uchar4_sat_rte(colour * 255.0f);
  bytes[1] = convert_uchar4_sat(colour * 255.0f);
  // End of the answer.
}

// Interleaved (RGBARGBA...), a number at a time.
kernel void mix_scalar(global const float* source, global float* result) {
  const int i = 4 * get_global_id(0);
  const float grey = 0.299f * source[i] + 0.587f * source[i + 1] + 0.114f * source[i + 2];
  for (int channel = 0; channel < 3; ++channel) {
    result[i + channel] = 0.5f * (source[i + channel] + grey);
  }
  result[i + 3] = source[i + 3];
}

// Interleaved. A float4 is the four channels of one pixel.
kernel void mix_vector(global const float4* source, global float4* result) {
  const int i = get_global_id(0);
  const float4 pixel = source[i];
  // Exercise 2: do what mix_scalar does, with no loop.
  const float grey = dot(pixel.xyz, (float3)(0.299f, 0.587f, 0.114f));
  result[i] = (float4)(0.5f * (pixel.xyz + grey), pixel.w);
  // End of the answer.
}

// Planar (RR...GG...BB...AA...), a number at a time.
kernel void mix_planar(global const float* source, global float* result) {
  const int i = get_global_id(0);
  const int plane = get_global_size(0);
  const float grey =
      0.299f * source[i] + 0.587f * source[plane + i] + 0.114f * source[2 * plane + i];
  for (int channel = 0; channel < 3; ++channel) {
    result[channel * plane + i] = 0.5f * (source[channel * plane + i] + grey);
  }
  result[3 * plane + i] = source[3 * plane + i];
}

// Planar. A float4 is one channel of four pixels, so a quarter as many work-items run.
kernel void mix_planar_vector(global const float4* source, global float4* result) {
  const int i = get_global_id(0);
  const int plane = get_global_size(0);
  const float4 grey =
      0.299f * source[i] + 0.587f * source[plane + i] + 0.114f * source[2 * plane + i];
  for (int channel = 0; channel < 3; ++channel) {
    result[channel * plane + i] = 0.5f * (source[channel * plane + i] + grey);
  }
  result[3 * plane + i] = source[3 * plane + i];
}

// Green is every fourth number when interleaved.
kernel void green_interleaved(global const float* source, global float* green) {
  const int i = get_global_id(0);
  green[i] = source[4 * i + 1];
}

// When planar, it is the second quarter of the numbers.
kernel void green_planar(global const float* source, global float* green) {
  const int i = get_global_id(0);
  green[i] = source[get_global_size(0) + i];
}

// From interleaved pixels to four planes. There is a work-item for each pixel.
kernel void to_planes(global const float4* source, global float* planes) {
  const int i = get_global_id(0);
  // Exercise 3: put each channel of source[i] in its own plane.
  const int plane = get_global_size(0);
  planes[i] = source[i].x;
  planes[plane + i] = source[i].y;
  planes[2 * plane + i] = source[i].z;
  planes[3 * plane + i] = source[i].w;
  // End of the answer.
}

// Both images are CL_RGBA and CL_UNSIGNED_INT8.
kernel void invert_integers(read_only image2d_t source, write_only image2d_t result) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  // Exercise 4: write 255 less each of red, green and blue, and keep alpha.
  const uint4 levels = read_imageui(source, pixel);
  write_imageui(result, pixel, (uint4)(255 - levels.xyz, levels.w));
  // End of the answer.
}
