// A wide box, minimum or maximum first folds the source's columns in short stretches of 8 rows and
// long ones of 64. `totals` has a quad for each quad of the source, and nine rows for every 64:
// eight short stretches and then the long one. The first stretch starts at the source's row `top`.
// Provides: TOTALS, WITH_TOTALS, SHORT_TOTAL, LONG_TOTAL, TOTAL.

#define TOTALS __global lanes *totals, long totals_pitch, int2 totals_size, int top
#define WITH_TOTALS totals, totals_pitch, totals_size, top

#define SHORT_TOTAL(row) ((row) / 8 + (row) / 64)
#define LONG_TOTAL(row) ((row) / 64 * 9 + 8)
#define TOTAL(index, quad, channel)                                                                \
  totals[(index) * (totals_pitch / sizeof(lanes)) + (channel) * (totals_size.x / 4) + (quad)]
