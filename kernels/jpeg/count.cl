// Finds where the MCUs of each stretch lie, without waiting for the stretch before it. A decoder
// that starts at any bit soon falls into step with the true one, so each takes a run-up. `link`
// then checks those guesses, mends the wrong ones, and adds up the blocks and DC differences.
// Needs: BLOCK_BYTES, DC_BITS, FOR_EACH_STREAM, JPEG_KERNEL, MOST_STEP_BITS, SCAN, STATES, STREAMS,
//   WORKERS_DRAW, draw_index, entry_at, move_on, read_code, settled, window_at.
// Provides: count, link.

typedef struct {
  reader at;
  long dc; // A field of DC_BITS for each component.
} counter;

INLINE ulong count_step(__global const scan_tables* tables, counter* own, ulong window) {
  const uint sum = own->at.state;
  const reading found = read_code(tables, entry_at(tables->counting_table[sum], window), window);
  own->dc += found.value * tables->dc_weight[sum];
  COMPUTE_NOW(own->dc);
  return move_on(&own->at, settled(tables, own->at.state), found, window);
}

// On to the first MCU that starts at `goal` or later. After an error, the states are those of the
// tables' second half.
INLINE counter counted_to(__global const uchar* data, __global const scan_tables* tables,
                          counter own, uint goal) {
  while (own.at.position < goal || (uint)settled(tables, own.at.state) % (STATES / 2) != 0) {
    count_step(tables, &own, window_at(data, own.at.position));
  }
  own.at.state = settled(tables, own.at.state);
  return own;
}

INLINE counter counter_at(uint position) { return (counter){{position, 0}, 0}; }

INLINE void keep_count(counter own, __global stretch* counted) {
  int dc[3];
#pragma unroll
  for (int c = 0; c < 3; ++c) {
    dc[c] = (long)((ulong)own.dc << (64 - DC_BITS)) >> (64 - DC_BITS);
    own.dc = (own.dc - dc[c]) >> DC_BITS;
  }
  // As in libjpeg, only the lower 16 bits of a DC value count.
  counted->own =
      (int4)((short)dc[0], (short)dc[1], (short)dc[2], (own.at.state >> 32) / BLOCK_BYTES);
  counted->exit = own.at.position;
  counted->is_damaged = (uint)own.at.state != 0;
}

#define STRETCHES(name) __global stretch *name, long name##_pitch, int2 name##_size

// Nearer to its goal than this, a stream finishes alone.
#define NEAR_BITS (8 * MOST_STEP_BITS)

JPEG_KERNEL count(SCAN, STRETCHES(stretches), STRETCHES(planned), WORKERS_DRAW) {
  counter streams[STREAMS];
  int taken[STREAMS]; // -1 for none.
  uint goal[STREAMS];
  bool is_running_up[STREAMS];
  bool may_draw = true;
  FOR_EACH_STREAM(s) { taken[s] = -1; }

  for (;;) {
    uint steps = UINT_MAX;
#pragma nounroll
    for (int s = 0; s < STREAMS; ++s) {
      while (taken[s] < 0 ? may_draw : streams[s].at.position + NEAR_BITS > goal[s]) {
        if (taken[s] < 0) {
          const int drawn = draw_index(scratch, total);
          may_draw = drawn < total;
          if (may_draw) {
            stretches[drawn] = planned[drawn];
            streams[s] = counter_at(planned[drawn].run_up);
            taken[s] = drawn, goal[s] = planned[drawn].start, is_running_up[s] = true;
          }
          continue;
        }
        __global stretch* own = stretches + taken[s];
        streams[s] = counted_to(data, tables, streams[s], goal[s]);
        if (is_running_up[s]) {
          own->entry = streams[s].at.position;
          streams[s] = counter_at(own->entry), goal[s] = own->end, is_running_up[s] = false;
        } else {
          keep_count(streams[s], own);
          taken[s] = -1;
        }
      }
      if (taken[s] >= 0) {
        steps = LESSER(steps, (goal[s] - streams[s].at.position) / MOST_STEP_BITS);
      } else {
        streams[s] = counter_at(0); // It idles along the first bits.
      }
    }
    if (steps == UINT_MAX) {
      return;
    }

    counter held[STREAMS];
    FOR_EACH_STREAM(s) { held[s] = streams[s]; }
#pragma nounroll
    for (uint pairs = steps / 2; pairs > 0; --pairs) {
      FOR_EACH_STREAM(s) {
        count_step(tables, held + s,
                   count_step(tables, held + s, window_at(data, held[s].at.position)));
      }
    }
    FOR_EACH_STREAM(s) { streams[s] = held[s]; }
  }
}

// One work-group, in which each work-item has a run of stretches. A wrong guess travels one run
// further in each round, and the host finds any that outlast the rounds.
JPEG_KERNEL link(SCAN, STRETCHES(stretches), int total, int rounds, int4 carried,
                 __local int4* sums) {
  const int item = get_local_id(0), items = get_local_size(0);
  const int each = (total + items - 1) / items;
  const int first = LESSER(item * each, total), end = LESSER(first + each, total);
  __local int last_mending_round;
  if (item == 0) {
    last_mending_round = -1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int round = 0; round < rounds && last_mending_round == round - 1; ++round) {
    uint position = first > 0 ? stretches[first - 1].exit : stretches[0].entry;
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    for (int i = first; i < end; position = stretches[i++].exit) {
      if (stretches[i].head != i && stretches[i].entry != position) {
        stretches[i].entry = position;
        keep_count(counted_to(data, tables, counter_at(position), stretches[i].end), stretches + i);
        atomic_xchg(&last_mending_round, round);
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  }

  int4 sum = 0;
  for (int i = first; i < end; ++i) {
    sum += stretches[i].own;
  }
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = carried;
  for (int earlier = 0; earlier < item; ++earlier) {
    sum += sums[earlier];
  }
  for (int i = first; i < end; ++i) {
    stretches[i].before = sum;
    sum += stretches[i].own;
  }
}
