#define INLINE static inline __attribute__((always_inline))

// PoCL gives a work-item a processor's vector registers. Other compilers give it scalars.
#if defined(__x86_64__) || defined(__aarch64__)
#define HAS_VECTORS 1
#else
#define HAS_VECTORS 0
#endif

#ifdef cl_intel_subgroups
#define ON_INTEL 1
#else
#define ON_INTEL 0
#endif

#define JOIN_NOW(first, second) first##second
#define JOIN(first, second) JOIN_NOW(first, second)

// A component of a vector of four.
#define LANE(vector, index)                                                                        \
  ((index) == 0 ? (vector).x : (index) == 1 ? (vector).y : (index) == 2 ? (vector).z : (vector).w)
