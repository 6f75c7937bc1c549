// Reads a pixel from a buffer. Planes lie one below the other; the pitch is in bytes.
// Provides: stored_*.

INLINE float4 NAMED(stored)(INPUT, int2 at) {
  __global const uchar* row = input + at.y * input_pitch;
#if TRAIT(CHANNELS) == 4 && !TRAIT(PLANAR)
  // NVIDIA's compiler makes four loads of `vload4`, and one of this.
  const JOIN(TRAIT(TYPE), 4) pixel = ((__global const JOIN(TRAIT(TYPE), 4)*)row)[at.x];
  return (float4)(pixel.x, pixel.y, pixel.z, pixel.w);
#else
  float channel[TRAIT(CHANNELS)];
#pragma unroll
  for (int c = 0; c < TRAIT(CHANNELS); ++c) {
    channel[c] = TRAIT(PLANAR)
                     ? ((__global const TRAIT(TYPE)*)(row + c * input_pitch * input_size.y))[at.x]
                     : ((__global const TRAIT(TYPE)*)row)[at.x * TRAIT(CHANNELS) + c];
  }
  return (float4)(SPREAD(channel, TRAIT(CHANNELS), TRAIT(WHITE)));
#endif
}
