// Blends the spans that meet the layer. Unless more is done to them, the others are only copied.
// Needs: FOR_EACH_TILE, ONLY_MOVES, PLACED_LAYER, SPARE_PATCH, SPARE_SPAN, WORKER, WORKERS,
//   blended, copy_to_target, patch, patch_in_*, patch_of_*, prefetch_*, prefetch_target, span_of_*,
//   write_span.
// Provides: run.

INLINE void copy_stretch(SOURCE, TARGET, int first, int end, int y) {
  const patch from = patch_in_source(FROM_SOURCE, first, y);
  copy_to_target(TO_TARGET, first, y, end - first, from.start, from.plane);
}

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, PLACED_LAYER) {
  FOR_EACH_TILE(tile) {
    const int right = tile.x + tile.z;
    for (int y = tile.y; y < tile.y + tile.w; ++y) {
      // The columns of this row that lie under the layer.
      const int width = (uint)(y + layer_shift.y) < (uint)layer_size.y ? layer_size.x : 0;
      const int2 under = (int2)(-layer_shift.x, width - layer_shift.x);
      int2 blends = (int2)(tile.x, right);
#if ONLY_MOVES
      const int2 spans = (int2)(under.x, under.y + 15) & ~15;
      blends = width == 0 ? (int2)right : LESSER(GREATER(spans, (int2)tile.x), (int2)right);
      copy_stretch(FROM_SOURCE, TO_TARGET, tile.x, blends.x, y);
      copy_stretch(FROM_SOURCE, TO_TARGET, blends.y, right, y);
#endif
#pragma nounroll
      for (int x = blends.x; x < blends.y; x += 16) {
        const int2 at = (int2)(x, y) + layer_shift;
        colour over = uniform_colour(0.0f);
        if (width > 0 && x + 16 > under.x && x < under.y) {
          prefetch_layer(patch_in_layer(FROM_LAYER, at.x, at.y), 512, 0);
          over = span_of_layer(patch_of_layer(FROM_LAYER, (int4)(at, 16, 1), SPARE_PATCH), 0, 0);
        }
        prefetch_source(patch_in_source(FROM_SOURCE, x, y), 512, 0);
        prefetch_target(TO_TARGET, x + 512, y);
        const colour own =
            span_of_source(patch_of_source(FROM_SOURCE, (int4)(x, y, 16, 1), SPARE_PATCH), 0, 0);
        write_span(TO_TARGET, x, y, blended(own, over, at, layer_size, WITH_PARAMETERS), SPARE_SPAN,
                   WITH_PARAMETERS);
      }
    }
  }
}
