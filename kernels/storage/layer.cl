// A second input. `layer_shift` leads from the target to it.
// Needs: LAYER, LAYER_BLUE_FIRST.
// Provides: PLACED_LAYER, layer_red_first.

#define PLACED_LAYER LAYER, int2 layer_shift

INLINE colour layer_red_first(colour c) {
  return LAYER_BLUE_FIRST ? make_colour(c.blue, c.green, c.red, c.alpha) : c;
}
