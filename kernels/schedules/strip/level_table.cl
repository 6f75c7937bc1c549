// Where each 8-bit sample decides its own result, a worker runs the maths once on all 256 levels,
// and then looks up 64 samples at a time. A table is four vectors, of 128 pairs of levels.
// Needs: LEVEL_BY_LEVEL.
// Provides: USES_LEVEL_TABLES, LEVEL_TABLES, fill_level_tables, look_up_row.

#define LEVEL_TABLES (FLAT ? 1 : CHANNELS)
#if LEVEL_BY_LEVEL && (defined(PICK_FROM_TWO) || (defined(PICK_IN_HALVES) && LEVEL_TABLES == 1))
#define USES_LEVEL_TABLES

INLINE void fill_level_tables(ushort32* tables, PARAMETERS) {
#pragma nounroll
  for (int i = 0; i < 16; ++i) {
    const colour result =
        from_working(uniform_colour(to_lanes(LANE_INDEX + 16 * i)), WITH_PARAMETERS);
#pragma unroll
    for (int t = 0; t < LEVEL_TABLES; ++t) {
      ((uchar16*)tables)[16 * t + i] =
          CONVERT(uchar, 16, level_bits(channel_of(result, t, LEVEL_TABLES), 255.0f));
    }
  }
}

#ifdef PICK_FROM_TWO

// Takes the low byte of each lane, and leaves the result there. Those are the even bytes of a row
// if `first` is 0, and the odd ones if it is 1.
INLINE ushort32 look_up_low_bytes(const ushort32* tables, ushort32 levels, ushort first) {
  const ushort32 even = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
                         32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62};
  const ushort32 picks = levels >> (ushort)1;
  ushort32 half_of[2] = {(ushort32)0, (ushort32)0};
#pragma unroll
  for (int h = 0; h < 2; ++h) {
#pragma unroll
    for (ushort t = 0; t < LEVEL_TABLES; ++t) {
      const ushort32 found = PICK_FROM_TWO(tables[4 * t + 2 * h], tables[4 * t + 2 * h + 1], picks);
      half_of[h] = (even + first) % (ushort)LEVEL_TABLES == t ? found : half_of[h];
    }
  }
  const ushort32 pair = (levels & (ushort)128) != (ushort)0 ? half_of[1] : half_of[0];
  return (levels & (ushort)1) != (ushort)0 ? pair >> (ushort)8 : pair;
}

INLINE void hold_tables(const ushort32* given, ushort32* tables) {
#pragma unroll
  for (int i = 0; i < 4 * LEVEL_TABLES; ++i) {
    tables[i] = given[i];
  }
}

INLINE ushort32 look_up_bytes(const ushort32* tables, ushort32 levels) {
  return (look_up_low_bytes(tables, levels, 0) & (ushort)255) |
         look_up_low_bytes(tables, levels >> (ushort)8, 1) << (ushort)8;
}

#else

// AVX2 picks from 16 bytes, and gives 0 for a negative pick. So each 16 levels are held as their
// difference from the 16 before, and a level gathers the differences up to its own.
INLINE void hold_tables(const ushort32* given, ushort32* tables) {
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    ((int4*)tables)[i] = ((const int4*)given)[i] ^ (i % 8 == 0 ? 0 : ((const int4*)given)[i - 1]);
  }
}

INLINE ushort16 look_up_half(const int4* differences, ushort16 pairs) {
  const char32 levels = AS_TYPE(char32, pairs);
  char32 picks = levels & (char)127;
  int8 lower = 0, upper = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i, picks -= (char)16) {
    lower ^= PICK_IN_HALVES((int8)(differences[i], differences[i]), picks);
    upper ^= PICK_IN_HALVES((int8)(differences[i + 8], differences[i + 8]), picks);
  }
  return AS_TYPE(ushort16, levels < (char)0 ? AS_TYPE(char32, upper) : AS_TYPE(char32, lower));
}

INLINE ushort32 look_up_bytes(const ushort32* tables, ushort32 levels) {
  ushort32 results;
  results.lo = look_up_half((const int4*)tables, levels.lo);
  results.hi = look_up_half((const int4*)tables, levels.hi);
  return results;
}

#endif

// Returns how many of the `count` bytes it did, from the first. The rows do not overlap.
INLINE int look_up_row(const ushort32* given, __global const uchar* from, __global uchar* to,
                       int count, bool outgrows_cache) {
  ushort32 tables[4 * LEVEL_TABLES];
  hold_tables(given, tables);
  long done = 0;
#pragma nounroll
  while (done + 64 <= count) {
    PREFETCH(from + done + 1536);
    const ushort32 results = look_up_bytes(tables, LOAD(ushort, 32, from + done));
    // The lines at either end also get plain stores, and a line that gets both kinds is slow.
    if (LEVEL_TABLES == 1 && outgrows_cache && done >= 64 && done + 128 <= count) {
      STORE_PAST_CACHE(results, (__global ushort32*)(to + done));
    } else {
      STORE(ushort, 32, results, to + done);
    }
    // With one table any byte may come first, so the first step leads to a cache line's start.
    done += LEVEL_TABLES == 1 ? 64 - (size_t)(to + done) % 64 : 64 / LEVEL_TABLES * LEVEL_TABLES;
  }
  return done;
}
#endif
