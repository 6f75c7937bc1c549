// Reads spans of 16 pixels from a buffer. A span that leaves the image is first copied, with the
// edge mode applied, to spare memory, so that one piece of vector code reads every span.

#define SOURCE __global const uchar *source, long source_pitch, int2 source_size
#define FROM_SOURCE source, source_pitch, source_size

#define SOURCE_STEP (SOURCE_PLANAR ? 1 : SOURCE_CHANNELS)
#define SOURCE_PLANES (SOURCE_PLANAR ? SOURCE_CHANNELS : 1)
#define SOURCE_BYTES ((int)sizeof(source_pixel))

typedef struct {
  SOURCE_TYPE samples[SOURCE_STEP];
} source_pixel;

// Where some rows of pixels start, and the bytes from row to row and from plane to plane.
typedef struct {
  __global const uchar* start;
  long pitch;
  long plane;
} patch;

INLINE patch patch_in_source(SOURCE, int x, int y) {
  const patch inside = {source + y * source_pitch + x * SOURCE_BYTES, source_pitch,
                        source_pitch * source_size.y};
  return inside;
}

INLINE void copy_bytes(__global const uchar* from, __global uchar* to, int count) {
  if (count >= RUN_OF_uchar) {
    for (int i = 0; i < count - RUN_OF_uchar; i += RUN_OF_uchar) {
      STORE(uchar, RUN_OF_uchar, LOAD(uchar, RUN_OF_uchar, from + i), to + i);
    }
    const int last = count - RUN_OF_uchar;
    STORE(uchar, RUN_OF_uchar, LOAD(uchar, RUN_OF_uchar, from + last), to + last);
  } else if (count >= 16) {
#pragma unroll
    for (int i = 0; i < RUN_OF_uchar; i += 16) {
      const int part = LESSER(i, count - 16);
      STORE(uchar, 16, LOAD(uchar, 16, from + part), to + part);
    }
  } else {
#pragma nounroll
    for (int i = 0; i < count; ++i) {
      ((volatile __global uchar*)to)[i] = from[i]; // Vectorising this would only slow the build.
    }
  }
}

// Fills `out` from `first` to before `end` with what lies beyond one edge of the row `in`, or with
// zeros if `y` is negative. `out` starts at `left` in the image.
INLINE void fill_outside(__global source_pixel* out, int first, int end, __global const uchar* in,
                         int left, int y, int width) {
  source_pixel pixel = {{0}};
#pragma nounroll
  for (long i = first; i < end; ++i) {
    if (edge_period(width) > 1 || i == first) {
      const int x = edge_index(left + i, width);
      if (x >= 0 && y >= 0) {
        pixel = ((__global const source_pixel*)in)[x];
      }
    }
    out[i] = pixel;
  }
}

// Copies a rectangle that may leave the image.
APART void copy_source(SOURCE, int4 area, __global uchar* to, long pitch, long plane) {
  const int before = clamp(-area.x, 0, area.z);
  const int inside = clamp(source_size.x - area.x, before, area.z) - before;
  for (int p = 0; p < SOURCE_PLANES; ++p) {
    __global const uchar* from = source + p * source_pitch * source_size.y;
    for (int row = 0; row < area.w; ++row) {
      const int y = edge_index(area.y + row, source_size.y);
      __global const uchar* in = from + y * source_pitch;
      __global uchar* out = to + p * plane + row * pitch;
      const int copied = y < 0 ? 0 : inside;
      copy_bytes(in + (area.x + before) * SOURCE_BYTES, out + before * SOURCE_BYTES,
                 copied * SOURCE_BYTES);
      fill_outside((__global source_pixel*)out, 0, y < 0 ? area.z : before, in, area.x, y,
                   source_size.x);
      fill_outside((__global source_pixel*)out, y < 0 ? area.z : before + inside, area.z, in,
                   area.x, y, source_size.x);
    }
  }
}

// `area` is x, y, width and height. `spare` has room for it.
INLINE patch source_patch(SOURCE, int4 area, __global uchar* spare) {
  if (UNLIKELY(area.x < 0 || area.y < 0 || area.x + area.z > source_size.x ||
               area.y + area.w > source_size.y)) {
    const patch copy = {spare, area.z * SOURCE_BYTES, (long)area.z * SOURCE_BYTES * area.w};
    copy_source(FROM_SOURCE, area, spare, copy.pitch, copy.plane);
    return copy;
  }
  return patch_in_source(FROM_SOURCE, area.x, area.y);
}

// Each lane holds the bytes of one 8-bit pixel.
INLINE colour unpacked(bits pixels) {
  lanes channel[SOURCE_CHANNELS];
#pragma unroll
  for (int c = 0; c < SOURCE_CHANNELS; ++c) {
    channel[c] = to_lanes(as_wholes(pixels >> 8 * c & 255));
  }
  return colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE);
}

INLINE colour read_span(patch from, int x, int y) {
  __global const uchar* start = from.start + y * from.pitch + x * SOURCE_BYTES;
  if (sizeof(SOURCE_TYPE) == 1 && SOURCE_STEP == 4) {
    return working_source(unpacked(LOAD(uint, 16, start)));
  }
#ifdef PICK_BYTES
  if (sizeof(SOURCE_TYPE) == 1 && SOURCE_STEP == 3 && !FLAT) {
    return working_source(unpacked(load_triples(start)));
  }
#endif
  lanes channel[SOURCE_CHANNELS];
#pragma unroll
  for (int c = 0; c < SOURCE_CHANNELS; ++c) {
    const long offset = c * (SOURCE_PLANAR ? from.plane : 16 * (long)sizeof(SOURCE_TYPE));
    channel[c] = to_lanes(LOAD(SOURCE_TYPE, 16, start + offset));
  }
  if (!FLAT) {
    deinterleave(channel, SOURCE_STEP);
  }
  return working_source(colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE));
}

// Asks the cache for a span that will be read soon. The address need not be valid.
INLINE void expect_span(patch from, int x, int y) {
#pragma unroll
  for (int p = 0; p < SOURCE_PLANES; ++p) {
#pragma unroll
    for (int line = 0; line < 16 * SOURCE_BYTES; line += 64) {
      PREFETCH(from.start + p * from.plane + y * from.pitch + x * SOURCE_BYTES + line);
    }
  }
}
