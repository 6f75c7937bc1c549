// Working on part of an image, and where a pixel really is.

constant sampler_t linear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// It knows nothing of regions: the launch decides which pixels it visits.
kernel void invert(read_only image2d_t source, write_only image2d_t result) {
  // Exercise 1: invert red, green and blue of this work-item's pixel, and keep alpha.
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float4 colour = read_imagef(source, pixel);
  write_imagef(result, pixel, (float4)(1.0f - colour.xyz, colour.w));
  // End of the answer.
}

// Each work-item writes down who it thinks it is.
kernel void identify(global int4* ids) {
  // Exercise 2: store the global id, group id, local id and global size, from ids[0] on.
  const int index = get_global_id(0) - get_global_offset(0);
  ids[index] = (int4)(get_global_id(0), get_group_id(0), get_local_id(0), get_global_size(0));
  // End of the answer.
}

// Wrong: takes the pixel's index for its position. `step` is source size over result size.
kernel void scale_wrong(read_only image2d_t source, write_only image2d_t result, float step) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(result, pixel, read_imagef(source, linear, convert_float2(pixel) * step));
}

// Right: maps the pixel's centre.
kernel void scale_right(read_only image2d_t source, write_only image2d_t result, float step) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  // Exercise 3: write what `linear` finds at the place that this pixel comes from.
  write_imagef(result, pixel, read_imagef(source, linear, (convert_float2(pixel) + 0.5f) * step));
  // End of the answer.
}
