// Parameters: red, green and blue of the background.
// Provides: apply_flatten.

INLINE colour apply_flatten(colour c, PARAMETERS) {
  const colour background = make_colour(parameters[0], parameters[1], parameters[2], 1.0f);
  const lanes cover = limited(c.alpha, 0.0f, 1.0f);
  c.alpha = 1.0f;
  return plus_scaled(scaled(c, cover), background, 1.0f - cover);
}
