// Reads a pixel from a buffer. Planes lie one below the other; the pitch is in bytes.

#define SOURCE __global const uchar *source, long source_pitch, int2 source_size
#define FROM_SOURCE source, source_pitch, source_size

INLINE float4 stored_source(SOURCE, int2 at) {
  __global const uchar* row = source + at.y * source_pitch;
#if SOURCE_CHANNELS == 4 && !SOURCE_PLANAR
  // NVIDIA's compiler makes four loads of `vload4`, and one of this.
  const JOIN(SOURCE_TYPE, 4) pixel = ((__global const JOIN(SOURCE_TYPE, 4)*)row)[at.x];
  return (float4)(pixel.x, pixel.y, pixel.z, pixel.w);
#else
  float channel[SOURCE_CHANNELS];
#pragma unroll
  for (int c = 0; c < SOURCE_CHANNELS; ++c) {
    channel[c] = SOURCE_PLANAR
                     ? ((__global const SOURCE_TYPE*)(row + c * source_pitch * source_size.y))[at.x]
                     : ((__global const SOURCE_TYPE*)row)[at.x * SOURCE_CHANNELS + c];
  }
  return (float4)(SPREAD(channel, SOURCE_CHANNELS, SOURCE_WHITE));
#endif
}
