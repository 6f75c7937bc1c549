// Porter and Duff's "over". Where the layer adds nothing, the pixel stays as it is to the last bit.
// Parameters: the opacity.
// Needs: BLENDS_IN_LIGHT, from_light, to_light.
// Provides: blend.

INLINE lanes towards(lanes under, lanes over, lanes share) {
#if BLENDS_IN_LIGHT
  const lanes light =
      to_light(under * (1.0f / WHITE)) * (1.0f - share) + to_light(over * (1.0f / WHITE)) * share;
  const lanes mixed = from_light(light) * WHITE;
#else
  const lanes mixed = under * (1.0f - share) + over * share;
#endif
  return share > 0.0f ? mixed : under;
}

INLINE colour blend(colour under, colour layer, lanes cover, PARAMETERS) {
  cover *= parameters[0];
  const lanes joint = cover + (1.0f - cover) * under.alpha * (1.0f / WHITE);
  const lanes share = CHANNELS % 2 == 0 ? cover / joint : cover;
  return make_colour(towards(under.red, layer.red, share), towards(under.green, layer.green, share),
                     towards(under.blue, layer.blue, share),
                     cover > 0.0f ? joint * WHITE : under.alpha);
}
