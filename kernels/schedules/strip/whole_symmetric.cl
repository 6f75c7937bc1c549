// A symmetric filter on 8-bit grey or RGB, in 128ths of a level and with the samples in the order
// they are stored. It walks down a tile with the source's rows in a ring, filters down into a line,
// and then along that line.
// Needs: CHUNK, FOR_EACH_TILE, PARTITION, SPARE_PATCH, SPARE_SPAN, USES_ORIGINAL, WORKER, WORKERS,
//   combined, copy_bytes, patch, patch_in_*, patch_of_*, target_address.
// Provides: run.

#define RUN RUN_OF_ushort
#define RUNS (CHUNK / RUN)
typedef JOIN(ushort, RUN) samples;

// CHUNK results around `centre`, which is counted from `ring`.
// The weights are 65536ths, from the centre outwards, and the first is halved. Each is there twice.
INLINE void weigh_pairs(__constant const uint* weights, int radius, __global const ushort* ring,
                        long centre, long stride, bool wraps, long ring_size, samples* sums) {
#pragma unroll
  for (int i = 0; i < RUNS; ++i) {
    sums[i] = (ushort)((radius + 1) / 2); // Each product loses a half on average.
  }
  long before = centre, after = centre;
#pragma nounroll
  for (long k = 0; k <= radius; ++k) {
    const samples weight = RUN_OF_PAIR(weights[k]);
#pragma unroll
    for (int i = 0; i < RUNS; ++i) {
      const samples pair =
          LOAD(ushort, RUN, ring + before + i * RUN) + LOAD(ushort, RUN, ring + after + i * RUN);
      sums[i] += CONVERT(ushort, RUN, CONVERT(uint, RUN, pair) * CONVERT(uint, RUN, weight) >> 16);
    }
    before += wraps && before == 0 ? ring_size - stride : -stride;
    after = wraps && after + stride == ring_size ? 0 : after + stride;
  }
}

INLINE void take_row(SOURCE, int x, int y, int count, __global ushort* row, __global uchar* spare) {
  const patch from =
      patch_of_source(FROM_SOURCE, (int4)(x, y, (count + RUN) / SOURCE_STEP + 1, 1), spare);
  __global const uchar* next = patch_in_source(FROM_SOURCE, x, y + 2).start;
#pragma nounroll
  for (long i = 0; i < count; i += RUN) {
    PREFETCH(next + i);
    *(__global samples*)(row + i) = CONVERT(ushort, RUN, LOAD(uchar, RUN, from.start + i))
                                    << (ushort)7;
  }
}

// `shift` leads from the target to the source.
WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, __constant const uint* weights, int radius,
           int2 shift, long ring_pitch) {
  __global ushort* ring = PARTITION(ushort, ring);
  __global ushort* line = PARTITION(ushort, line);
  const int ring_rows = 2 * radius + 1, margin = radius * SOURCE_STEP;

  FOR_EACH_TILE(tile) {
    const int2 corner = tile.xy + shift - radius;
    const int count = tile.z * SOURCE_STEP;
    for (int row = 0; row < tile.w + 2 * radius; ++row) {
      take_row(FROM_SOURCE, corner.x, corner.y + row, count + 2 * margin,
               ring + row % ring_rows * ring_pitch, SPARE_PATCH);
      if (row < 2 * radius) {
        continue;
      }
      const int y = tile.y + row - 2 * radius;
      const long centre = (row - radius) % ring_rows * ring_pitch;
      samples sums[RUNS];
#pragma nounroll
      for (long at = 0; at < count + 2 * margin; at += CHUNK) {
        weigh_pairs(weights, radius, ring + at, centre, ring_pitch, true, ring_rows * ring_pitch,
                    sums);
#pragma unroll
        for (int i = 0; i < RUNS; ++i) {
          ((__global samples*)(line + at))[i] = sums[i];
        }
      }
      __global uchar* to = target_address(TO_TARGET, tile.x, y);
#pragma nounroll
      for (long at = 0; at < count; at += CHUNK) {
        PREFETCH(to + 2 * target_pitch + at);
        PREFETCH(to + 2 * target_pitch + at + 64);
        weigh_pairs(weights, radius, line + at, margin, SOURCE_STEP, false, 0, sums);
        const bool is_cut = at + CHUNK > count;
        __global uchar* out = is_cut ? SPARE_SPAN : to + at;
#pragma unroll
        for (int i = 0; i < RUNS; ++i) {
          samples levels = (sums[i] + (ushort)64) >> (ushort)7;
#ifdef USES_ORIGINAL
          const samples original = LOAD(ushort, RUN, ring + centre + margin + at + i * RUN);
#pragma unroll
          for (int part = 0; part < RUN / 16; ++part) {
#define LEVELS_IN(run) uniform_colour(to_lanes(((const ushort16*)&run)[part]) * (1.0f / 128))
            const colour both = combined(LEVELS_IN(original), LEVELS_IN(sums[i]), WITH_PARAMETERS);
            ((ushort16*)&levels)[part] = CONVERT(ushort, 16, level_bits(both.red, 255.0f));
          }
#endif
          STORE(uchar, RUN, CONVERT(uchar, RUN, levels), out + i * RUN);
        }
        if (UNLIKELY(is_cut)) {
          copy_bytes(SPARE_SPAN, to + at, count - at);
        }
      }
    }
  }
}
