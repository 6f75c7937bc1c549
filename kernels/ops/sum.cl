// Scaling, blurring and the box filter add up weighted samples.
// Provides: FOLD, FOLD_START.

#define FOLD(first, second) ((first) + (second))
#define FOLD_START 0.0f
