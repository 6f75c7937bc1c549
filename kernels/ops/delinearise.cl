INLINE lanes apply_delinearise(lanes value, PARAMETERS) {
  return power_from_light(value, SRGB_CURVE);
}
