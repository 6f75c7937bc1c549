// Resamples 8-bit grey or RGB in whole numbers, with the samples in the order they are stored. It
// walks down a tile: ROWS source rows at a time are filtered across into a ring, and each row of
// the target mixes some rows of the ring.
//
// Taps come in pairs. Weights are in units of 2^-14, and the ring's numbers in 64ths of a level.
// Needs: FOR_EACH_TILE, MOST_PAIRS, PARTITION, RING, ROWS, SPARE_PATCH, SPARE_SPAN, WORKER,
//   WORKERS, copy_bytes, dot_with, packed_bytes, packed_shorts, patch, patch_in_*, patch_of_*,
//   picked_levels, rounded_product, target_address.
// Provides: run.

// A copy of the call for each count, so that its weights stay in registers.
#define FOR_CONSTANT(pairs, count, call)                                                           \
  _Pragma("unroll") for (int pairs = 1; pairs <= MOST_PAIRS; ++pairs) {                            \
    if (pairs == count) {                                                                          \
      call;                                                                                        \
    }                                                                                              \
  }

// Gives the place of column 0. What lies past a row's end has no weight, so any bytes of the source
// will do there.
INLINE patch rows_from(SOURCE, int left, int y, int reach, __global uchar* spare) {
  const long room = (source_size.y - y - ROWS) * source_pitch + source_size.x * SOURCE_STEP;
  if (room >= (left + reach) * SOURCE_STEP && y + ROWS <= source_size.y) {
    return patch_in_source(FROM_SOURCE, 0, y);
  }
  patch copied = patch_of_source(FROM_SOURCE, (int4)(left, y, reach, ROWS), spare);
  copied.start -= left * SOURCE_STEP;
  return copied;
}

// Four samples of the result find a pair of taps each among 16 bytes of a row. For each 16 samples,
// `starts` says where those lie, and `table` has two vectors of picks and then two of weights for
// each pair.
INLINE void filter_across(patch from, __global const int4* starts, __global const int8* table,
                          int pairs, long vectors, __global int8* to, long pitch) {
#pragma nounroll
  for (long i = 0; i < vectors; ++i, table += 2 + 2 * pairs) {
    __global const int* own = (__global const int*)(starts + i);
    const long at[4] = {own[0], own[1], own[2], own[3]};
    int8 held[2 + 2 * MOST_PAIRS];
#pragma unroll
    for (int k = 0; k < 2 + 2 * MOST_PAIRS; ++k) {
      held[k] = k < 2 + 2 * pairs ? table[k] : 0;
    }
    PREFETCH(from.start + (ROWS + i % ROWS) * from.pitch + at[0]);
#pragma unroll
    for (long row = 0; row < ROWS; ++row) {
      int8 sums[2] = {1 << 7, 1 << 7};
#pragma unroll
      for (int k = 0; k < 2 * MOST_PAIRS; ++k) {
        if (k < 2 * pairs) {
          __global const uchar* taps = from.start + row * from.pitch + k / 2 * 2 * SOURCE_STEP;
          const int8 bytes = (int8)(as_int4(LOAD(uchar, 16, taps + at[k % 2 * 2])),
                                    as_int4(LOAD(uchar, 16, taps + at[k % 2 * 2 + 1])));
          sums[k % 2] += dot_with(picked_levels(bytes, held[k % 2]), held[2 + k]);
        }
      }
      to[row * pitch + i] = packed_shorts(sums[0] >> 8, sums[1] >> 8);
    }
  }
}

// From 32nds. Ties go to the even level, or the picture would brighten.
INLINE int8 whole_levels(short16 sum) {
  return as_int8((sum + (short)15 + (sum >> (short)5 & (short)1)) >> (short)5);
}

// The host orders the ring's samples so that packing them gives the target's order.
INLINE void filter_down(__global const int8* ring, long pitch, int first,
                        __global const int* weights, int pairs, long bytes, __global uchar* to,
                        long ahead, __global uchar* spare) {
  __global const int8* rows[2 * MOST_PAIRS];
  int8 held[2 * MOST_PAIRS];
#pragma unroll
  for (int k = 0; k < 2 * MOST_PAIRS; ++k) {
    rows[k] = ring + (uint)(first + k) % RING * pitch;
    held[k] = k < 2 * pairs ? weights[k] : 0;
  }
#pragma nounroll
  for (ulong at = 0; at < bytes; at += 32) {
    short16 sums[2] = {(short16)0, (short16)0};
#pragma unroll
    for (int k = 0; k < 4 * MOST_PAIRS; ++k) {
      if (k < 4 * pairs) {
        sums[k % 2] += as_short16(rounded_product(rows[k / 2][at / 16 + k % 2], held[k / 2]));
      }
    }
    const int8 levels = packed_bytes(whole_levels(sums[0]), whole_levels(sums[1]));
    PREFETCH(to + ahead + at);
    STORE(uint, 8, as_uint8(levels), at + 32 > bytes ? spare : to + at);
  }
}

// A tile reads `reach` pixels of a row at most. Each of `weights_y` holds its weight twice.
WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, __global const int* first_x,
           __global const int4* starts, __global const int8* table, __global const int* first_y,
           __global const int* weights_y, int2 pair_counts, int reach, long ring_pitch) {
  __global int8* ring = PARTITION(int8, ring);

  FOR_EACH_TILE(tile) {
    const int left = first_x[tile.x], top = first_y[tile.y];
    const long bytes = tile.z * SOURCE_STEP, first_vector = tile.x * SOURCE_STEP / 16;
    int filtered = 0;
    for (int y = tile.y; y < tile.y + tile.w; ++y) {
      for (; top + filtered < first_y[y] + 2 * pair_counts.y; filtered += ROWS) {
        const patch from = rows_from(FROM_SOURCE, left, top + filtered, reach, SPARE_PATCH);
        FOR_CONSTANT(pairs, pair_counts.x,
                     filter_across(
                         from, starts + first_vector, table + first_vector * (2 + 2 * pairs), pairs,
                         (bytes + 31) / 32 * 2, ring + filtered % RING * ring_pitch, ring_pitch))
      }
      __global uchar* to = target_address(TO_TARGET, tile.x, y);
      FOR_CONSTANT(pairs, pair_counts.y,
                   filter_down(ring, ring_pitch, first_y[y] - top, weights_y + 2L * y * pairs,
                               pairs, bytes, to, 2 * target_pitch, SPARE_SPAN))
      copy_bytes(SPARE_SPAN, to + bytes / 32 * 32, bytes % 32);
    }
  }
}
