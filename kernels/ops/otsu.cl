// measure/otsu_level.cl leaves the limit in `measured`.
// Provides: apply_otsu.

INLINE lanes apply_otsu(lanes value, PARAMETERS) {
  return value > measured[0] ? (lanes)1.0f : (lanes)0.0f;
}
