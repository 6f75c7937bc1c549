// Parameters: how far a sample must exceed the mean about it.
// Provides: combined.

INLINE lanes white_if_above(lanes value, lanes mean, float limit) {
  return value - mean > limit ? (lanes)WHITE : (lanes)0.0f;
}

INLINE colour combined(colour original, colour mean, PARAMETERS) {
  return make_colour(white_if_above(original.red, mean.red, parameters[0]),
                     white_if_above(original.green, mean.green, parameters[0]),
                     white_if_above(original.blue, mean.blue, parameters[0]), original.alpha);
}
