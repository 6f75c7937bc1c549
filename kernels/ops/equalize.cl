// `measured` holds a table of BINS values for each colour.
// Provides: equalized, apply_equalize.

INLINE lanes equalized(lanes value, __global const float* table) {
  return look_up(table, level_bits(value * (BINS - 1), BINS - 1) & 0xffff);
}

INLINE colour apply_equalize(colour c, PARAMETERS) {
  const int next = CHANNELS > 2 ? BINS : 0;
  return make_colour(equalized(c.red, measured), equalized(c.green, measured + next),
                     equalized(c.blue, measured + 2 * next), c.alpha);
}
