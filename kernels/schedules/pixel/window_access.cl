// `at` reads straight from the source. `place` is the pixel's position in the whole image, and
// that image's size.

#define WINDOW SOURCE, int2 centre_at, int4 place, PARAMETERS
#define IN_WINDOW FROM_SOURCE, centre_at, place, WITH_PARAMETERS
#define at(dx, dy) fetch(FROM_SOURCE, centre_at + (int2)(dx, dy))
