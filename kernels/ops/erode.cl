// Provides: FOLD, FOLD_START.

#define FOLD(first, second) LOWER(first, second)
#define FOLD_START INFINITY
