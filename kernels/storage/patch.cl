// Provides: patch, copy_bytes.

// Where some rows of pixels start, and the bytes from row to row and from plane to plane.
typedef struct {
  __global const uchar* start;
  long pitch;
  long plane;
} patch;

INLINE void copy_bytes(__global const uchar* from, __global uchar* to, int count) {
  if (count >= RUN_OF_uchar) {
    for (int i = 0; i < count - RUN_OF_uchar; i += RUN_OF_uchar) {
      STORE(uchar, RUN_OF_uchar, LOAD(uchar, RUN_OF_uchar, from + i), to + i);
    }
    const int last = count - RUN_OF_uchar;
    STORE(uchar, RUN_OF_uchar, LOAD(uchar, RUN_OF_uchar, from + last), to + last);
  } else if (count >= 16) {
#pragma unroll
    for (int i = 0; i < RUN_OF_uchar; i += 16) {
      const int part = LESSER(i, count - 16);
      STORE(uchar, 16, LOAD(uchar, 16, from + part), to + part);
    }
  } else {
#pragma nounroll
    for (int i = 0; i < count; ++i) {
      ((volatile __global uchar*)to)[i] = from[i]; // Vectorising this would only slow the build.
    }
  }
}
