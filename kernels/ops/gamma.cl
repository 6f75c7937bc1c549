// Provides: apply_gamma.

INLINE lanes apply_gamma(lanes value, PARAMETERS) { return power(value, 1.0f / parameters[0]); }
