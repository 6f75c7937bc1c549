// Provides: INLINE, HAS_VECTORS, ON_INTEL_GPU, LESSER, GREATER, JOIN_NOW, JOIN, INPUT, FROM_INPUT,
//   LANE.

#define INLINE static inline __attribute__((always_inline))

// PoCL and Intel's CPU runtime give a work-item vector registers. A GPU gives it scalars.
#if defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint)
#define HAS_VECTORS 1
#else
#define HAS_VECTORS 0
#endif

#if defined(cl_intel_subgroups) && !HAS_VECTORS
#define ON_INTEL_GPU 1
#else
#define ON_INTEL_GPU 0
#endif

// These give the second value if the first is not a number.
#define LESSER(first, second) ((first) < (second) ? (first) : (second))
#define GREATER(first, second) ((first) > (second) ? (first) : (second))

#define JOIN_NOW(first, second) first##second
#define JOIN(first, second) JOIN_NOW(first, second)

// The parameters of a reader, which is written for any input.
#define INPUT TRAIT(MEMORY) input, long input_pitch, int2 input_size
#define FROM_INPUT input, input_pitch, input_size

// A component of a vector of four.
#define LANE(vector, index)                                                                        \
  ((index) == 0 ? (vector).x : (index) == 1 ? (vector).y : (index) == 2 ? (vector).z : (vector).w)
