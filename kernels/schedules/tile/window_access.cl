// `at` reads from the work-group's tile. `place` is the pixel's position in the whole image, and
// that image's size.

#define WINDOW __local const float4 *centre_at, int tile_width, int4 place, PARAMETERS
#define IN_WINDOW centre_at, tile_width, place, WITH_PARAMETERS
#define at(dx, dy) centre_at[(dy) * tile_width + (dx)]
