// Turns 16 vectors about their diagonal: first within groups of four lanes, then the groups.

#define IN_FOURS(pattern, a, b)                                                                    \
  ((lanes)(pattern(a.s0123, b.s0123), pattern(a.s4567, b.s4567), pattern(a.s89ab, b.s89ab),        \
           pattern(a.scdef, b.scdef)))
#define LOW_SINGLES(a, b) a.x, b.x, a.y, b.y
#define HIGH_SINGLES(a, b) a.z, b.z, a.w, b.w
#define LOW_PAIRS(a, b) a.x, a.y, b.x, b.y
#define HIGH_PAIRS(a, b) a.z, a.w, b.z, b.w
#define EVEN_FOURS(a, b) ((lanes)(a.s0123, a.s89ab, b.s0123, b.s89ab))
#define ODD_FOURS(a, b) ((lanes)(a.s4567, a.scdef, b.s4567, b.scdef))

INLINE void transpose(lanes* v) {
#pragma unroll
  for (int i = 0; i < 16; i += 4) {
    const lanes a = IN_FOURS(LOW_SINGLES, v[i], v[i + 1]);
    const lanes b = IN_FOURS(HIGH_SINGLES, v[i], v[i + 1]);
    const lanes c = IN_FOURS(LOW_SINGLES, v[i + 2], v[i + 3]);
    const lanes d = IN_FOURS(HIGH_SINGLES, v[i + 2], v[i + 3]);
    v[i] = IN_FOURS(LOW_PAIRS, a, c);
    v[i + 1] = IN_FOURS(HIGH_PAIRS, a, c);
    v[i + 2] = IN_FOURS(LOW_PAIRS, b, d);
    v[i + 3] = IN_FOURS(HIGH_PAIRS, b, d);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const lanes a = EVEN_FOURS(v[i], v[i + 4]);
    const lanes b = ODD_FOURS(v[i], v[i + 4]);
    const lanes c = EVEN_FOURS(v[i + 8], v[i + 12]);
    const lanes d = ODD_FOURS(v[i + 8], v[i + 12]);
    v[i] = EVEN_FOURS(a, c);
    v[i + 4] = EVEN_FOURS(b, d);
    v[i + 8] = ODD_FOURS(a, c);
    v[i + 12] = ODD_FOURS(b, d);
  }
}

// A block is 16 by 16 pixels. As rows, vector `y * CHANNELS + c` is channel c of span y. As
// columns, vector `x * CHANNELS + c` is channel c of the 16 pixels below x. Filtering across
// columns therefore needs no shuffle, whatever the channels or the scale.
#define COLUMN_OF(c, lane) (FLAT ? 16 * (c) + (lane) : (lane)*CHANNELS + (c))

INLINE void rows_to_columns(__global const lanes* rows, __global lanes* columns) {
#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
    lanes v[16];
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      v[i] = rows[i * CHANNELS + c];
    }
    transpose(v);
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      columns[COLUMN_OF(c, i)] = v[i];
    }
  }
}

INLINE void columns_to_rows(__global const lanes* columns, __global lanes* rows) {
#pragma nounroll
  for (int c = 0; c < CHANNELS; ++c) {
    lanes v[16];
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      v[i] = columns[COLUMN_OF(c, i)];
    }
    transpose(v);
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      rows[i * CHANNELS + c] = v[i];
    }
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
