// A wide box, minimum or maximum first folds the source's columns in short blocks of 8 rows and
// long ones of 64. `totals` has a quad for each quad of the source, and nine rows for every 64:
// eight short blocks and then the long one. The first block starts at the source's row `top`.

#define TOTALS __global lanes *totals, long totals_pitch, int2 totals_size, int top
#define WITH_TOTALS totals, totals_pitch, totals_size, top

#define SHORT_BLOCK(row) ((row) / 8 + (row) / 64)
#define LONG_BLOCK(row) ((row) / 64 * 9 + 8)
#define TOTAL(block, quad, channel)                                                                \
  totals[(block) * (totals_pitch / sizeof(lanes)) + (channel) * (totals_size.x / 4) + (quad)]
