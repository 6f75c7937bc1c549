// Twists the middle of the picture. Try it with -D TURNS=0.4f.
#ifndef TURNS
#define TURNS 0.25f
#endif

float4 pixel(PIXEL) {
  const float2 centre = convert_float2(size) / 2;
  const float2 offset = convert_float2(position) + 0.5f - centre;
  const float nearness = fmax(1 - length(offset) / fmin(centre.x, centre.y), 0.0f);
  const float angle = 2 * M_PI_F * TURNS * nearness * nearness;
  return sample(centre + offset * cos(angle) + (float2)(-offset.y, offset.x) * sin(angle));
}
