// Each column and each row of the target names a column or row of the source. Pixels pass through
// local memory, so that a quarter turn both reads and writes along rows.

__kernel void run(SOURCE, TARGET, PARAMETERS, __global const int* of_column,
                  __global const int* of_row, float4 background, __local float4* tile) {
  const int2 at = GLOBAL_ID;
  const int item = LOCAL_ID.y * LOCAL_SIZE.x + LOCAL_ID.x;
  const int2 cell = TRANSPOSES ? (int2)(item / LOCAL_SIZE.y, item % LOCAL_SIZE.y) : LOCAL_ID;
  // The extra column spreads a column of the tile over the memory's banks.
  const int tile_width = LOCAL_SIZE.x + 1;

  const int2 loaded = min(at - LOCAL_ID + cell, target_size - 1);
  const int2 named = (int2)(of_column[loaded.x], of_row[loaded.y]);
  const int2 from = TRANSPOSES ? named.yx : named;
  tile[cell.y * tile_width + cell.x] =
      is_inside(from, source_size) ? fetch(FROM_SOURCE, from) : background;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (is_inside(at, target_size)) {
    write_target(TO_TARGET, at, tile[LOCAL_ID.y * tile_width + LOCAL_ID.x], WITH_PARAMETERS);
  }
}
