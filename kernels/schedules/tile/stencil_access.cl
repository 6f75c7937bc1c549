// The same as pixel/stencil_access.cl, but `at` reads from the work-group's tile.
// Provides: texel_memory, NEIGHBOURS, AMONG_NEIGHBOURS, STENCIL, at.

#define texel_memory __local const float4*
#define NEIGHBOURS texel_memory tile, int tile_pitch, int2 tile_size, int2 centre_at
#define AMONG_NEIGHBOURS tile, tile_pitch, tile_size, centre_at
#define STENCIL NEIGHBOURS, int4 place, PARAMETERS
#define at(dx, dy) tile[(centre_at.y + (dy)) * tile_pitch + centre_at.x + (dx)]
