// A work-item blends quads. Those that miss the layer do not read it.
// Needs: FOR_EACH_PIECE, PLACED_LAYER, TILE_HEIGHT, TILE_INDEX, TILE_KERNEL, TILE_WIDTH,
//   any_quad_of_*, blended, is_inside, write_quad.
// Provides: run.

TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, PLACED_LAYER) {
#pragma unroll 1
  FOR_EACH_PIECE(piece, TILE_WIDTH / 4 * TILE_HEIGHT) {
    const int2 at = TILE_INDEX * (int2)(TILE_WIDTH, TILE_HEIGHT) +
                    (int2)(piece % (TILE_WIDTH / 4) * 4, piece / (TILE_WIDTH / 4));
    if (is_inside(at, target_size)) {
      const bool meets = is_inside(at + layer_shift + (int2)(3, 0), layer_size + (int2)(3, 0));
      const colour over =
          meets ? any_quad_of_layer(FROM_LAYER, at + layer_shift) : uniform_colour(0.0f);
      write_quad(TO_TARGET, at,
                 blended(any_quad_of_source(FROM_SOURCE, at), over, at + layer_shift, layer_size,
                         WITH_PARAMETERS),
                 WITH_PARAMETERS);
    }
  }
}
