// Moves a window over the sums of measure/detail.cl, and leaves the x and y at which it holds the
// most. Detail counts more the nearer it is to the window's middle, which centres a subject. Of
// equal windows the most central wins.
// Provides: run.

__kernel void run(__global uint* measured, int is_down, int side, int slack) {
  __global const uint* detail = measured + 2;
  const int kept = side - slack, half_of_kept = (kept + 1) / 2;
  // A step takes 1 from each weight in the first half, and adds 1 to each in the second.
  long gain = 0;
  for (int i = 0; i < half_of_kept; ++i) {
    gain += (long)detail[kept - i] - detail[i];
  }
  long score = 0, most = 0;
  int best = 0;
  for (int first = 1; first <= slack; ++first) {
    score += gain;
    if (score > most || (score == most && abs(first - slack / 2) < abs(best - slack / 2))) {
      most = score;
      best = first;
    }
    if (first < slack) {
      gain += (long)detail[first - 1] - detail[first - 1 + half_of_kept] -
              detail[first + kept - half_of_kept] + detail[first + kept];
    }
  }
  measured[is_down] = best;
}
