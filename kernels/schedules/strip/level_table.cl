// Where each 8-bit sample decides its own result, a worker runs the maths once on all 256 levels,
// and then looks up 64 samples at a time. The table lies in registers, as 128 pairs of levels.

#if LEVEL_BY_LEVEL && defined(PICK_LANES)
#define USES_LEVEL_TABLE

INLINE void fill_level_table(ushort32* pairs, PARAMETERS) {
#pragma nounroll
  for (int i = 0; i < 16; ++i) {
    const colour result = encoded(uniform_colour(to_lanes(LANE_INDEX + 16 * i)), WITH_PARAMETERS);
    ((uchar16*)pairs)[i] = CONVERT(uchar, 16, level_bits(result.x, 255.0f));
  }
}

// Takes the low byte of each lane, and leaves the result there.
INLINE ushort32 look_up_low_bytes(const ushort32* pairs, ushort32 levels) {
  const ushort32 picks = levels >> (ushort)1;
  const ushort32 dark = (levels & (ushort)64) != (ushort)0 ? PICK_LANES(pairs[1], picks)
                                                           : PICK_LANES(pairs[0], picks);
  const ushort32 light = (levels & (ushort)64) != (ushort)0 ? PICK_LANES(pairs[3], picks)
                                                            : PICK_LANES(pairs[2], picks);
  const ushort32 pair = (levels & (ushort)128) != (ushort)0 ? light : dark;
  return (levels & (ushort)1) != (ushort)0 ? pair >> (ushort)8 : pair;
}

// `count` is at least 64, and the rows do not overlap.
INLINE void look_up_row(const ushort32* table, __global const uchar* from, __global uchar* to,
                        int count) {
  const ushort32 pairs[4] = {table[0], table[1], table[2], table[3]};
#pragma nounroll
  for (long next = 0; next < count; next += 64) {
    const long i = LESSER(next, count - 64);
    const ushort32 levels = LOAD(ushort, 32, from + i);
    STORE(ushort, 32,
          (look_up_low_bytes(pairs, levels) & (ushort)255) |
              look_up_low_bytes(pairs, levels >> (ushort)8) << (ushort)8,
          to + i);
  }
}

#endif
