// The inverse DCT of one block, in the whole-number arithmetic of Loeffler, Ligtenberg and Moschytz
// with 13-bit constants. libjpeg rounds at the same two points, so the samples are equal.
//
// An int8 here mostly holds eight pairs of 16-bit numbers. A block is stored as four of them, which
// pair its rows 0 and 4, 2 and 6, 1 and 3, and 5 and 7. Its columns lie in that order too.
// Needs: dot_pairs, packed_bytes, packed_shorts, turned_bytes.
// Provides: inverse_dct.

// Eight transforms side by side. `bias` rounds the result, and may add to it.
INLINE void transform_eight(const int8* pairs, int8* out, int bias, int shift) {
  const int8 sum = dot_pairs(pairs[0], 8192, 8192) + bias;
  const int8 difference = dot_pairs(pairs[0], 8192, -8192) + bias;
  const int8 outer = dot_pairs(pairs[1], 10703, 4433);
  const int8 inner = dot_pairs(pairs[1], 4433, -10704);
  const int8 even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
  const int8 odd[4] = {dot_pairs(pairs[2], 11363, 9633) + dot_pairs(pairs[3], 6437, 2260),
                       dot_pairs(pairs[2], 9633, -2259) + dot_pairs(pairs[3], -11362, -6436),
                       dot_pairs(pairs[2], 6437, -11362) + dot_pairs(pairs[3], 2261, 9633),
                       dot_pairs(pairs[2], 2260, -6436) + dot_pairs(pairs[3], 9633, -11363)};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    out[i] = (even[i] + odd[i]) >> shift;
    out[7 - i] = (even[i] - odd[i]) >> shift;
  }
}

// From a vector for each row, to a vector for each pair of columns.
INLINE void turn_block(const int8* rows, int8* pairs) {
  int8 left[2], right[2];
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int8 a = packed_shorts(rows[4 * i], rows[4 * i + 1]);
    const int8 b = packed_shorts(rows[4 * i + 2], rows[4 * i + 3]);
    left[i] = (int8)(a.s02, b.s02, a.s46, b.s46);
    right[i] = (int8)(a.s13, b.s13, a.s57, b.s57);
  }
  pairs[0] = (int8)(left[0].lo, left[1].lo);
  pairs[1] = (int8)(right[0].lo, right[1].lo);
  pairs[2] = (int8)(left[0].hi, left[1].hi);
  pairs[3] = (int8)(right[0].hi, right[1].hi);
}

// Four columns as a word for each row.
INLINE int8 row_words(const int8* columns) {
  const int8 bytes =
      packed_bytes(packed_shorts(columns[0], columns[1]), packed_shorts(columns[2], columns[3]));
  return turned_bytes(bytes);
}

INLINE void inverse_dct(const short16* dequantised, __global uchar* to, long pitch) {
  int8 pairs[4], lines[8];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    pairs[i] = as_int8(dequantised[i]);
  }
  transform_eight(pairs, lines, 1 << 10, 11);
  turn_block(lines, pairs);
  transform_eight(pairs, lines, (1 << 17) + (128 << 18), 18);
  const int8 left = row_words(lines), right = row_words(lines + 4);
  const long4 a =
      as_long4((int8)(left.s0, right.s0, left.s1, right.s1, left.s4, right.s4, left.s5, right.s5));
  const long4 b =
      as_long4((int8)(left.s2, right.s2, left.s3, right.s3, left.s6, right.s6, left.s7, right.s7));
  const long rows[8] = {a.x, a.y, b.x, b.y, a.z, a.w, b.z, b.w};
#pragma unroll
  for (int y = 0; y < 8; ++y) {
    *(__global long*)(to + y * pitch) = rows[y];
  }
}
