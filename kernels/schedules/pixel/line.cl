// A work-item folds all the taps of one pixel, straight from the source.
// Needs: ALONG, AND_ORIGINAL, FOLD, FOLD_START, GLOBAL_ID, LINE, LINE_RESULT, TAPS_PER_SUM,
//   WITH_LINE, fetch_*, is_inside, tap_weight, write_target.
// Provides: run.

__kernel void run(SOURCE, TARGET, PARAMETERS, LINE AND_ORIGINAL) {
  const int2 at = GLOBAL_ID;
  if (!is_inside(at, target_size)) {
    return;
  }
  const int2 span = spans[at.ALONG];
  int2 from = at;
  colour sum = FOLD_START;
  for (int start = 0; start < span.y; start += TAPS_PER_SUM) {
    colour part = FOLD_START;
    for (int k = start; k < min(start + TAPS_PER_SUM, span.y); ++k) {
      from.ALONG = span.x + k;
      const colour term = fetch_source(FROM_SOURCE, from) * tap_weight(WITH_LINE, at.ALONG, k);
      part = FOLD(part, term);
    }
    sum = FOLD(sum, part);
  }
  write_target(TO_TARGET, at, LINE_RESULT(sum, at), WITH_PARAMETERS);
}
