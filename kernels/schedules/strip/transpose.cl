// Turns 16 vectors about their diagonal: first within groups of four lanes, then the groups.
// Needs: transpose_fours.
// Provides: transpose, rows_to_columns, columns_to_rows, get_colour, put_colour.

#define EVEN_FOURS 0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27
#define ODD_FOURS 4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31

INLINE void transpose(lanes* v) {
#pragma unroll
  for (int i = 0; i < 16; i += 4) {
    transpose_fours(v + i);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const lanes a = SHUFFLE(v[i], v[i + 4], EVEN_FOURS);
    const lanes b = SHUFFLE(v[i], v[i + 4], ODD_FOURS);
    const lanes c = SHUFFLE(v[i + 8], v[i + 12], EVEN_FOURS);
    const lanes d = SHUFFLE(v[i + 8], v[i + 12], ODD_FOURS);
    v[i] = SHUFFLE(a, c, EVEN_FOURS);
    v[i + 4] = SHUFFLE(b, d, EVEN_FOURS);
    v[i + 8] = SHUFFLE(a, c, ODD_FOURS);
    v[i + 12] = SHUFFLE(b, d, ODD_FOURS);
  }
}

// A block is 16 by 16 pixels. As rows, vector `y * CHANNELS + c` is channel c of span y. As
// columns, vector `x * CHANNELS + c` is channel c of the 16 pixels below x. Filtering across
// columns therefore needs no shuffle, whatever the channels or the scale.
#define COLUMN_OF(c, lane) (FLAT ? 16 * (c) + (lane) : (lane) * CHANNELS + (c))

// Turns the vectors `from[first(i)]` into `to[second(i)]`. Where 16 do not fit the registers, loads
// bring the groups of four to their places.
#if FEW_REGISTERS
#define TRANSPOSE(from, first, to, second)                                                         \
  _Pragma("unroll") for (int group = 0; group < 4; ++group) {                                      \
    lanes v[4];                                                                                    \
    _Pragma("unroll") for (int i = 0; i < 4; ++i) {                                                \
      v[i] = joined(FOUR_OF(from + first(i)), FOUR_OF(from + first(i + 4)),                        \
                    FOUR_OF(from + first(i + 8)), FOUR_OF(from + first(i + 12)));                  \
    }                                                                                              \
    transpose_fours(v);                                                                            \
    _Pragma("unroll") for (int i = 0; i < 4; ++i) { to[second(4 * group + i)] = v[i]; }            \
  }
#define FOUR_OF(vector) ((__global const float4*)(vector))[group]
#else
#define TRANSPOSE(from, first, to, second)                                                         \
  lanes v[16];                                                                                     \
  _Pragma("unroll") for (int i = 0; i < 16; ++i) { v[i] = from[first(i)]; }                        \
  transpose(v);                                                                                    \
  _Pragma("unroll") for (int i = 0; i < 16; ++i) { to[second(i)] = v[i]; }
#endif

#define IN_COLUMNS(i) COLUMN_OF(c, i)
#define IN_ROWS(i) ((i) * pitch + c)

INLINE void rows_to_columns(__global const lanes* rows, __global lanes* columns) {
  const int pitch = CHANNELS;
#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
    TRANSPOSE(rows, IN_ROWS, columns, IN_COLUMNS)
  }
}

INLINE void columns_to_rows(__global const lanes* columns, __global lanes* rows, long pitch) {
#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
    TRANSPOSE(columns, IN_COLUMNS, rows, IN_ROWS)
  }
}

INLINE colour get_colour(__global const lanes* from) {
  lanes channel[CHANNELS];
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    channel[c] = from[c];
  }
  return colour_of(channel, CHANNELS, WHITE);
}

INLINE void put_colour(colour value, __global lanes* to) {
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    to[c] = channel_of(value, c, CHANNELS);
  }
}
