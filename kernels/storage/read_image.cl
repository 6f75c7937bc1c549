// Reads a pixel from an image object, which converts any channel type to floats.
// Provides: sampler_of_*, stored_*.

__constant sampler_t NAMED(sampler_of) = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE
                                         | CLK_FILTER_NEAREST;

INLINE float4 NAMED(stored)(INPUT, int2 at) { return read_imagef(input, NAMED(sampler_of), at); }
