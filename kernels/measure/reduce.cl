// One work-group joins the partial minima, maxima and sums as a tree. The fourth result holds 1,
// to say that the others cover earlier parts of the image, and then what ops/normalize.cl needs.
// Provides: run.

void join(__local float4* own, float4 lowest, float4 highest, float4 sum) {
  own[0] = fmin(own[0], lowest);
  own[1] = fmax(own[1], highest);
  own[2] += sum;
}

__kernel void run(__global float4* measured, int count, __local float4* partial) {
  const int item = get_local_id(0);
  __local float4* own = partial + 3 * item;
  own[0] = INFINITY;
  own[1] = -INFINITY;
  own[2] = 0.0f;
  for (int i = item; i < count; i += get_local_size(0)) {
    join(own, measured[4 + 3 * i], measured[5 + 3 * i], measured[6 + 3 * i]);
  }
  for (int distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < distance) {
      join(own, own[3 * distance], own[3 * distance + 1], own[3 * distance + 2]);
    }
  }
  if (item == 0) {
    if (measured[3].x != 0.0f) {
      join(own, measured[0], measured[1], measured[2]);
    }
    measured[0] = own[0];
    measured[1] = own[1];
    measured[2] = own[2];
    const float lowest = fmin(fmin(own[0].x, own[0].y), own[0].z);
    const float range = fmax(fmax(own[1].x, own[1].y), own[1].z) - lowest;
    measured[3] = range > 0.0f ? (float4)(1.0f, lowest, 1.0f / range, 0.0f)
                               : (float4)(1.0f, 0.0f, 0.0f, 0.0f);
  }
}
