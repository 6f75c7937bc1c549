// The nearest of BINS levels, of a sample and of a colour's grey.
// Provides: bin_of, grey_bin_of.

INLINE int_lanes bin_of(lanes value) {
  return level_bits(value * ((BINS - 1) / WHITE), BINS - 1) & 0xffff;
}

// The exact grey is a whole number of thousandths, and halves round up.
INLINE int_lanes grey_bin_of(colour c) {
  if (CHANNELS < 3) {
    return WHITE == 1.0f ? bin_of(c.red) : to_ints(c.red);
  }
  return BINS == 256
             ? to_ints(luma(c) + 0.5005f)
             : (299 * bin_of(c.red) + 587 * bin_of(c.green) + 114 * bin_of(c.blue) + 500) / 1000;
}
