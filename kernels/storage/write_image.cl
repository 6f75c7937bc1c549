// Writes a pixel to an image object, which converts floats to its channel type.

#define TARGET __write_only image2d_t target, long target_pitch, int2 target_size
#define TO_TARGET target, target_pitch, target_size

INLINE void store_target(TARGET, int2 at, float4 stored) { write_imagef(target, at, stored); }
