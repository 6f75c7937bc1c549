// Parameters: the amount.
// Provides: combined.

INLINE colour combined(colour original, colour blurred, PARAMETERS) {
  return plus_scaled(original, plus_scaled(original, blurred, -1.0f), parameters[0]);
}
