// Reads a pixel from a buffer. Planes lie one below the other; the pitch is in bytes.

#define SOURCE __global const uchar *source, long source_pitch, int2 source_size
#define FROM_SOURCE source, source_pitch, source_size

INLINE colour stored_source(SOURCE, int2 at) {
  __global const uchar* row = source + at.y * source_pitch;
#if SOURCE_CHANNELS == 4 && !SOURCE_PLANAR
  return convert_float4(vload4(at.x, (__global const SOURCE_TYPE*)row));
#else
  float channel[SOURCE_CHANNELS];
  for (int c = 0; c < SOURCE_CHANNELS; ++c) {
    channel[c] = SOURCE_PLANAR
                     ? ((__global const SOURCE_TYPE*)(row + c * source_pitch * source_size.y))[at.x]
                     : ((__global const SOURCE_TYPE*)row)[at.x * SOURCE_CHANNELS + c];
  }
  return colour_of(channel, SOURCE_CHANNELS, SOURCE_WHITE);
#endif
}
