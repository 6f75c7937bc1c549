// Provides: apply_brightness.

INLINE lanes apply_brightness(lanes value, PARAMETERS) { return value * parameters[0]; }
