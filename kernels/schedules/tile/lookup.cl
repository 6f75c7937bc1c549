// A work-item looks up quads. `origin` leads from the target to the whole image.
// Needs: FOR_EACH_PIECE, TABLES, TILE_HEIGHT, TILE_INDEX, TILE_KERNEL, TILE_WIDTH, WITH_TABLES,
//   any_quad_of_*, is_inside, looked_up, write_quad.
// Provides: run.

TILE_KERNEL run(SOURCE, TARGET, PARAMETERS, int2 origin, TABLES) {
#pragma unroll 1
  FOR_EACH_PIECE(piece, TILE_WIDTH / 4 * TILE_HEIGHT) {
    const int2 at = TILE_INDEX * (int2)(TILE_WIDTH, TILE_HEIGHT) +
                    (int2)(piece % (TILE_WIDTH / 4) * 4, piece / (TILE_WIDTH / 4));
    if (is_inside(at, target_size)) {
      const colour c = red_first(any_quad_of_source(FROM_SOURCE, at));
      write_quad(TO_TARGET, at, red_first(looked_up(c, at + origin, WITH_TABLES, WITH_PARAMETERS)),
                 WITH_PARAMETERS);
    }
  }
}
