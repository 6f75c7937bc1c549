// One kernel, which the host runs with many samplers, and two that do without.

// Walks across the source from `start`, in steps of `step`. What it finds is up to the sampler.
kernel void sample(read_only image2d_t source, write_only image2d_t result, sampler_t sampler,
                   float start, float step) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 place = start + (convert_float2(pixel) + 0.5f) * step;
  // Exercise 1: read the source at `place` through the sampler, and write that to `pixel`.
  write_imagef(result, pixel, read_imagef(source, sampler, place));
  // End of the answer.
}

// MIRRORED_REPEAT and NEAREST in pixel coordinates, which no sampler offers.
kernel void mirror_by_hand(read_only image2d_t source, write_only image2d_t result, float start,
                           float step) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 place = start + (convert_float2(pixel) + 0.5f) * step;
  const int2 size = get_image_dim(source);
  // Exercise 2: find the pixel inside the source that `place` stands for, and copy it to `pixel`.
  const int2 period = 2 * size;
  const int2 phase = (convert_int2(floor(place)) % period + period) % period;
  write_imagef(result, pixel, read_imagef(source, min(phase, period - 1 - phase)));
  // End of the answer.
}

// CLAMP_TO_EDGE and LINEAR, with the same precision on every device.
kernel void linear_by_hand(read_only image2d_t source, write_only image2d_t result, float start,
                           float step) {
  const sampler_t nearest =
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  const float2 place = start + (convert_float2(pixel) + 0.5f) * step;
  // Exercise 3: read the four pixels around `place` through `nearest`, and write their blend.
  const float2 corner = floor(place - 0.5f);
  const float2 share = place - 0.5f - corner;
  const int2 at = convert_int2(corner);
  const float4 upper = mix(read_imagef(source, nearest, at),
                           read_imagef(source, nearest, at + (int2)(1, 0)), share.x);
  const float4 lower = mix(read_imagef(source, nearest, at + (int2)(0, 1)),
                           read_imagef(source, nearest, at + (int2)(1, 1)), share.x);
  write_imagef(result, pixel, mix(upper, lower, share.y));
  // End of the answer.
}
