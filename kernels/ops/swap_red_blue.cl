// Provides: apply_swap_red_blue.

INLINE colour apply_swap_red_blue(colour c, PARAMETERS) {
  return make_colour(c.blue, c.green, c.red, c.alpha);
}
