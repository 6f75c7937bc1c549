// An overlay on one 8-bit plane of a JPEG.
// Parameters: the opacity, the plane's weights for red, green and blue, and its offset.
// Provides: blend.

INLINE colour blend(colour under, colour layer, lanes cover, PARAMETERS) {
  const lanes over = parameters[1] * layer.red + parameters[2] * layer.green +
                     parameters[3] * layer.blue + parameters[4];
  return uniform_colour(under.red + (over - under.red) * cover * parameters[0]);
}
