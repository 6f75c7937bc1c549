// How far a remap's window has moved, if measure/best_window.cl chose its place.
// Needs: FOLLOWS_DETAIL.
// Provides: WINDOW_SHIFT.

#define WINDOW_SHIFT (FOLLOWS_DETAIL ? *(__global const int2*)measured : (int2)0)
