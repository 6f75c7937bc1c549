// One step of a Huffman decoder, by tables that plan/jpeg_tables.cpp makes.
//
// A decoder's state is its block within the MCU, and its place in that block. A code adds its
// `advance` to the state, and tables indexed by that sum say all the rest. A step thus has no
// branch but a rare one, and the steps of several streams overlap in a CPU's pipeline.
// Needs: FIRST_BITS, FIRST_ENTRIES, ON_CPU, SECOND_BITS, STATES, STREAMS.
// Provides: code, scan_tables, stretch, reader, SCAN, WORKERS_DRAW, MOST_STEP_BITS,
//   FOR_EACH_STREAM, JPEG_KERNEL, window_at, entry_at, reading, read_code, settled, move_on.

// One code, or several in a row. `length` counts the values' bits too. Where it is 0, `addend`
// numbers a second table.
typedef struct {
  uchar length, advance;
  ushort addend;
} code;

// The codes follow this.
typedef struct {
  long settling[STATES];  // Leads from a sum to the state that it means.
  long dc_weight[STATES]; // Picks a field of a sum of DC differences, or is 0.
  uint counting_table[STATES], decoding_table[STATES]; // Where the next code is looked up.
  uint place[STATES];                                  // Of the last value, in its block.
  char2 earlier[FIRST_ENTRIES]; // The advance and the value of the first of two codes.
  short quantisers[3][64];
  int4 blocks[10]; // Of an MCU: the component, and the block's corner within that.
} scan_tables;

// A part of the scan. Its MCUs are those that start in it, from the bit `entry` to `exit`.
typedef struct {
  int4 before, own; // Sums of each component's DC differences, and then the count of blocks.
  uint start, end, entry, exit;
  uint run_up; // Where to start guessing.
  int head;    // The first stretch of its restart interval, or -1 if that lies in earlier data.
  int is_damaged, unused;
} stretch;

// Two numbers, since a CPU has few registers for each stream.
typedef struct {
  uint position;
  ulong state; // In its upper half, BLOCK_BYTES for each block that has ended.
} reader;

#define SCAN                                                                                       \
  __global const uchar *data, long data_pitch, int2 data_size, __global const scan_tables *tables, \
      long tables_pitch, int2 tables_size
// Workers draw from `total` stretches.
#define WORKERS_DRAW int total, __global uchar *scratch, long room_bytes

#define MOST_STEP_BITS 27
#define FOR_EACH_STREAM(s) _Pragma("unroll") for (int s = 0; s < STREAMS; ++s)

// The hint stops Intel's CPU runtime from vectorising the kernel again.
#ifdef ON_CPU
#define JPEG_KERNEL                                                                                \
  __kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(int8))) void
#else
#define JPEG_KERNEL __kernel void
#endif

// At least 57 bits from a position on, which is enough for two steps.
INLINE ulong window_at(__global const uchar* data, uint position) {
  __global const uchar* first = data + position / 8;
  ulong bits = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    bits |= (ulong)first[i] << (56 - 8 * i);
  }
  return bits << position % 8;
}

INLINE ulong entry_at(uint table, ulong window) {
  return table + (uint)(window >> (64 - FIRST_BITS));
}

// With the fields as wide as a register, each is one load.
typedef struct {
  ulong length, advance;
  short value;
} reading;

// A table is indexed by a value's sign too, so its addend takes away the code and extends the sign.
INLINE reading read_code(__global const scan_tables* tables, ulong entry, ulong window) {
  __global const code* codes = (__global const code*)(tables + 1);
  ulong length = codes[entry].length;
  COMPUTE_NOW(length);
  if (UNLIKELY(length == 0)) {
    entry =
        ((ulong)codes[entry].addend << SECOND_BITS) + (window << FIRST_BITS >> (64 - SECOND_BITS));
    length = codes[entry].length;
  }
  return (reading){length, codes[entry].advance, (window >> (64 - length)) + codes[entry].addend};
}

INLINE ulong settled(__global const scan_tables* tables, ulong state) {
  return state + tables->settling[(uint)state];
}

// Returns what is left of the window.
INLINE ulong move_on(reader* at, ulong state, reading found, ulong window) {
  at->state = state + found.advance;
  at->position += found.length;
  COMPUTE_NOW(at->state);
  COMPUTE_NOW(at->position);
  return window << found.length;
}
