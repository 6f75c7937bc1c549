// Square tiles keep the slanted rows of the source in the cache.

INLINE int2 whole_at(long4 across, long4 down, int x, int y) {
  return (int2)((across.x * x + across.y * y + across.z) >> 32,
                (down.x * x + down.y * y + down.z) >> 32);
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, WARP) {
  const colour background = background_of(stored_background);
  const bool offsets_fit = ((abs(down.x) >> 28) + 2) * source_pitch < INT_MAX;
  FOR_EACH_TILE(tile) {
    for (int y = tile.y; y < tile.y + tile.w; ++y) {
#pragma nounroll
      for (int x = tile.x; x < tile.x + tile.z; x += 16) {
        const int2 first = whole_at(across, down, x, y), last = whole_at(across, down, x + 15, y);
        const int2 low = LESSER(first, last), high = GREATER(first, last);
        colour result = background;
        if (!misses_source(low, high, source_size)) {
          const position at_x = position_at(across, x, y), at_y = position_at(down, x, y);
          if (offsets_fit && low.x >= TAPS_BEFORE(TAPS_X) && low.y >= TAPS_BEFORE(TAPS_Y) &&
              high.x + TAPS_X / 2 + 1 < source_size.x && high.y + TAPS_Y / 2 < source_size.y) {
            result = interpolate(FROM_SOURCE, background, true, low.y, at_x, at_y, inverse_width);
          } else {
            result = interpolate(FROM_SOURCE, background, false, 0, at_x, at_y, inverse_width);
          }
        }
        expect_target(TO_TARGET, x, y + 4);
        write_span(TO_TARGET, x, y, result, SPARE_SPAN, WITH_PARAMETERS);
      }
    }
  }
}
