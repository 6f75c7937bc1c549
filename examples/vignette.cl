// For `texel convert IN -o OUT --kernel examples/vignette.cl`: darkens towards the corners.

float4 pixel(PIXEL) {
  const float2 from_centre = (convert_float2(position) + 0.5f) / convert_float2(size) - 0.5f;
  const float light = 1.0f - smoothstep(0.2f, 0.65f, length(from_centre));
  const float4 here = at(0, 0);
  return (float4)(here.xyz * light, here.w);
}
