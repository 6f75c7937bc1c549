// Writes spans of 16 pixels to a buffer. The last span of a row goes through spare memory.
// Needs: copy_bytes, interleave, store_triples, target_floats, target_levels.
// Provides: target_address, copy_to_target, write_span, prefetch_target.

INLINE __global uchar* target_address(TARGET, int x, int y) {
  return target + y * target_pitch + x * TARGET_BYTES;
}

// Each lane gets the bytes of one 8-bit pixel.
INLINE bits packed(colour levels) {
  const uint rounders = as_uint(ROUNDER) ^ as_uint(ROUNDER) << 8; // Further left they drop out.
  const int_lanes alpha = TARGET_STEP == 4 ? level_bits(levels.alpha, 255.0f) << 24 : (int_lanes)0;
  return as_bits(level_bits(levels.red, 255.0f) ^ level_bits(levels.green, 255.0f) << 8 ^
                 level_bits(levels.blue, 255.0f) << 16 ^ alpha) ^
         rounders;
}

INLINE void store_span(colour levels, __global uchar* to, long plane) {
  if (sizeof(TARGET_TYPE) == 1 && TARGET_STEP == 4) {
    STORE(uint, 16, packed(levels), to);
    return;
  }
#ifdef PICK_BYTES
  if (sizeof(TARGET_TYPE) == 1 && TARGET_STEP == 3 && !FLAT) {
    store_triples(packed(levels), to);
    return;
  }
#endif
  const colour stored = sizeof(TARGET_TYPE) == 4 ? target_floats(levels) : levels;
  lanes channel[TARGET_CHANNELS];
#pragma unroll
  for (int c = 0; c < TARGET_CHANNELS; ++c) {
    channel[c] = channel_of(stored, c, TARGET_CHANNELS);
  }
  if (!FLAT) {
    interleave(channel, TARGET_STEP);
  }
#pragma unroll
  for (int c = 0; c < TARGET_CHANNELS; ++c) {
    __global uchar* part = to + c * (TARGET_PLANAR ? plane : 16 * (long)sizeof(TARGET_TYPE));
    if (sizeof(TARGET_TYPE) == 4) {
      STORE(float, 16, channel[c], part);
    } else {
      STORE(TARGET_TYPE, 16, CONVERT(TARGET_TYPE, 16, level_bits(channel[c], TARGET_WHITE)), part);
    }
  }
}

// Copies `count` stored pixels to the target.
INLINE void copy_to_target(TARGET, int x, int y, int count, __global const uchar* from,
                           long plane) {
  for (int p = 0; p < TARGET_PLANES; ++p) {
    copy_bytes(from + p * plane, target_address(TO_TARGET, x, y + p * target_size.y),
               count * TARGET_BYTES);
  }
}

// `spare` has room for a span.
INLINE void write_span(TARGET, int x, int y, colour filtered, __global uchar* spare, PARAMETERS) {
  const bool is_cut = x + 16 > target_size.x;
  store_span(target_levels(filtered, WITH_PARAMETERS),
             is_cut ? spare : target_address(TO_TARGET, x, y),
             is_cut ? 16 * TARGET_BYTES : target_pitch * target_size.y);
  if (UNLIKELY(is_cut)) {
    copy_to_target(TO_TARGET, x, y, target_size.x - x, spare, 16 * TARGET_BYTES);
  }
}

// Asks the cache for a span that will be written soon. The address need not be valid.
INLINE void prefetch_target(TARGET, int x, int y) {
#pragma unroll
  for (int p = 0; p < TARGET_PLANES; ++p) {
#pragma unroll
    for (int line = 0; line < 16 * TARGET_BYTES; line += 64) {
      PREFETCH(target_address(TO_TARGET, x, y + p * target_size.y) + line);
    }
  }
}
