// Writes a pixel to a buffer. Planes lie one below the other; the pitch is in bytes.
// Provides: store_target.

INLINE void store_target(TARGET, int2 at, float4 stored) {
  __global uchar* row = target + at.y * target_pitch;
#if TARGET_CHANNELS == 4 && !TARGET_PLANAR
  ((__global JOIN(TARGET_TYPE, 4)*)row)[at.x] =
      (JOIN(TARGET_TYPE, 4))(stored.x, stored.y, stored.z, stored.w);
#else
#pragma unroll
  for (int c = 0; c < TARGET_CHANNELS; ++c) {
    __global TARGET_TYPE* sample =
        TARGET_PLANAR ? (__global TARGET_TYPE*)(row + c * target_pitch * target_size.y) + at.x
                      : (__global TARGET_TYPE*)row + at.x * TARGET_CHANNELS + c;
    *sample = (TARGET_TYPE)LANE(stored, COMPONENT(c, TARGET_CHANNELS));
  }
#endif
}
