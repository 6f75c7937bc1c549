// A pixel's grey goes through the tables of the four nearest cells, which measure/cell_tables.cl
// left in `measured`. The colours move with it.
// Needs: grey_bin_of.
// Provides: TABLES, WITH_TABLES, looked_up.

#define TABLES int cells, float2 cells_per_pixel
#define WITH_TABLES cells, cells_per_pixel

INLINE lanes between_levels(int_lanes pair, lanes share) {
  const lanes first = to_lanes(pair & (BINS - 1));
  return first + share * (to_lanes(pair >> (BINS == 256 ? 8 : 16) & (BINS - 1)) - first);
}

INLINE colour looked_up(colour c, int2 place, TABLES, PARAMETERS) {
  const lanes across =
      limited(to_lanes(place.x + LANE_INDEX) * cells_per_pixel.x - 0.5f, 0.0f, cells - 1);
  const float down = GREATER(place.y * cells_per_pixel.y - 0.5f, 0.0f);
  const int_lanes column = to_ints(across);
  const int row = LESSER((int)down, cells - 1);
  const int words = BINS == 256 ? 1 : 2;
  __global const float* tables = measured + row * cells * BINS * words;
  const int_lanes entry = (column * BINS + grey_bin_of(c)) * words;
  const int_lanes upper = as_ints(gather(tables, entry));
  const int_lanes lower = words == 1 ? upper >> 16 : as_ints(gather(tables + 1, entry));

  const lanes share = across - to_lanes(column);
  const lanes above = between_levels(upper, share);
  const float downwards = row < cells - 1 ? down - row : 0.0f;
  const lanes grey =
      (above + downwards * (between_levels(lower, share) - above)) * (WHITE / (BINS - 1));
  const lanes change = grey - luma(c);
  return CHANNELS < 3 ? make_colour(grey, grey, grey, c.alpha)
                      : make_colour(c.red + change, c.green + change, c.blue + change, c.alpha);
}
