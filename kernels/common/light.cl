// Transfer curves: from a stored value to linear light, and back. Both run from 0 to 1.
// Needs: CURVE_HLG, CURVE_POWER, CURVE_PQ.
// Provides: SRGB_CURVE, power_to_light, power_from_light, to_light, from_light.

// Exponent, offset, knee and slope.
#define SRGB_CURVE 2.4f, 0.055f, 0.04045f, 12.92f

INLINE lanes power_to_light(lanes value, float exponent, float offset, float knee, float slope) {
  return value > knee ? power((value + offset) * (1.0f / (1.0f + offset)), exponent)
                      : value * (1.0f / slope);
}

INLINE lanes power_from_light(lanes light, float exponent, float offset, float knee, float slope) {
  return light > knee / slope ? (1.0f + offset) * power(light, 1.0f / exponent) - offset
                              : light * slope;
}

// The two HDR curves of ITU-R BT.2100.

#ifdef CURVE_PQ
INLINE lanes to_light(lanes value) {
  const lanes root = power(limited(value, 0.0f, 1.0f), 1.0f / 78.84375f);
  return power((root - 0.8359375f) / (18.8515625f - 18.6875f * root), 1.0f / 0.1593017578125f);
}

INLINE lanes from_light(lanes light) {
  const lanes root = power(light, 0.1593017578125f);
  return power((0.8359375f + 18.8515625f * root) / (1.0f + 18.6875f * root), 78.84375f);
}
#elif defined CURVE_HLG
INLINE lanes to_light(lanes value) {
  return value > 0.5f ? (exp((value - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12.0f
                      : value * value / 3.0f;
}

INLINE lanes from_light(lanes light) {
  return light > 1.0f / 12.0f ? 0.17883277f * log(12.0f * light - 0.28466892f) + 0.55991073f
                              : power(3.0f * light, 0.5f);
}
#elif defined CURVE_POWER
INLINE lanes to_light(lanes value) { return power_to_light(value, CURVE_POWER); }
INLINE lanes from_light(lanes light) { return power_from_light(light, CURVE_POWER); }
#endif
