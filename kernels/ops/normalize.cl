// The table starts with each channel's minimum and then its maximum, in the image's own levels.

INLINE lanes apply_normalize(lanes value, PARAMETERS) {
  const float lowest = LESSER(LESSER(table[0], table[1]), table[2]);
  const float range = GREATER(GREATER(table[4], table[5]), table[6]) - lowest;
  // A narrow range would magnify the rounding error of `value`, so the level is made whole again.
  const lanes level = SOURCE_IS_WHOLE ? nearest_level(value * WHITE, WHITE) : value;
  return range > 0.0f ? (level - lowest) * (1.0f / range) : value;
}
