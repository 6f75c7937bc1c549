// Writes a pixel to a buffer. Planes lie one below the other; the pitch is in bytes.

#define TARGET __global uchar *target, long target_pitch, int2 target_size
#define TO_TARGET target, target_pitch, target_size

INLINE void write_target(TARGET, int2 at, colour filtered, PARAMETERS) {
  const colour stored = target_floats(target_levels(filtered, WITH_PARAMETERS));
  __global uchar* row = target + at.y * target_pitch;
#if TARGET_CHANNELS == 4 && !TARGET_PLANAR
  vstore4(JOIN(JOIN(convert_, TARGET_TYPE), 4)(stored), at.x, (__global TARGET_TYPE*)row);
#else
  for (int c = 0; c < TARGET_CHANNELS; ++c) {
    __global TARGET_TYPE* sample =
        TARGET_PLANAR ? (__global TARGET_TYPE*)(row + c * target_pitch * target_size.y) + at.x
                      : (__global TARGET_TYPE*)row + at.x * TARGET_CHANNELS + c;
    *sample = (TARGET_TYPE)channel_of(stored, c, TARGET_CHANNELS);
  }
#endif
}
