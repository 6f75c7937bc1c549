// Where a warp's pixels lie in the source. Floats would be off by 1/4000 of a pixel across a
// photograph, so a position has a whole part and a fraction.
// Needs: TAPS_X, TAPS_Y, WIDENS_X, WIDENS_Y.
// Provides: position, WIDENS, TAPS_BEFORE, KEEPS_WEIGHTS, TAP_UNROLL, TAP_ROW_UNROLL,
//   background_of.

typedef struct {
  int_lanes whole;
  lanes fraction;
  lanes inverse_width; // Of the filter, which is wider than a pixel where the warp shrinks.
} position;

#define WIDENS(axis) ((axis) == 0 ? WIDENS_X : WIDENS_Y)

// The first of `taps` pixels lies at `whole - TAPS_BEFORE(taps)`.
#define TAPS_BEFORE(taps) (((taps) - 1) / 2)

// A GPU can keep an array of weights in registers only if the loops over it are unrolled.
#define KEEPS_WEIGHTS (!CALLS_LIBRARY || TAPS_X * LANES <= 32)
#if CALLS_LIBRARY && KEEPS_WEIGHTS
#define TAP_UNROLL TAPS_X
#else
#define TAP_UNROLL (TAPS_X <= 6 ? 6 : 1)
#endif
#define TAP_ROW_UNROLL (TAPS_Y <= 2 ? 2 : 1)

INLINE colour background_of(float4 stored) {
  return to_working(make_colour(stored.x, stored.y, stored.z, stored.w));
}
