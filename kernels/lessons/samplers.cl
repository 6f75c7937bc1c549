// One kernel, which the host runs with many samplers.

// Walks across the source from `start`, in steps of `step`. What it finds is up to the sampler.
kernel void sample(read_only image2d_t source, write_only image2d_t result, sampler_t sampler,
                   float start, float step) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 place = start + (convert_float2(pixel) + 0.5f) * step;
  write_imagef(result, pixel, read_imagef(source, sampler, place));
}
