// One work-item per pixel of the result. Each asks where in the source its own centre lies.
kernel void zoom(read_only image2d_t source, write_only image2d_t result, sampler_t sampler,
                 float factor) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 middle = convert_float2(get_image_dim(result)) / 2;
  const float2 centre = convert_float2(pixel) + 0.5f;
  const float4 colour = read_imagef(source, sampler, middle + (centre - middle) / factor);
  write_imagef(result, pixel, colour);
}
