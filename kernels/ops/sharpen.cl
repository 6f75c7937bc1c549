// Parameters: the amount.
// Provides: unsharp.

INLINE colour unsharp(colour original, colour blurred, PARAMETERS) {
  return plus_scaled(original, plus_scaled(original, blurred, -1.0f), parameters[0]);
}
