#define FOLD(first, second) LOWER(first, second)
#define FOLD_START INFINITY
