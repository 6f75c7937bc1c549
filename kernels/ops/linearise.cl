INLINE lanes apply_linearise(lanes value, PARAMETERS) { return power_to_light(value, SRGB_CURVE); }
