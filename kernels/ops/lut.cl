// A curve for each colour, a cube of colours, or the one and then the other.
// Parameters: for each axis of the curves and then of the cube, the input at its first entry, and
// the entries that a difference of 1 spans.
// Needs: CUBE, HAS_CUBE, HAS_CURVES, IN_CUBE, colour_in_cube.
// Provides: TABLES, WITH_TABLES, looked_up.

#define TABLES __global const float *curves, int curve_side, CUBE
#define WITH_TABLES curves, curve_side, IN_CUBE

INLINE lanes along_axis(lanes value, float white, __constant const float* axis, int side) {
  return limited((value - axis[0] * white) * (axis[1] / white), 0.0f, side - 1);
}

INLINE lanes on_curve(lanes value, int index, TABLES, PARAMETERS) {
  const lanes position = along_axis(value, WHITE, parameters + 2 * index, curve_side);
  const int_lanes entry = LESSER(to_ints(position), (int_lanes)(curve_side - 2));
  __global const float* curve = curves + index * curve_side;
  const lanes first = gather(curve, entry);
  return first + (position - to_lanes(entry)) * (gather(curve + 1, entry) - first);
}

INLINE colour looked_up(colour c, int2 place, TABLES, PARAMETERS) {
  const lanes opacity = c.alpha;
  if (HAS_CURVES) {
    c = make_colour(on_curve(c.red, 0, WITH_TABLES, WITH_PARAMETERS),
                    on_curve(c.green, 1, WITH_TABLES, WITH_PARAMETERS),
                    on_curve(c.blue, 2, WITH_TABLES, WITH_PARAMETERS), opacity);
  }
  if (HAS_CUBE) {
    const float white = HAS_CURVES ? 1.0f : WHITE;
    c = colour_in_cube(IN_CUBE, along_axis(c.red, white, parameters + 6, cube_side),
                       along_axis(c.green, white, parameters + 8, cube_side),
                       along_axis(c.blue, white, parameters + 10, cube_side));
  }
  return make_colour(c.red * WHITE, c.green * WHITE, c.blue * WHITE, opacity);
}
