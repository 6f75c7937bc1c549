#define INLINE static inline __attribute__((always_inline))

#define JOIN_NOW(first, second) first##second
#define JOIN(first, second) JOIN_NOW(first, second)
