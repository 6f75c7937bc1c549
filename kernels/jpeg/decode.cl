// Decodes stretches whose entries are known, into planes. A worker follows STREAMS of them at once
// for a round of steps, and then transforms the blocks that are whole while they are in the cache.
// Needs: BLOCK_BYTES, FIRST_ROOM, FOR_EACH_STREAM, JPEG_KERNEL, OWN_ROOM, ROUND_STEPS, SCAN,
//   STREAMS, WORKERS_DRAW, draw_index, entry_at, inverse_dct, move_on, packed_shorts, read_code,
//   settled, window_at.
// Provides: JPEG_PLANES, decode.

// A plane is a ring: a row lies at its number modulo the plane's height.
#define JPEG_PLANES                                                                                \
  __global uchar *luma, long luma_pitch, int2 luma_size, __global uchar *blue, long blue_pitch,    \
      int2 blue_size, __global uchar *red, long red_pitch, int2 red_size

#define STREAM_BYTES ((ROUND_STEPS + 1) * BLOCK_BYTES) // A step ends one block at most.

// Where a stream's next whole block belongs.
typedef struct {
  bool is_busy;
  uint exit;
  int mcu, end_mcu, block, column, row;
  uint dc[3];
} progress;

// Stores up to two values in a stream's blocks. They are ints, since a CPU is slower to store less.
INLINE ulong decode_step(__global const scan_tables* tables, reader* at, __global uchar* blocks,
                         ulong window) {
  const ulong entry = entry_at(tables->decoding_table[(uint)at->state], window);
  const ulong state = settled(tables, at->state);
  __global uchar* block = blocks + (state >> 32);
  const reading found = read_code(tables, entry, window);
  window = move_on(at, state, found, window);
  // Every load comes first, or it would wait for the stores.
  __global const char* earlier = (__global const char*)(tables->earlier + entry);
  const uint earlier_place = tables->place[(uint)state + (uchar)earlier[0]];
  const uint place = tables->place[(uint)at->state];
  const int earlier_value = earlier[1];
  *(__global int*)(block + earlier_place) = earlier_value;
  *(__global int*)(block + place) = found.value;
  return window;
}

INLINE void clear_block(__global uchar* block) {
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    ((__global int8*)block)[i] = 0;
  }
}

INLINE void clear_blocks(__global uchar* first, __global const uchar* end) {
#pragma nounroll
  for (; first < end; first += BLOCK_BYTES) {
    clear_block(first);
  }
}

// Takes the blocks that a stream has ended to their planes, as far as they are wanted, and clears
// them. Returns the first that it leaves.
INLINE __global uchar* transform_blocks(__global uchar* block, __global const uchar* end,
                                        progress* made, __global const scan_tables* tables,
                                        JPEG_PLANES, int first_wanted, int4 mcu_sides, int4 mcus) {
  int mcu = made->mcu, in_mcu = made->block, column = made->column, row = made->row;
  for (; block < end && mcu < made->end_mcu; block += BLOCK_BYTES) {
    __global const int* place = (__global const int*)(tables->blocks + in_mcu);
    const int component = place[0];
    __global const int8* coefficients = (__global const int8*)block;
    const ushort predicted = made->dc[component];
    made->dc[component] += *(__global int*)block;
    if (mcu >= first_wanted) {
      __global const short16* quantisers = (__global const short16*)tables->quantisers[component];
      short16 dequantised[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int8 offset = (int8)(i == 0 ? predicted : 0, 0, 0, 0, 0, 0, 0, 0);
        dequantised[i] = (as_short16(packed_shorts(coefficients[2 * i], coefficients[2 * i + 1])) +
                          as_short16(offset)) *
                         quantisers[i];
      }
      const bool is_luma = component == 0;
      const long pitch = is_luma ? luma_pitch : blue_pitch;
      const int x = column * (is_luma ? mcu_sides.x : mcu_sides.z) + place[1];
      const int y = row * (is_luma ? mcu_sides.y : mcu_sides.w) + place[2];
      __global uchar* to = (is_luma ? luma : component == 1 ? blue : red) + y * pitch + x;
      // Eight blocks share eight lines of the cache, so each asks for one.
      PREFETCH(to + (uint)x / 8 % 8 * pitch + 128);
      inverse_dct(dequantised, to, pitch);
    }
    clear_block(block);
    if (++in_mcu == mcus.z) {
      in_mcu = 0, ++mcu;
      if (++column == mcus.x) {
        column = 0, row = row + 1 == mcus.y ? 0 : row + 1;
      }
    }
  }
  made->mcu = mcu, made->block = in_mcu, made->column = column, made->row = row;
  return block;
}

// The stretches start at `first_stretch`. Of their MCUs, those from `wanted.x` to before `wanted.y`
// are made. `mcu_sides` holds the samples across and down an MCU, for luma and then for chroma, and
// `mcus` the MCUs across the image, the MCUs down a plane, and the blocks in an MCU.
JPEG_KERNEL decode(SCAN, __global const stretch* stretches, long stretches_pitch,
                   int2 stretches_size, JPEG_PLANES, int first_stretch, int2 wanted, int4 mcu_sides,
                   int4 mcus, WORKERS_DRAW) {
  __global uchar* blocks = OWN_ROOM + FIRST_ROOM;
  clear_blocks(blocks, blocks + STREAMS * STREAM_BYTES);
  reader streams[STREAMS];
  progress made[STREAMS];
  bool may_draw = true;
  FOR_EACH_STREAM(s) { made[s].is_busy = false; }

  for (;;) {
    uint steps = UINT_MAX;
#pragma nounroll
    for (int s = 0; s < STREAMS; ++s) {
      if (!made[s].is_busy) {
        const int drawn = may_draw ? draw_index(scratch, total) : total;
        may_draw = drawn < total;
        streams[s] = (reader){0, 0};
        if (!may_draw) {
          continue; // It idles along the first bits.
        }
        const stretch own = stretches[first_stretch + drawn];
        const int4 dc = own.before - (own.head < 0 ? 0 : stretches[own.head].before);
        const int mcu = own.before.w / mcus.z;
        made[s] = (progress){.is_busy = true,
                             .exit = own.exit,
                             .mcu = mcu,
                             .end_mcu = LESSER(mcu + own.own.w / mcus.z, wanted.y),
                             .column = mcu % mcus.x,
                             .row = mcu / mcus.x % mcus.y,
                             .dc = {dc.x, dc.y, dc.z}};
        streams[s].position = own.entry;
      }
      // So that a short stretch is not overrun by much.
      const int likely_steps = (int)(made[s].exit - streams[s].position) / 6;
      steps = LESSER(steps, (uint)LESSER(GREATER(likely_steps, 8), ROUND_STEPS));
    }
    if (steps == UINT_MAX) {
      return;
    }

    reader held[STREAMS];
    FOR_EACH_STREAM(s) { held[s] = streams[s]; }
#pragma nounroll
    for (uint pairs = steps / 2; pairs > 0; --pairs) {
      FOR_EACH_STREAM(s) {
        __global uchar* own = blocks + s * STREAM_BYTES;
        const ulong rest = decode_step(tables, held + s, own, window_at(data, held[s].position));
        decode_step(tables, held + s, own, rest);
      }
    }
    FOR_EACH_STREAM(s) { streams[s] = held[s]; }

#pragma nounroll
    for (int s = 0; s < STREAMS; ++s) {
      if (!made[s].is_busy) {
        continue;
      }
      const ulong state = settled(tables, streams[s].state);
      streams[s].state = (uint)state;
      __global uchar* first = blocks + s * STREAM_BYTES;
      __global uchar* open = first + (state >> 32);
      __global uchar* left = transform_blocks(first, open, made + s, tables, luma, luma_pitch,
                                              luma_size, blue, blue_pitch, blue_size, red,
                                              red_pitch, red_size, wanted.x, mcu_sides, mcus);
      if (made[s].mcu >= made[s].end_mcu) {
        clear_blocks(left, open + BLOCK_BYTES);
        made[s].is_busy = false;
      } else if (open != first) {
#pragma unroll
        for (int i = 0; i < 8; ++i) {
          ((__global int8*)first)[i] = ((__global int8*)open)[i];
        }
        clear_block(open);
      }
    }
  }
}
