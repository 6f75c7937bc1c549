// Makes pixels of the planes, 32 at a time, as their even and their odd ones. Halved chroma is
// interpolated between its samples' centres. The rounding is libjpeg's, so the pixels are equal.
// Needs: JPEG_KERNEL, JPEG_PLANES, dot_pairs, interleave_three, lower_pairs, packed_shorts,
//   upper_pairs.
// Provides: colour.

#define SPAN 32

// Three parts of the nearer row to one of the farther, for 16 columns from x on.
INLINE short16 between_rows(__global const uchar* near, __global const uchar* far, long x) {
  return (short)3 * CONVERT(short, 16, LOAD(uchar, 16, near + x)) +
         CONVERT(short, 16, LOAD(uchar, 16, far + x));
}

INLINE void split_row(__global const uchar* from, short16* samples) {
  const ushort16 pairs = *(__global const ushort16*)from;
  samples[0] = as_short16(pairs & (ushort)255);
  samples[1] = as_short16(pairs >> (ushort)8);
}

// The chroma under 32 pixels from x on, less 128. `last` is its last column.
INLINE void upsample(__global const uchar* near, __global const uchar* far, ulong x, int last,
                     bool is_halved_across, short2 bias, short16* chroma) {
  if (!is_halved_across) {
    short16 other[2];
    split_row(near + x, chroma);
    split_row(far + x, other);
    chroma[0] = ((short)12 * chroma[0] + (short)4 * other[0] + bias.x) >> (short)4;
    chroma[1] = ((short)12 * chroma[1] + (short)4 * other[1] + bias.y) >> (short)4;
    return;
  }
  x /= 2;
  const short16 centre = between_rows(near, far, x);
  const short16 left = UNLIKELY(x == 0) ? centre.s00123456789abcde : between_rows(near, far, x - 1);
  short16 right = between_rows(near, far, x + 1);
  if (UNLIKELY(x + 16 > last)) {
    const short16 lane = (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    right = lane == (short)(last - x) ? centre : right;
  }
  chroma[0] = ((short)3 * centre + left + bias.x) >> (short)4;
  chroma[1] = ((short)3 * centre + right + bias.y) >> (short)4;
}

// `value` times `factor` over 65536, to the nearest.
INLINE short16 times_fraction(short16 value, short factor) {
  const int16 product = CONVERT(int, 16, value + value) * factor;
  return (CONVERT(short, 16, product >> 16) + (short)1) >> (short)1;
}

INLINE ushort16 as_level(short16 value) {
  const short16 raised = GREATER(value, (short16)0);
  return as_ushort16(LESSER(raised, (short16)255));
}

// JFIF's 1.402, 0.34414, 0.71414 and 1.772, each as a whole number and a fraction of 65536.
INLINE void to_rgb(short16 y, short16 cb, short16 cr, ushort16* rgb) {
  const int8 lower = lower_pairs(cb, cr), upper = upper_pairs(cb, cr);
  const int8 green = packed_shorts((dot_pairs(lower, -22554, 18734) + 32768) >> 16,
                                   (dot_pairs(upper, -22554, 18734) + 32768) >> 16);
  rgb[0] = as_level(y + cr + times_fraction(cr, 26345));
  rgb[1] = as_level(y - cr + as_short16(green));
  rgb[2] = as_level(y + cb + cb + times_fraction(cb, -14942));
}

// As many of the 32 bytes as lie before `end`.
INLINE void store_bytes(int8 words, __global uchar* to, __global const uchar* end) {
  if (UNLIKELY(to + 32 > end || (!HAS_VECTORS && (uint)(size_t)to % 16 != 0))) {
#pragma nounroll
    for (int i = 0; i < 32 && to + i < end; ++i) {
      to[i] = words.s0 >> i % 4 * 8;
      words = i % 4 == 3 ? words.s12345670 : words;
    }
  } else if (HAS_VECTORS) {
    STORE(uchar, 16, as_uchar16(words.lo), to);
    STORE(uchar, 16, as_uchar16(words.hi), to + 16);
  } else {
    ((__global int4*)to)[0] = words.lo;
    ((__global int4*)to)[1] = words.hi;
  }
}

INLINE void store_rgb(const ushort16* even, const ushort16* odd, __global uchar* to,
                      __global const uchar* end) {
  const ushort16 a = even[0] | even[1] << (ushort)8;
  const ushort16 b = even[2] | odd[0] << (ushort)8;
  const ushort16 c = odd[1] | odd[2] << (ushort)8;
  int8 thirds[3];
  interleave_three(as_int8(a), as_int8(b), as_int8(c), thirds);
  store_bytes((int8)(thirds[0].lo, thirds[1].lo), to, end);
  store_bytes((int8)(thirds[2].lo, thirds[0].hi), to + 32, end);
  store_bytes((int8)(thirds[1].hi, thirds[2].hi), to + 64, end);
}

// The farther row of chroma lies `far` bytes from the nearer.
INLINE void colour_row(__global const uchar* luma, __global const uchar* blue,
                       __global const uchar* red, long far, __global uchar* to, uint first,
                       uint stride, uint width, int last, bool is_halved_across, short2 bias) {
#pragma nounroll
  for (ulong x = first; x < width; x += stride) {
    short16 grey[2], cb[2], cr[2];
    split_row(luma + x, grey);
    upsample(blue, blue + far, x, last, is_halved_across, bias, cb);
    upsample(red, red + far, x, last, is_halved_across, bias, cr);
    ushort16 even[3], odd[3];
    to_rgb(grey[0], cb[0], cr[0], even);
    to_rgb(grey[1], cb[1], cr[1], odd);
    store_rgb(even, odd, to + 3 * x, to + 3 * width);
  }
}

// The target starts at the image's row `top`. `chroma_step` is the pixels that share a chroma
// sample, or 0 for grey, and `last` the last column and row of chroma.
JPEG_KERNEL colour(JPEG_PLANES, __global uchar* target, long target_pitch, int2 target_size,
                   int top, int2 chroma_step, int2 last) {
  if (get_global_id(1) >= target_size.y) {
    return;
  }
  const int y = top + get_global_id(1);
  const int first = SPAN * get_global_id(0), stride = SPAN * get_global_size(0);
  __global const uchar* own = luma + y % luma_size.y * luma_pitch;
  __global uchar* to = target + get_global_id(1) * target_pitch;
  if (chroma_step.x == 0) {
    for (int x = first; x < target_size.x; x += stride) {
      store_bytes(*(__global const int8*)(own + x), to + x, to + target_size.x);
    }
    return;
  }

  const int row = chroma_step.y == 2 ? y / 2 : y;
  const int other = chroma_step.y == 2 ? LESSER(GREATER(row + y % 2 * 2 - 1, 0), last.y) : row;
  const long near = row % blue_size.y * blue_pitch, far = other % blue_size.y * blue_pitch;
  // Ties go up and down in turn, so that colours do not drift.
  const short2 bias = (chroma_step.x == 1   ? (short2)(4 + 4 * (y % 2))
                       : chroma_step.y == 2 ? (short2)(8, 7)
                                            : (short2)(4, 8)) -
                      (short)(128 * 16);
  // Constants here give each subsampling a loop without branches.
#define COLOUR_ROW(is_halved_across, far)                                                          \
  colour_row(own, blue + near, red + near, far, to, first, stride, target_size.x, last.x,          \
             is_halved_across, bias)
  if (chroma_step.y == 2) {
    COLOUR_ROW(chroma_step.x == 2, far - near);
  } else if (chroma_step.x == 2) {
    COLOUR_ROW(true, 0);
  } else {
    COLOUR_ROW(false, 0);
  }
}
