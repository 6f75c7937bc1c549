// Provides: FOLD, FOLD_START.

#define FOLD(first, second) HIGHER(first, second)
#define FOLD_START -INFINITY
