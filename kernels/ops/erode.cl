#define FOLD(first, second) LESSER(first, second)
#define FOLD_START INFINITY
