// Provides: apply_threshold.

INLINE lanes apply_threshold(lanes value, PARAMETERS) {
  return value > parameters[0] ? (lanes)1.0f : (lanes)0.0f;
}
