// `blend` sees both colours red first, and how far the layer covers the pixel, from 0 to 1.
// Needs: blend, layer_red_first.
// Provides: blended.

// The first of the layer's pixels lies at `at`, which may be outside it.
INLINE colour blended(colour under, colour layer, int2 at, int2 size, PARAMETERS) {
  const int_lanes x = at.x + LANE_INDEX;
  const int width = (uint)at.y < (uint)size.y ? size.x : 0;
  const lanes cover =
      x >= 0 && x < width ? limited(layer.alpha * (1.0f / WHITE), 0.0f, 1.0f) : (lanes)0.0f;
  return red_first(blend(red_first(under), layer_red_first(layer), cover, WITH_PARAMETERS));
}
