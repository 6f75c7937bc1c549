// Provides: apply_invert.

INLINE lanes apply_invert(lanes value, PARAMETERS) { return 1.0f - value; }
