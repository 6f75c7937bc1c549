// Needs: SRGB_CURVE, power_from_light.
// Provides: apply_delinearise.

INLINE lanes apply_delinearise(lanes value, PARAMETERS) {
  return power_from_light(value, SRGB_CURVE);
}
