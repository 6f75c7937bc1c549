// Provides: apply_gray.

INLINE colour apply_gray(colour c, PARAMETERS) {
  const lanes grey = luma(c);
  return make_colour(grey, grey, grey, c.alpha);
}
