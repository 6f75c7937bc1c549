// A stencil's second input, if it has one: as parameters of the kernel, and on the way to `filter`.
// Needs: FROM_LAYER, LAYER, LAYER_IS_IMAGE, PLACED_LAYER.
// Provides: AND_PLACED_LAYER, texel_second_input, AND_SECOND_INPUT_AT, texel_with_second_input.

#ifdef LAYER
#define AND_PLACED_LAYER , PLACED_LAYER
#define AND_SECOND_INPUT_AT(to) , FROM_LAYER, to + layer_shift
// These stand in the user's code, where our other names mean nothing.
#define texel_with_second_input                                                                    \
  , texel_other_pixels, texel_other_pitch, texel_other_size, texel_other_centre
#if LAYER_IS_IMAGE
#define texel_other_memory __read_only image2d_t
#else
#define texel_other_memory __global const uchar*
#endif
#define texel_second_input                                                                         \
  , texel_other_memory texel_other_pixels, long texel_other_pitch, int2 texel_other_size,          \
      int2 texel_other_centre
#else
#define AND_PLACED_LAYER
#define AND_SECOND_INPUT_AT(to)
#define texel_with_second_input
#define texel_second_input
#endif
