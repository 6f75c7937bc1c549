// Scaling, blurring and the box filter add up weighted samples.

#define FOLD(first, second) ((first) + (second))
#define FOLD_START 0.0f
