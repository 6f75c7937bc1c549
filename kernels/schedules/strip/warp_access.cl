// A tap gathers a pixel for each lane. Gather instructions are slow, so each lane loads 16 bytes
// instead, which neighbouring taps share. `places` leads from `corner` to each lane's first tap,
// if `gathers` says that all of those bytes lie in the image. If not, it is only room for them.
// Needs: DOUBT, TAPS_BEFORE, TAPS_X, TAPS_Y, TAP_UNROLL, patch, patch_in_*, transpose_fours,
//   working_*.
// Provides: TAP_SOURCE, FROM_TAP_SOURCE, tap.

#define TAP_SOURCE                                                                                 \
  SOURCE, colour background, patch corner, bool gathers, __global const uint *places
#define FROM_TAP_SOURCE FROM_SOURCE, background, corner, gathers, places

// The word at `index` of each lane's bytes.
INLINE bits gather_word(__global const uchar* start, __global const uint* places, int index) {
  lanes quarters[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    __global const uchar* chunk = start + index / 4 * 16;
    quarters[i] =
        joined(LOAD(float, 4, chunk + places[i]), LOAD(float, 4, chunk + places[i + 4]),
               LOAD(float, 4, chunk + places[i + 8]), LOAD(float, 4, chunk + places[i + 12]));
  }
  transpose_fours(quarters);
  return as_bits(quarters[index % 4]);
}

INLINE lanes gather_sample(__global const uchar* start, __global const uint* places, int index) {
  const int per_word = 4 / sizeof(SOURCE_TYPE), width = 8 * sizeof(SOURCE_TYPE);
  const bits word = gather_word(start, places, index / per_word);
  return per_word == 1 ? as_lanes(word)
                       : to_lanes(as_ints(word >> index % per_word * width & ~0u >> (32 - width)));
}

// `shared` is how many pixels after the first in each lane's bytes the tap lies.
INLINE void gather_pixel(__global const uchar* start, long plane, __global const uint* places,
                         int shared, lanes* channel) {
#pragma unroll
  for (int c = 0; c < SOURCE_CHANNELS; ++c) {
    channel[c] = SOURCE_PLANAR ? gather_sample(start + c * plane, places, shared)
                               : gather_sample(start, places, shared * SOURCE_STEP + c);
  }
}

NOINLINE colour tap_anywhere(SOURCE, colour background, int_lanes x, int_lanes y,
                             __global uint* places) {
  const int_lanes column = LESSER(GREATER(x, (int_lanes)0), (int_lanes)(source_size.x - 1));
  const int_lanes row = LESSER(GREATER(y, (int_lanes)0), (int_lanes)(source_size.y - 1));
  const int top = GREATER(LESSER(row.s0, row.sf) - DOUBT, 0),
            bottom = GREATER(row.s0, row.sf) + DOUBT;
  const long rows_below = source_size.y - 1 - bottom;
  const long columns_right = source_size.x - GREATER(column.s0, column.sf) - DOUBT;
  const patch from = patch_in_source(FROM_SOURCE, 0, top);
  lanes channel[SOURCE_CHANNELS];
  if (rows_below * source_pitch + columns_right * SOURCE_BYTES >= 16 &&
      (bottom - top + 1) * source_pitch < INT_MAX) {
    *(volatile __global int_lanes*)places = (row - top) * (int)source_pitch + column * SOURCE_BYTES;
    gather_pixel(from.start, from.plane, places, 0, channel);
  } else {
#pragma nounroll
    for (int i = 0; i < 16 * SOURCE_CHANNELS; ++i) {
      const patch pixel =
          patch_in_source(FROM_SOURCE, ((const int*)&column)[i % 16], ((const int*)&row)[i % 16]);
      const long offset = i / 16 * (SOURCE_PLANAR ? pixel.plane : (long)sizeof(SOURCE_TYPE));
      ((float*)channel)[i] = *(__global const SOURCE_TYPE*)(pixel.start + offset);
    }
  }
  const colour c = working_source(colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE));
  const int_lanes inside = as_bits(x) < (uint)source_size.x & as_bits(y) < (uint)source_size.y;
  return make_colour(inside ? c.red : background.red, inside ? c.green : background.green,
                     inside ? c.blue : background.blue, inside ? c.alpha : background.alpha);
}

INLINE colour tap(TAP_SOURCE, int_lanes x, int_lanes y, int dx, int dy) {
  if (gathers) {
    // Taps share their loads only where the loop over them is unrolled.
    const int tap_x = dx + TAPS_BEFORE(TAPS_X), shared = TAPS_X <= TAP_UNROLL ? tap_x : 0;
    __global const uchar* start =
        corner.start + (dy + TAPS_BEFORE(TAPS_Y)) * corner.pitch + (tap_x - shared) * SOURCE_BYTES;
    lanes channel[SOURCE_CHANNELS];
    gather_pixel(start, corner.plane, places, shared, channel);
    return working_source(colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE));
  }
  return tap_anywhere(FROM_SOURCE, background, x + dx, y + dy, places);
}
