// Trilinear interpolation in a cube of colours, which is a 3D image object or a buffer. A position
// runs from 0 to `cube_side - 1` along each axis.
// Needs: CUBE_IS_IMAGE, SAMPLER_INTERPOLATES, transpose_fours.
// Provides: CUBE, IN_CUBE, colour_in_cube.

#define IN_CUBE cube, cube_side

#if CUBE_IS_IMAGE

#define CUBE __read_only image3d_t cube, int cube_side
// A cell's number has a byte for each axis.
#define CUBE_PITCH 256

__constant sampler_t cube_sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                                    (SAMPLER_INTERPOLATES ? CLK_FILTER_LINEAR : CLK_FILTER_NEAREST);

INLINE float8 two_entries(CUBE, uint cell, uint offset) {
  const int4 at = (int4)(cell + offset) >> (int4)(0, 8, 16, 24) & 255;
  return (float8)(read_imagef(cube, cube_sampler, at),
                  read_imagef(cube, cube_sampler, at + (int4)(1, 0, 0, 0)));
}

#else

#define CUBE __global const float4 *cube, int cube_side
#define CUBE_PITCH cube_side

INLINE float8 two_entries(CUBE, uint cell, uint offset) {
  __global const float4* first = cube + offset + cell;
#if LANES == 16
  return LOAD(float, 8, first);
#else
  return (float8)(first[0], first[1]);
#endif
}

#endif

// On a CPU a load is faster than taking a lane out of a register.
#if LANES == 16
#define LANE_OF(type, vector, lane) ((volatile const type*)&(vector))[lane]
#else
#define LANE_OF(type, vector, lane) ((const type*)&(vector))[lane]
#endif

INLINE colour colour_of_pixels(const float4* pixel) {
#if LANES == 1
  return pixel[0];
#elif LANES == 4
  return quad_of(pixel[0], pixel[1], pixel[2], pixel[3]);
#else
  lanes channel[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    channel[i] = joined(pixel[i], pixel[i + 4], pixel[i + 8], pixel[i + 12]);
  }
  transpose_fours(channel);
  return make_colour(channel[0], channel[1], channel[2], channel[3]);
#endif
}

#if SAMPLER_INTERPOLATES

INLINE colour colour_in_cube(CUBE, lanes x, lanes y, lanes z) {
  float4 found[LANES];
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    const float4 point =
        (float4)(LANE_OF(float, x, lane), LANE_OF(float, y, lane), LANE_OF(float, z, lane), 0.0f);
    found[lane] = read_imagef(cube, cube_sampler, point + 0.5f);
  }
  return colour_of_pixels(found);
}

#else

// Each pixel has a cell of its own, so the vectors here run along two entries' channels.
INLINE colour colour_in_cube(CUBE, lanes x, lanes y, lanes z) {
  const int_lanes last = (int_lanes)(cube_side - 2);
  const int_lanes column = LESSER(to_ints(x), last), row = LESSER(to_ints(y), last),
                  slice = LESSER(to_ints(z), last);
  const int_lanes cells = (slice * CUBE_PITCH + row) * CUBE_PITCH + column;
  const lanes across = x - to_lanes(column), down = y - to_lanes(row),
              inwards = z - to_lanes(slice);
  const uint next_row = CUBE_PITCH, next_slice = CUBE_PITCH * CUBE_PITCH;
  float4 found[LANES];
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    const uint cell = LANE_OF(int, cells, lane);
    const float8 near = two_entries(IN_CUBE, cell, 0),
                 near_below = two_entries(IN_CUBE, cell, next_row);
    const float deep = LANE_OF(float, inwards, lane);
    const float8 above = near + deep * (two_entries(IN_CUBE, cell, next_slice) - near);
    const float8 below =
        near_below + deep * (two_entries(IN_CUBE, cell, next_slice + next_row) - near_below);
    const float8 pair = above + LANE_OF(float, down, lane) * (below - above);
    found[lane] = pair.lo + LANE_OF(float, across, lane) * (pair.hi - pair.lo);
  }
  return colour_of_pixels(found);
}

#endif
