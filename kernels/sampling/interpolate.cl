// Interpolates in the kernel, from TAPS_X by TAPS_Y pixels about a position. The schedule supplies
// `tap`, which gives the background outside the image.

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

INLINE void tap_weights(lanes* weight, int taps, lanes fraction, float inverse_width) {
  if (taps == 1) {
    weight[0] = 1.0f;
    return;
  }
#if defined(FILTER_BILINEAR)
  if (taps == 2) {
    weight[0] = 1.0f - fraction;
    weight[1] = fraction;
    return;
  }
#endif
  lanes total = 0.0f;
  for (int k = 0; k < taps; ++k) {
    weight[k] = filter_weight(((float)(k - TAPS_BEFORE(taps)) - fraction) * inverse_width);
    total += weight[k];
  }
  const lanes share = 1.0f / total;
  for (int k = 0; k < taps; ++k) {
    weight[k] *= share;
  }
}

INLINE colour interpolate(TAP_SOURCE, position x, position y, float2 inverse_width) {
  lanes across[TAPS_X], down[TAPS_Y];
  tap_weights(across, TAPS_X, x.fraction, inverse_width.x);
  tap_weights(down, TAPS_Y, y.fraction, inverse_width.y);
  colour sum = uniform_colour(0.0f);
#pragma unroll TAP_ROW_UNROLL
  for (int j = 0; j < TAPS_Y; ++j) {
    colour row = uniform_colour(0.0f);
#pragma unroll TAP_UNROLL
    for (int i = 0; i < TAPS_X; ++i) {
      const colour value =
          tap(FROM_TAP_SOURCE, x.whole, y.whole, i - TAPS_BEFORE(TAPS_X), j - TAPS_BEFORE(TAPS_Y));
      row = plus_scaled(row, value, across[i]);
    }
    sum = plus_scaled(sum, row, down[j]);
  }
  return sum;
}
