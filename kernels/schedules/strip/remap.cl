// Each column and each row of the target names a column or row of the source. Pixels move as they
// are stored, and become floats only if something else is done to them.
// Needs: FOR_EACH_TILE, LEVEL_TABLES, ONLY_MOVES, PARTITION, SPARE_SPAN, USES_LEVEL_TABLES,
//   WINDOW_SHIFT, WORKER, WORKERS, copy_bytes, fill_level_tables, in_order, look_up_row, patch,
//   patch_in_*, pixel_of_*, prefetch_*, prefetch_target, span_of_*, target_address, write_span.
// Provides: run.

INLINE pixel_of_source background_pixel(float4 background, int plane) {
  const colour c = make_colour(background.x, background.y, background.z, background.w);
  pixel_of_source pixel;
  for (int s = 0; s < SOURCE_STEP; ++s) {
    pixel.samples[s] = channel_of(c, plane + s, SOURCE_CHANNELS).s0 * (SOURCE_WHITE / WHITE);
  }
  return pixel;
}

INLINE void move_row(SOURCE, int line, __global const int* index, int count, bool in_order,
                     float4 background, __global uchar* to, long to_plane) {
  const int length = (uint)line < (uint)source_size.y ? source_size.x : 0;
  const bool all_inside = (uint)index[0] < (uint)length && (uint)index[count - 1] < (uint)length;
  for (int p = 0; p < SOURCE_PLANES; ++p) {
    __global const uchar* from = source + p * source_pitch * source_size.y + line * source_pitch;
    __global pixel_of_source* out = (__global pixel_of_source*)(to + p * to_plane);
    if (all_inside && in_order) {
      copy_bytes(from + index[0] * SOURCE_BYTES, (__global uchar*)out, count * SOURCE_BYTES);
    } else if (all_inside) {
#pragma unroll 4
      for (int i = 0; i < count; ++i) {
        out[i] = *(__global const pixel_of_source*)(from + index[i] * SOURCE_BYTES);
      }
    } else {
      const pixel_of_source outside = background_pixel(background, p);
      for (int i = 0; i < count; ++i) {
        out[i] = (uint)index[i] < (uint)length
                     ? *(__global const pixel_of_source*)(from + index[i] * SOURCE_BYTES)
                     : outside;
      }
    }
  }
}

// `in_order` says that neighbours in a row stay neighbours, in the same order.
WORKER run(SOURCE, TARGET, PARAMETERS, WORKERS, __global const int* of_column,
           __global const int* of_row, float4 background, int in_order) {
  source = patch_in_source(FROM_SOURCE, WINDOW_SHIFT.x, WINDOW_SHIFT.y).start;
  source_size.x -= WINDOW_SHIFT.x;
#ifdef USES_LEVEL_TABLES
  ushort32 tables[4 * LEVEL_TABLES];
  fill_level_tables(tables, WITH_PARAMETERS);
  const bool outgrows_cache = (long)target_size.x * target_size.y * CHANNELS > 32 << 20;
#endif
  FOR_EACH_TILE(tile) {
    __global const int* index = of_column + tile.x;
    // It overlaps the span before it, so that it reads and writes nothing past the row.
    const int last_span = GREATER(tile.z - 16, 0);
    for (int y = tile.y; y < tile.y + tile.w; ++y) {
      const int line = of_row[y];
#if ONLY_MOVES
      move_row(FROM_SOURCE, line, index, tile.z, in_order, background,
               target_address(TO_TARGET, tile.x, y), target_pitch * target_size.y);
#else
      patch row = patch_in_source(FROM_SOURCE, index[0], line);
      if (!in_order || (uint)line >= (uint)source_size.y || index[0] < 0 ||
          index[0] + GREATER(tile.z, 16) > source_size.x) {
        row.start = PARTITION(uchar, row);
        row.plane = tile_size.x * SOURCE_BYTES;
        move_row(FROM_SOURCE, line, index, tile.z, in_order, background, PARTITION(uchar, row),
                 row.plane);
      }
      int x = 0;
#ifdef USES_LEVEL_TABLES
      x = look_up_row(tables, row.start, target_address(TO_TARGET, tile.x, y), tile.z * CHANNELS,
                      outgrows_cache) /
          (16 * CHANNELS) * 16;
#endif
      for (; x < tile.z; x += 16) {
        x = LESSER(x, last_span);
        prefetch_source(row, x + 512, 0);
        prefetch_target(TO_TARGET, tile.x + x + 512, y);
        write_span(TO_TARGET, tile.x + x, y, span_of_source(row, x, 0), SPARE_SPAN,
                   WITH_PARAMETERS);
      }
#endif
    }
  }
#ifdef USES_LEVEL_TABLES
  FINISH_STORES_PAST_CACHE();
#endif
}
