// Interpolates in the kernel, from TAPS_X by TAPS_Y pixels about a position. The schedule supplies
// `tap`, which gives the background outside the image.
// Needs: FILTER_BICUBIC, FILTER_BILINEAR, FILTER_LANCZOS3, FILTER_MITCHELL, FROM_TAP_SOURCE,
//   KEEPS_WEIGHTS, TAPS_BEFORE, TAPS_X, TAPS_Y, TAP_ROW_UNROLL, TAP_SOURCE, TAP_UNROLL, position,
//   tap.
// Provides: interpolate.

INLINE lanes cubic(lanes distance, float b, float c) {
  const lanes d = magnitude(distance);
  const lanes near = ((12 - 9 * b - 6 * c) * d + (12 * b + 6 * c - 18)) * d * d + (6 - 2 * b);
  const lanes far = (d - 2.0f) * (d - 2.0f) * ((2 * b + 6 * c) - (b + 6 * c) * d);
  return d < 1.0f ? near : d < 2.0f ? far : (lanes)0.0f;
}

// Up to a constant factor.
INLINE lanes filter_weight(lanes distance) {
#if defined(FILTER_LANCZOS3)
  // sin(3t) = sin(t) (3 - 4 sin(t)^2), and sin(t) / t is a short series up to t = pi.
  const lanes s = distance * distance * (M_PI_F * M_PI_F / 9);
  lanes ratio = 1.0f;
#pragma unroll
  for (int n = 8; n > 0; --n) {
    ratio = 1.0f - ratio * s * (1.0f / (2 * n * (2 * n + 1)));
  }
  const lanes square = ratio * ratio;
  return magnitude(distance) < 3.0f ? square * (3.0f - 4.0f * s * square) : (lanes)0.0f;
#elif defined(FILTER_BICUBIC)
  return cubic(distance, 0.0f, 0.5f);
#elif defined(FILTER_MITCHELL)
  return cubic(distance, 1.0f / 3, 1.0f / 3);
#elif defined(FILTER_BILINEAR)
  return GREATER(1.0f - magnitude(distance), (lanes)0.0f);
#else
  return distance > -0.5f && distance <= 0.5f ? (lanes)1.0f : (lanes)0.0f;
#endif
}

// Whether the weights of so many taps add up to 1 as they are.
#if defined(FILTER_BILINEAR)
#define ADD_UP(taps) ((taps) <= 2)
#else
#define ADD_UP(taps) ((taps) == 1)
#endif

INLINE lanes weight_of(int tap, int taps, position at) {
  if (ADD_UP(taps)) {
    return taps == 1 ? (lanes)1.0f : tap == 0 ? 1.0f - at.fraction : at.fraction;
  }
  return filter_weight(((float)(tap - TAPS_BEFORE(taps)) - at.fraction) * at.inverse_width);
}

INLINE colour interpolate(TAP_SOURCE, position x, position y) {
  lanes across[KEEPS_WEIGHTS ? TAPS_X : 1];
  lanes total_across = 0.0f, total_down = 0.0f;
#pragma unroll TAP_UNROLL
  for (int i = 0; i < TAPS_X; ++i) {
    total_across += across[KEEPS_WEIGHTS ? i : 0] = weight_of(i, TAPS_X, x);
  }
  colour sum = uniform_colour(0.0f);
#pragma unroll TAP_ROW_UNROLL
  for (int j = 0; j < TAPS_Y; ++j) {
    colour row = uniform_colour(0.0f);
#pragma unroll TAP_UNROLL
    for (int i = 0; i < TAPS_X; ++i) {
      const colour value =
          tap(FROM_TAP_SOURCE, x.whole, y.whole, i - TAPS_BEFORE(TAPS_X), j - TAPS_BEFORE(TAPS_Y));
      row = plus_scaled(row, value, KEEPS_WEIGHTS ? across[i] : weight_of(i, TAPS_X, x));
    }
    const lanes down = weight_of(j, TAPS_Y, y);
    sum = plus_scaled(sum, row, down);
    total_down += down;
  }
  return ADD_UP(TAPS_X) && ADD_UP(TAPS_Y) ? sum : scaled(sum, 1.0f / (total_across * total_down));
}
