// Reads a pixel from an image object, which converts any channel type to floats.

#define SOURCE __read_only image2d_t source, long source_pitch, int2 source_size
#define FROM_SOURCE source, source_pitch, source_size

__constant sampler_t source_as_stored =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

INLINE float4 stored_source(SOURCE, int2 at) { return read_imagef(source, source_as_stored, at); }
