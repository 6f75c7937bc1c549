#define FOLD(first, second) GREATER(first, second)
#define FOLD_START -INFINITY
