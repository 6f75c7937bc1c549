// Reads spans of 16 pixels from a buffer. A span that leaves the image is first copied, with the
// edge mode applied, to spare memory, so that one piece of vector code reads every span.
// Needs: copy_bytes, deinterleave, edge_index, edge_period, load_triples, patch, working_*.
// Provides: pixel_of_*, patch_in_*, copy_*, patch_of_*, span_of_*, prefetch_*.

typedef struct {
  TRAIT(TYPE) samples[TRAIT(STEP)];
} NAMED(pixel_of);

INLINE patch NAMED(patch_in)(INPUT, int x, int y) {
  const patch inside = {input + y * input_pitch + x * TRAIT(BYTES), input_pitch,
                        input_pitch * input_size.y};
  return inside;
}

// Fills `out` from `first` to before `end` with what lies beyond one edge of the row `in`, or with
// zeros if `y` is negative. `out` starts at `left` in the image.
INLINE void NAMED(fill_outside)(__global NAMED(pixel_of) * out, int first, int end,
                                __global const uchar* in, int left, int y, int width) {
  NAMED(pixel_of) pixel = {{0}};
#pragma nounroll
  for (long i = first; i < end; ++i) {
    if (edge_period(width) > 1 || i == first) {
      const int x = edge_index(left + i, width);
      if (x >= 0 && y >= 0) {
        pixel = ((__global const NAMED(pixel_of)*)in)[x];
      }
    }
    out[i] = pixel;
  }
}

// Copies a rectangle that may leave the image.
NOINLINE void NAMED(copy)(INPUT, int4 area, __global uchar* to, long pitch, long plane) {
  const int before = clamp(-area.x, 0, area.z);
  const int inside = clamp(input_size.x - area.x, before, area.z) - before;
  for (int p = 0; p < TRAIT(PLANES); ++p) {
    __global const uchar* from = input + p * input_pitch * input_size.y;
    for (int row = 0; row < area.w; ++row) {
      const int y = edge_index(area.y + row, input_size.y);
      __global const uchar* in = from + y * input_pitch;
      __global uchar* out = to + p * plane + row * pitch;
      const int copied = y < 0 ? 0 : inside;
      copy_bytes(in + (area.x + before) * TRAIT(BYTES), out + before * TRAIT(BYTES),
                 copied * TRAIT(BYTES));
      NAMED(fill_outside)((__global NAMED(pixel_of)*)out, 0, y < 0 ? area.z : before, in, area.x, y,
                          input_size.x);
      NAMED(fill_outside)((__global NAMED(pixel_of)*)out, y < 0 ? area.z : before + inside, area.z,
                          in, area.x, y, input_size.x);
    }
  }
}

// `area` is x, y, width and height. `spare` has room for it.
INLINE patch NAMED(patch_of)(INPUT, int4 area, __global uchar* spare) {
  if (UNLIKELY(area.x < 0 || area.y < 0 || area.x + area.z > input_size.x ||
               area.y + area.w > input_size.y)) {
    const patch copy = {spare, area.z * TRAIT(BYTES), (long)area.z * TRAIT(BYTES) * area.w};
    NAMED(copy)(FROM_INPUT, area, spare, copy.pitch, copy.plane);
    return copy;
  }
  return NAMED(patch_in)(FROM_INPUT, area.x, area.y);
}

// Each lane holds the bytes of one 8-bit pixel.
INLINE colour NAMED(unpacked)(bits pixels) {
  lanes channel[TRAIT(CHANNELS)];
#pragma unroll
  for (int c = 0; c < TRAIT(CHANNELS); ++c) {
    channel[c] = to_lanes(as_ints(pixels >> 8 * c & 255));
  }
  return colour_of(channel, TRAIT(CHANNELS), TRAIT(WHITE));
}

INLINE colour NAMED(span_of)(patch from, int x, int y) {
  __global const uchar* start = from.start + y * from.pitch + x * TRAIT(BYTES);
  if (sizeof(TRAIT(TYPE)) == 1 && TRAIT(STEP) == 4) {
    return NAMED(working)(NAMED(unpacked)(LOAD(uint, 16, start)));
  }
#ifdef PICK_BYTES
  if (sizeof(TRAIT(TYPE)) == 1 && TRAIT(STEP) == 3 && !FLAT) {
    return NAMED(working)(NAMED(unpacked)(load_triples(start)));
  }
#endif
  lanes channel[TRAIT(CHANNELS)];
#pragma unroll
  for (int c = 0; c < TRAIT(CHANNELS); ++c) {
    const long offset = c * (TRAIT(PLANAR) ? from.plane : 16 * (long)sizeof(TRAIT(TYPE)));
    channel[c] = to_lanes(LOAD(TRAIT(TYPE), 16, start + offset));
  }
  if (!FLAT) {
    deinterleave(channel, TRAIT(STEP));
  }
  return NAMED(working)(colour_of(channel, TRAIT(CHANNELS), TRAIT(WHITE)));
}

// Asks the cache for a span that will be read soon. The address need not be valid.
INLINE void NAMED(prefetch)(patch from, int x, int y) {
#pragma unroll
  for (int p = 0; p < TRAIT(PLANES); ++p) {
#pragma unroll
    for (int line = 0; line < 16 * TRAIT(BYTES); line += 64) {
      PREFETCH(from.start + p * from.plane + y * from.pitch + x * TRAIT(BYTES) + line);
    }
  }
}
