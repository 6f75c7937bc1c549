// Arithmetic that reads the same for one pixel and for a span. OpenCL's own functions do not take
// every type that the schedules use, and on a CPU its powers are several times slower.
// Needs: FOLD.
// Provides: CALLS_LIBRARY, LOWER, HIGHER, magnitude, limited, ROUNDER, level_bits, nearest_level,
//   power_of_two, power, uniform_colour, scaled, plus_scaled, FOLD_COLOURS, nearest_levels, luma,
//   SPREAD, colour_of, COMPONENT, channel_of, PARAMETERS, WITH_PARAMETERS.

// On a GPU it is the other way round: each of OpenCL's own functions is about one instruction.
#define CALLS_LIBRARY (LANES < 16 && !HAS_VECTORS)

// For samples, where either value may win if one is not a number.
#if CALLS_LIBRARY
#define LOWER fmin
#define HIGHER fmax
#else
#define LOWER LESSER
#define HIGHER GREATER
#endif

INLINE lanes magnitude(lanes value) {
#if CALLS_LIBRARY
  return fabs(value);
#else
  return as_lanes(as_ints(value) & 0x7fffffff);
#endif
}

INLINE lanes limited(lanes value, float lowest, float highest) {
  const lanes raised = GREATER(value, (lanes)lowest);
  return LESSER(raised, (lanes)highest);
}

// Adding this leaves a number rounded to the nearest even whole in the low bits of the sum.
#define ROUNDER 0x1.8p23f

// The nearest level from 0 to `white`, in the low 16 bits.
INLINE int_lanes level_bits(lanes value, float white) {
  // Snapping to 1/1024 first makes 127.49999 the tie that it is in exact arithmetic.
  const int_lanes rounded = as_ints(
      AVERAGES && white == 255.0f ? (value + 0x1.8p13f) + (ROUNDER - 0x1.8p13f) : value + ROUNDER);
  const int_lanes raised = GREATER(rounded, (int_lanes)as_int(ROUNDER));
  return LESSER(raised, (int_lanes)as_int(ROUNDER + white));
}

// By integers: Intel's CPU runtime would turn (sum - ROUNDER) * scale into two products.
INLINE lanes nearest_level(lanes value, float white) {
  return to_lanes(level_bits(value, white) - as_int(ROUNDER));
}

// For exponents from -120 to 120. Within 2e-7 of the result, or 5e-5 where 8 bits hide that.
INLINE lanes power_of_two(lanes exponent) {
#if CALLS_LIBRARY
  return exp2(exponent);
#else
  const lanes rounded = exponent + ROUNDER;
  const lanes rest = exponent - (rounded - ROUNDER);
  lanes series = 9.61812911e-3f;
#if !EIGHT_BITS
  series += rest * (1.33335581e-3f + rest * 1.54035304e-4f);
#endif
  series = 1.0f +
           rest * (0.693147181f + rest * (0.240226507f + rest * (5.55041087e-2f + rest * series)));
  return as_lanes(as_ints(series) + (as_ints(rounded) << 23));
#endif
}

// 0 for a base of 0 or less.
INLINE lanes power(lanes base, float exponent) {
  const int_lanes octave = (as_ints(base) - as_int(M_SQRT1_2_F)) >> 23;
  const lanes near_one = as_lanes(as_ints(base) - (octave << 23));
#if EIGHT_BITS
  const lanes f = near_one - 1.0f;
  const lanes fraction =
      f * (1.4426405f + f * (-0.7206292f + f * (0.4857378f + f * (-0.3896752f + f * 0.2502878f))));
#else
  const lanes t = (near_one - 1.0f) / (near_one + 1.0f);
  const lanes square = t * t;
  const lanes fraction =
      t * (2.88539008f + square * (0.961796694f + square * (0.577078016f + square * 0.4342f)));
#endif
  const lanes logarithm = to_lanes(octave) + fraction;
  return base > 0.0f ? power_of_two(limited(logarithm * exponent, -120.0f, 120.0f)) : (lanes)0.0f;
}

INLINE colour uniform_colour(lanes value) { return make_colour(value, value, value, value); }

INLINE colour scaled(colour c, lanes factor) {
  return make_colour(c.red * factor, c.green * factor, c.blue * factor, c.alpha * factor);
}

INLINE colour plus_scaled(colour sum, colour c, lanes factor) {
  return make_colour(sum.red + c.red * factor, sum.green + c.green * factor,
                     sum.blue + c.blue * factor, sum.alpha + c.alpha * factor);
}

// FOLD comes from the operation.
#define FOLD_COLOURS(a, b)                                                                         \
  make_colour(FOLD(a.red, b.red), FOLD(a.green, b.green), FOLD(a.blue, b.blue),                    \
              FOLD(a.alpha, b.alpha))

INLINE colour nearest_levels(colour c, float white) {
  return make_colour(nearest_level(c.red, white), nearest_level(c.green, white),
                     nearest_level(c.blue, white), nearest_level(c.alpha, white));
}

INLINE lanes luma(colour c) {
  return c.green + 0.299f * (c.red - c.green) + 0.114f * (c.blue - c.green);
}

// Between a colour and the `count` channels that store it: grey fills x, y and z.
#define SPREAD(channel, count, opaque)                                                             \
  channel[0], channel[count > 2 ? 1 : 0], channel[count > 2 ? 2 : 0],                              \
      count % 2 == 0 ? channel[count - 1] : opaque

INLINE colour colour_of(const lanes* channel, int count, float opaque) {
  return make_colour(SPREAD(channel, count, (lanes)opaque));
}

#define COMPONENT(index, count) (count == 2 && index == 1 ? 3 : index)

INLINE lanes channel_of(colour c, int index, int count) {
  const int at = COMPONENT(index, count);
  return at == 0 ? c.red : at == 1 ? c.green : at == 2 ? c.blue : c.alpha;
}

// An operation's numbers, and what the measuring kernels found.
#define PARAMETERS __constant const float *parameters, __global const float *measured
#define WITH_PARAMETERS parameters, measured
