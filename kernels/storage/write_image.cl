// Writes a pixel to an image object, which converts floats to its channel type.
// Provides: eleven_bits, store_target.

// To the nearest half float, since a driver may round towards zero.
INLINE float4 eleven_bits(float4 value) {
  const uint4 bits = as_uint4(value);
  return value == value ? as_float4((bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffu) : value;
}

INLINE void store_target(TARGET, int2 at, float4 stored) {
  write_imagef(target, at, TARGET_STORES_HALVES ? eleven_bits(stored) : stored);
}
