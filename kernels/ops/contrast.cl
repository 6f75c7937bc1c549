// Provides: apply_contrast.

INLINE lanes apply_contrast(lanes value, PARAMETERS) {
  return (value - 0.5f) * parameters[0] + 0.5f;
}
