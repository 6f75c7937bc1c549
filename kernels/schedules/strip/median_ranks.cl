// A worker finds the medians of a tile by ranks/median.cl, one channel after another.
// Needs: DIGITS, FOR_EACH_TILE, OWN_ROOM, PARTITION, ROW_PLANES, ROW_STEP, RUN, SPARE_PATCH,
//   SPARE_SPAN, WORKER, WORKERS, find_medians, key_of, key_plane, keys, load_row, row_sample,
//   sample_of, samples, store_row, stored_key.
// Provides: run.

WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, int2 shift, int radius, int plane) {
  __local uint counts[DIGITS + 1];
  const int pitch = plane * ROW_PLANES;
  __global row_sample* rows = PARTITION(row_sample, keys);
  __global row_sample* results = PARTITION(row_sample, medians);

  FOR_EACH_TILE(tile) {
    const int2 size = tile.zw + tile.zw % 2;
    const int2 patch_size = size + 2 * radius;
    const int2 corner = tile.xy + shift - radius;
    for (int y = 0; y < patch_size.y; ++y) {
      __global row_sample* row = rows + y * pitch;
      load_row(FROM_SOURCE, corner.x, corner.y + y, patch_size.x, row, plane, SPARE_PATCH);
      for (int i = 0; i < pitch; i += RUN) {
        *(__global keys*)(row + i) = key_of(*(__global samples*)(row + i));
      }
    }
#pragma nounroll
    for (int c = 0; c < SOURCE_CHANNELS; ++c) {
      const int first = SOURCE_PLANAR ? c * plane : c;
      const int2 step = (int2)(ROW_STEP, pitch);
      const key_plane patch = {(__global stored_key*)rows + first, step, patch_size};
      const key_plane medians = {(__global stored_key*)results + first, step, size};
      find_medians(patch, medians, OWN_ROOM, offsets, counts);
    }
    for (int y = 0; y < tile.w; ++y) {
      __global row_sample* row = results + y * pitch;
      for (int i = 0; i < pitch; i += RUN) {
        *(__global samples*)(row + i) = sample_of(*(__global keys*)(row + i));
      }
      store_row(TO_TARGET, tile.x, tile.y + y, tile.z, row, plane, 1.0f, SPARE_SPAN,
                WITH_PARAMETERS);
    }
  }
}
