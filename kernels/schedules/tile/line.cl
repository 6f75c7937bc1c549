// A work-group loads the stretch of source that its pixels need, a chunk at a time, so that any
// number of taps fits in local memory. Neighbouring work-items load neighbouring pixels.
// Needs: ALONG, AND_ORIGINAL, FOLD, FOLD_START, GLOBAL_ID, LINE, LINE_RESULT, LOCAL_ID, LOCAL_SIZE,
//   TAPS_PER_SUM, WITH_LINE, fetch_*, is_inside, tap_weight, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, LINE AND_ORIGINAL, __local float4* chunk,
                  int2 chunk_size) {
  const int2 at = GLOBAL_ID;
  const int2 corner = at - LOCAL_ID;
  const int position = min(at.ALONG, target_size.ALONG - 1);
  const int2 span = spans[position];
  const int2 last_span = spans[min(corner.ALONG + LOCAL_SIZE.ALONG, target_size.ALONG) - 1];
  const int end = last_span.x + last_span.y;

  colour sum = FOLD_START;
  colour part = FOLD_START;
  int2 from = corner;
  for (from.ALONG = spans[corner.ALONG].x; from.ALONG < end; from.ALONG += chunk_size.ALONG) {
    int2 needed = chunk_size;
    needed.ALONG = min(needed.ALONG, end - from.ALONG);
    for (int y = LOCAL_ID.y; y < needed.y; y += LOCAL_SIZE.y) {
      for (int x = LOCAL_ID.x; x < needed.x; x += LOCAL_SIZE.x) {
        chunk[y * chunk_size.x + x] = fetch_source(FROM_SOURCE, from + (int2)(x, y));
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int2 cell = LOCAL_ID;
    const int stop = min(span.y, from.ALONG + needed.ALONG - span.x);
    for (int k = max(0, from.ALONG - span.x); k < stop; ++k) {
      cell.ALONG = span.x + k - from.ALONG;
      const colour term =
          chunk[cell.y * chunk_size.x + cell.x] * tap_weight(WITH_LINE, position, k);
      part = FOLD(part, term);
      if (k % TAPS_PER_SUM == TAPS_PER_SUM - 1) {
        sum = FOLD(sum, part);
        part = FOLD_START;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (is_inside(at, target_size)) {
    sum = FOLD(sum, part);
    write_target(TO_TARGET, at, LINE_RESULT(sum, at), WITH_PARAMETERS);
  }
}
