// Provides: apply_saturation.

INLINE colour apply_saturation(colour c, PARAMETERS) {
  const lanes grey = luma(c);
  const float factor = parameters[0];
  return make_colour(grey + (c.red - grey) * factor, grey + (c.green - grey) * factor,
                     grey + (c.blue - grey) * factor, c.alpha);
}
