// A tap gathers a pixel for each lane. `all_inside` promises that every tap of the span lies in the
// image, left of its last column and within 2 GiB of `base_row`.

#define TAP_SOURCE SOURCE, colour background, bool all_inside, int base_row
#define FROM_TAP_SOURCE FROM_SOURCE, background, all_inside, base_row

RARE void gather_anywhere(SOURCE, const int* x, const int* y, float* channels) {
  for (int lane = 0; lane < 16; ++lane) {
    const patch pixel = patch_in_source(FROM_SOURCE, clamp(x[lane], 0, source_size.x - 1),
                                        clamp(y[lane], 0, source_size.y - 1));
    for (int c = 0; c < SOURCE_CHANNELS; ++c) {
      const long offset = c * (SOURCE_PLANAR ? pixel.plane : (long)sizeof(SOURCE_TYPE));
      channels[16 * c + lane] = *(__global const SOURCE_TYPE*)(pixel.start + offset);
    }
  }
}

INLINE colour tap(TAP_SOURCE, wholes x, wholes y, int dx, int dy) {
  lanes channel[SOURCE_CHANNELS];
  if (all_inside) {
    const patch from = patch_in_source(FROM_SOURCE, dx, base_row + dy);
    const bits offset = as_bits((y - base_row) * (int)source_pitch + x * SOURCE_BYTES);
    if (sizeof(SOURCE_TYPE) == 1 && SOURCE_STEP > 1) {
#define PIXEL_BYTES(lane) load_word(from.start + offset.lane)
      return working_source(unpacked(EACH_LANE(bits, PIXEL_BYTES)));
    }
#pragma unroll
    for (int c = 0; c < SOURCE_CHANNELS; ++c) {
      __global const uchar* start =
          from.start + c * (SOURCE_PLANAR ? from.plane : (long)sizeof(SOURCE_TYPE));
#define SAMPLE(lane) *(__global const SOURCE_TYPE*)(start + offset.lane)
      channel[c] = to_lanes(EACH_LANE(JOIN(SOURCE_TYPE, 16), SAMPLE));
    }
    return working_source(colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE));
  }

  const wholes at_x = x + dx, at_y = y + dy;
  lanes gathered[SOURCE_CHANNELS];
  gather_anywhere(FROM_SOURCE, (const int*)&at_x, (const int*)&at_y, (float*)gathered);
  const colour c = working_source(colour_of(gathered, SOURCE_CHANNELS, SOURCE_WHITE));
  const wholes inside = as_bits(at_x) < (uint)source_size.x & as_bits(at_y) < (uint)source_size.y;
  return make_colour(inside ? c.x : background.x, inside ? c.y : background.y,
                     inside ? c.z : background.z, inside ? c.w : background.w);
}
