// Writes four neighbours, or those of them that lie in the target. Inside a buffer they go as whole
// words.
// Needs: BYTE_OF, FINISH, IS_ALIGNED, PIECE, RANKS, WORDS, store_target, target_floats,
//   target_levels.
// Provides: write_quad, write_block.

#define OF_TARGET(trait) TARGET_##trait

#if !TARGET_IS_IMAGE

INLINE void store_piece(const uint* word, __global uchar* to) {
  if (PIECE(OF_TARGET) == 4) {
    *(__global uint4*)to = (uint4)(word[0], word[1], word[2], word[3]);
  } else if (PIECE(OF_TARGET) == 2) {
    *(__global uint2*)to = (uint2)(word[0], word[1]);
  } else {
    *(__global uint*)to = word[0];
  }
}

INLINE int_lanes whole_levels(lanes value) {
#if (RANKS || !AVERAGES) && !defined(FINISH)
  return as_ints(value + ROUNDER) - as_int(ROUNDER); // It is a level of the source.
#else
  return level_bits(value, RESULT_WHITE) - as_int(ROUNDER);
#endif
}

INLINE void store_quad(TARGET, int2 at, colour levels) {
  uint word[TARGET_PLANES * WORDS(OF_TARGET)] = {0};
#pragma unroll
  for (int c = 0; c < TARGET_CHANNELS; ++c) {
    const int_lanes bits = TARGET_STORES_FLOATS
                               ? as_ints(channel_of(target_floats(levels), c, TARGET_CHANNELS))
                               : whole_levels(channel_of(levels, c, TARGET_CHANNELS));
#pragma unroll
    for (int lane = 0; lane < 4; ++lane) {
      const int byte = BYTE_OF(OF_TARGET, lane, c);
      word[byte / 4] += (uint)LANE(bits, lane) << byte % 4 * 8;
    }
  }
  __global uchar* start = target + at.y * target_pitch + at.x * WORDS(OF_TARGET);
#pragma unroll
  for (int i = 0; i < TARGET_PLANES * WORDS(OF_TARGET); i += PIECE(OF_TARGET)) {
    store_piece(word + i, start + i / WORDS(OF_TARGET) * target_pitch * target_size.y +
                              i % WORDS(OF_TARGET) * 4);
  }
}

#endif

INLINE void write_quad(TARGET, int2 at, colour filtered, PARAMETERS) {
  if ((uint)at.y >= (uint)target_size.y) {
    return;
  }
  const colour levels = target_levels(filtered, WITH_PARAMETERS);
#if !TARGET_IS_IMAGE
  if (at.x >= 0 && at.x + 4 <= target_size.x && IS_ALIGNED(OF_TARGET, target, target_pitch, at.x)) {
    store_quad(TO_TARGET, at, levels);
    return;
  }
#endif
  const colour stored = target_floats(levels);
#pragma unroll
  for (int lane = 0; lane < 4; ++lane) {
    if ((uint)(at.x + lane) < (uint)target_size.x) {
      store_target(TO_TARGET, at + (int2)(lane, 0), pixel_of(stored, lane));
    }
  }
}

// Up to four quads, one below the other.
INLINE void write_block(TARGET, int2 at, const colour* block, int rows, PARAMETERS) {
#define WRITE_ROW(row)                                                                             \
  if (row < rows)                                                                                  \
  write_quad(TO_TARGET, at + (int2)(0, row), block[row], WITH_PARAMETERS)
  FOUR_TIMES(WRITE_ROW);
}
