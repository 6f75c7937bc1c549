// measure/reduce.cl leaves the colours' lowest level and the inverse of their range in `measured`.
// Provides: apply_normalize.

INLINE lanes apply_normalize(lanes value, PARAMETERS) {
  const float lowest = measured[13], gain = measured[14];
  // A narrow range would magnify the rounding error of `value` past a 16-bit level.
  const lanes level = WHITE == 65535.0f ? nearest_level(value * WHITE, WHITE) : value * WHITE;
  return (level - lowest) * (gain > 0.0f ? gain : 1.0f / WHITE);
}
