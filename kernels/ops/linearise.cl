// Needs: SRGB_CURVE, power_to_light.
// Provides: apply_linearise.

INLINE lanes apply_linearise(lanes value, PARAMETERS) { return power_to_light(value, SRGB_CURVE); }
