// Provides: edge_period, edge_index.

// After how many pixels those beyond an edge recur.
INLINE int edge_period(int size) {
#if defined(EDGE_MIRROR)
  return 2 * size;
#elif defined(EDGE_REPEAT)
  return size;
#else
  return 1;
#endif
}

// The index that stands in for one outside 0 to size - 1; negative if the pixel is zero.

INLINE int edge_index(int index, int size) {
  if ((uint)index < (uint)size) {
    return index;
  }
#if defined(EDGE_CLAMP)
  return index < 0 ? 0 : size - 1;
#elif defined(EDGE_MIRROR)
  const int phase = (index < 0 ? ~index : index) % (2 * size);
  return phase < size ? phase : 2 * size - 1 - phase;
#elif defined(EDGE_REPEAT)
  return index < 0 ? size - 1 - ~index % size : index % size;
#else
  return -1;
#endif
}
