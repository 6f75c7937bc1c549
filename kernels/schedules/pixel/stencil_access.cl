// `at` reads straight from the source. `place` is the pixel's position in the whole image, and
// that image's size.
// Needs: fetch_*.
// Provides: texel_memory, NEIGHBOURS, AMONG_NEIGHBOURS, STENCIL, IN_STENCIL, at.

#if SOURCE_IS_IMAGE
#define texel_memory __read_only image2d_t
#else
#define texel_memory __global const uchar*
#endif
#define NEIGHBOURS SOURCE, int2 centre_at
#define AMONG_NEIGHBOURS FROM_SOURCE, centre_at
#define STENCIL NEIGHBOURS, int4 place, PARAMETERS
#define IN_STENCIL AMONG_NEIGHBOURS, place, WITH_PARAMETERS
#define at(dx, dy) fetch_source(FROM_SOURCE, centre_at + (int2)(dx, dy))
