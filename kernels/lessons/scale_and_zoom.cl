// Scaling: which way to map, how to weigh the neighbours, and how many to weigh.

// A work-item per source pixel, which throws its colour to where it lands.
kernel void zoom_forward(read_only image2d_t source, write_only image2d_t result, float factor) {
  const int2 from = (int2)(get_global_id(0), get_global_id(1));
  const int2 to = convert_int2((convert_float2(from) + 0.5f) * factor);
  if (all(to < get_image_dim(result))) {
    write_imagef(result, to, read_imagef(source, from));
  }
}

// A work-item per result pixel, which fetches its colour from where it came from.
kernel void zoom_inverse(read_only image2d_t source, write_only image2d_t result, float factor) {
  const int2 to = (int2)(get_global_id(0), get_global_id(1));
  // Exercise 1: copy the source pixel that the centre of `to` comes from.
  const int2 from = convert_int2((convert_float2(to) + 0.5f) / factor);
  write_imagef(result, to, read_imagef(source, from));
  // End of the answer.
}

// The weight of a pixel at distance d. A filter is known here by its radius.
float weight(float radius, float d) {
  d = fabs(d);
  if (d >= radius) {
    return 0.0f;
  }
  if (radius == 0.5f) { // Box
    return 1.0f;
  }
  if (radius == 1.0f) { // Bilinear
    return 1.0f - d;
  }
  if (radius == 2.0f) { // Bicubic (Catmull-Rom)
    return d < 1.0f ? (1.5f * d - 2.5f) * d * d + 1.0f : ((2.5f - 0.5f * d) * d - 4.0f) * d + 2.0f;
  }
  const float angle = M_PI_F * d; // Lanczos3
  return d < 1e-4f ? 1.0f : 3.0f * sin(angle) * sin(angle / 3.0f) / (angle * angle);
}

// The weighted mean of the source pixels near the place that this pixel comes from.
// `widening` stretches the filter, so that it reaches more of them.
kernel void resample(read_only image2d_t source, write_only image2d_t result, float radius,
                     float widening) {
  const int2 to = (int2)(get_global_id(0), get_global_id(1));
  const float2 step = convert_float2(get_image_dim(source)) / convert_float2(get_image_dim(result));
  const float2 place = (convert_float2(to) + 0.5f) * step;
  const int2 first = max(convert_int2(place - radius * widening), (int2)(0));
  const int2 last = min(convert_int2(place + radius * widening), get_image_dim(source) - 1);
  float4 sum = 0.0f;
  float total = 0.0f;
  // Exercise 2: add the weighted pixels from `first` to `last` to `sum`, the weights to `total`.
  for (int y = first.y; y <= last.y; ++y) {
    const float down = weight(radius, (y + 0.5f - place.y) / widening);
    for (int x = first.x; x <= last.x; ++x) {
      const float both = down * weight(radius, (x + 0.5f - place.x) / widening);
      sum += both * read_imagef(source, (int2)(x, y));
      total += both;
    }
  }
  // End of the answer.
  write_imagef(result, to, sum / total);
}

// Evaluates a filter from -3 to 3, for the chart.
kernel void plot_weight(global float* curve, float radius) {
  const int i = get_global_id(0);
  curve[i] = weight(radius, 6.0f * i / (get_global_size(0) - 1) - 3.0f);
}

// A work-item per row of the matrix: what one result pixel takes from each of `columns` sources.
kernel void weight_matrix(global float* matrix, int columns, float radius) {
  const int row = get_global_id(0);
  const float step = (float)columns / get_global_size(0);
  global float* weights = matrix + row * columns;
  // Exercise 3: fill in the row, with the filter widened if `step` is above 1.
  float total = 0.0f;
  for (int x = 0; x < columns; ++x) {
    weights[x] = weight(radius, (x + 0.5f - (row + 0.5f) * step) / max(step, 1.0f));
    total += weights[x];
  }
  for (int x = 0; x < columns; ++x) {
    weights[x] /= total;
  }
  // End of the answer.
}
