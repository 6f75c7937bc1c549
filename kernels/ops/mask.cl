// Where the mask is transparent it counts as black.
// Provides: blend.

INLINE colour blend(colour under, colour layer, lanes cover, PARAMETERS) {
  const lanes grey = limited(luma(layer) * (1.0f / WHITE), 0.0f, 1.0f);
  return make_colour(under.red, under.green, under.blue, under.alpha * grey * cover);
}
