// Parameters: the amount.

INLINE colour conclude(colour original, colour blurred, PARAMETERS) {
  return plus_scaled(original, plus_scaled(original, blurred, -1.0f), parameters[0]);
}
