// A work-item turns one cell's counts into the table that equalises it, having spread what exceeds
// `limit` over all bins. An entry holds four levels, so that a pixel needs only one: of a cell, and
// of those to its right, below it, and diagonally below.
// Provides: run.

#if BINS == 256
typedef uchar level;
#else
typedef ushort level;
#endif

__kernel void run(__global uint* measured, long counts_at, int cells, uint area, uint limit) {
  const int cell = get_global_id(0);
  __global const uint* counts = measured + counts_at + cell * BINS;
  __global level* entries = (__global level*)measured + 4L * cell * BINS;
  uint excess = 0;
  for (int bin = 0; bin < BINS; ++bin) {
    excess += sub_sat(counts[bin], limit);
  }
  const uint rest = excess % BINS, step = BINS / max(rest, 1u);
  ulong below = 0;
  for (uint bin = 0, given = 0; bin < BINS; ++bin) {
    const uint extra = given < rest && bin == given * step ? 1 : 0;
    given += extra;
    below += min(counts[bin], limit) + excess / BINS + extra;
    const level result = (below * (BINS - 1) + area / 2) / area;
    for (int corner = 0; corner < 4; ++corner) {
      if (cell % cells >= corner % 2 && cell / cells >= corner / 2) {
        entries[4 * ((int)bin - (corner % 2 + corner / 2 * cells) * BINS) + corner] = result;
      }
    }
  }
}
