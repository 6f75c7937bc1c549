INLINE colour apply_saturation(colour c, PARAMETERS) {
  const lanes grey = luma(c);
  const float factor = parameters[0];
  return make_colour(grey + (c.x - grey) * factor, grey + (c.y - grey) * factor,
                     grey + (c.z - grey) * factor, c.w);
}
