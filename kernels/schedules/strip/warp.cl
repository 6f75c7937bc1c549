// Blocks of BLOCK columns keep the slanted rows of the source in the cache. `places` holds five
// vectors for each span of a block's row.
// Needs: BLOCK, FOR_EACH_TILE, PARTITION, SPARE_SPAN, TAPS_BEFORE, TAPS_X, TAPS_Y, WARP, WIDENS,
//   WITH_WARP, WORKER, WORKERS, background_of, bounds_of, interpolate, patch, patch_in_*, position,
//   position_at, prefetch_target, write_span.
// Provides: run.

// The least x and y, and the greatest, of the taps of a rectangle of pixels.
INLINE int4 tap_bounds(WARP, int x, int y, int width, int height) {
  return bounds_of(WITH_WARP, (int2)(x, y), (int2)(x + width - 1, y + height - 1)) +
         (int4)(-TAPS_BEFORE(TAPS_X), -TAPS_BEFORE(TAPS_Y), TAPS_X / 2, TAPS_Y / 2);
}

INLINE bool all_outside(SOURCE, int4 box) {
  return box.z < 0 || box.w < 0 || box.x >= source_size.x || box.y >= source_size.y;
}

INLINE bool can_gather(SOURCE, int4 box) {
  return box.x >= 0 && box.y >= 0 && box.z + 16 / SOURCE_BYTES + 1 < source_size.x &&
         box.w < source_size.y && (box.w - box.y + 1) * source_pitch < INT_MAX;
}

// The processor cannot foresee slanted reads. One slice of the next block's box is asked for per
// row.
INLINE void prefetch_slice(SOURCE, int4 box, int slice, int slices) {
  const int rows = box.w - box.y + 1;
  for (int y = box.y + rows * slice / slices; y < box.y + rows * (slice + 1) / slices; ++y) {
    const patch row = patch_in_source(FROM_SOURCE, box.x, y);
    for (int p = 0; p < SOURCE_PLANES; ++p) {
      for (int i = 0; i < (box.z - box.x) * SOURCE_BYTES + 64; i += 64) {
        PREFETCH(row.start + p * row.plane + i);
      }
    }
  }
}

INLINE int4 source_box(SOURCE, WARP, int4 block) {
  const int4 box = tap_bounds(WITH_WARP, block.x, block.y, block.z, block.w);
  const int2 low = GREATER(box.xy, (int2)0), high = LESSER(box.zw, source_size - 1);
  return low.x > high.x || low.y > high.y ? (int4)(0, 0, -1, -1) : (int4)(low, high);
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, WARP) {
  const colour background = background_of(stored_background);
  __global lanes* places = PARTITION(lanes, places);
  FOR_EACH_TILE(tile) {
    for (int left = tile.x; left < tile.x + tile.z; left += BLOCK) {
      const int right = (LESSER(left + BLOCK, tile.x + tile.z) + 15) / 16 * 16;
      const int4 next = source_box(FROM_SOURCE, WITH_WARP, (int4)(right, tile.y, BLOCK, tile.w));
      for (int y = tile.y; y < tile.y + tile.w; ++y) {
        prefetch_slice(FROM_SOURCE, next, y - tile.y, tile.w);
        for (int x = left, count; x < right; x += count) {
          count = right - x;
          int4 box = tap_bounds(WITH_WARP, x, y, count, 1);
          if (!all_outside(FROM_SOURCE, box) && !can_gather(FROM_SOURCE, box)) {
            count = 16;
            box = tap_bounds(WITH_WARP, x, y, count, 1);
          }

          if (all_outside(FROM_SOURCE, box)) {
#pragma nounroll
            for (int i = x; i < x + count; i += 16) {
              prefetch_target(TO_TARGET, i + BLOCK, y);
              write_span(TO_TARGET, i, y, background, SPARE_SPAN, WITH_PARAMETERS);
            }
            continue;
          }
          const patch corner = patch_in_source(FROM_SOURCE, box.x, box.y);
          if (!can_gather(FROM_SOURCE, box)) {
            write_span(TO_TARGET, x, y,
                       interpolate(FROM_SOURCE, background, corner, false, (__global uint*)places,
                                   position_at(WITH_WARP, 0, x, y),
                                   position_at(WITH_WARP, 1, x, y)),
                       SPARE_SPAN, WITH_PARAMETERS);
            continue;
          }
          // The offsets go through memory: taking lanes out of a vector one by one is slower.
#pragma nounroll
          for (int i = 0; i < count / 16; ++i) {
            const position at_x = position_at(WITH_WARP, 0, x + 16 * i, y);
            const position at_y = position_at(WITH_WARP, 1, x + 16 * i, y);
            places[5 * i] =
                as_lanes((at_y.whole - TAPS_BEFORE(TAPS_Y) - box.y) * (int)source_pitch +
                         (at_x.whole - TAPS_BEFORE(TAPS_X) - box.x) * SOURCE_BYTES);
            places[5 * i + 1] = at_x.fraction;
            places[5 * i + 2] = at_y.fraction;
            if (WIDENS(0) || WIDENS(1)) {
              places[5 * i + 3] = at_x.inverse_width;
              places[5 * i + 4] = at_y.inverse_width;
            }
          }
#pragma nounroll
          for (int i = 0; i < count / 16; ++i) {
            const position at_x = {(int_lanes)0, places[5 * i + 1],
                                   WIDENS(0) ? places[5 * i + 3] : (lanes)1.0f},
                           at_y = {(int_lanes)0, places[5 * i + 2],
                                   WIDENS(1) ? places[5 * i + 4] : (lanes)1.0f};
            prefetch_target(TO_TARGET, x + 16 * i + BLOCK, y);
            write_span(TO_TARGET, x + 16 * i, y,
                       interpolate(FROM_SOURCE, background, corner, true,
                                   (__global uint*)(places + 5 * i), at_x, at_y),
                       SPARE_SPAN, WITH_PARAMETERS);
          }
        }
      }
    }
  }
}
