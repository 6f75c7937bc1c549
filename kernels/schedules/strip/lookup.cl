// `origin` leads from the target to the whole image.
// Needs: FOR_EACH_TILE, SPARE_PATCH, SPARE_SPAN, TABLES, WITH_TABLES, WORKER, WORKERS, looked_up,
//   patch_in_*, patch_of_*, prefetch_*, prefetch_target, span_of_*, write_span.
// Provides: run.

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 origin, TABLES) {
  FOR_EACH_TILE(tile) {
    for (int y = tile.y; y < tile.y + tile.w; ++y) {
#pragma nounroll
      for (int x = tile.x; x < tile.x + tile.z; x += 16) {
        prefetch_source(patch_in_source(FROM_SOURCE, x, y), 512, 0);
        prefetch_target(TO_TARGET, x + 512, y);
        const colour c = red_first(
            span_of_source(patch_of_source(FROM_SOURCE, (int4)(x, y, 16, 1), SPARE_PATCH), 0, 0));
        write_span(TO_TARGET, x, y,
                   red_first(looked_up(c, (int2)(x, y) + origin, WITH_TABLES, WITH_PARAMETERS)),
                   SPARE_SPAN, WITH_PARAMETERS);
      }
    }
  }
}
