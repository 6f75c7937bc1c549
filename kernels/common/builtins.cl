// The only file that uses Clang's extensions. On PoCL they make the strip schedule several times
// faster than the library calls beside them. Build with -DSTANDARD_C to do without.
// Needs: ON_CPU.
// Provides: LOAD, STORE, CONVERT, joined, SHUFFLE, FULL_WIDTH, UNLIKELY, PICK_LANES, PICK_BYTES,
//   PICK_FROM_TWO, STORE_PAST_CACHE, FINISH_STORES_PAST_CACHE, RUN_OF_uchar, RUN_OF_PAIR, PREFETCH,
//   COMPUTE_NOW, FEW_REGISTERS, DOT_PAIRS, PACK_SHORTS, PACK_BYTES, PICK_IN_HALVES, AS_TYPE,
//   ROUNDED_PRODUCT.

#if defined(__has_builtin) && !defined(STANDARD_C)
#if __has_builtin(__builtin_convertvector)
#define HAS_BUILTINS
#endif
#endif

#ifdef HAS_BUILTINS

typedef uchar uchar32 __attribute__((ext_vector_type(32)));
typedef uchar uchar64 __attribute__((ext_vector_type(64)));
typedef ushort ushort32 __attribute__((ext_vector_type(32)));
typedef ushort ushort64 __attribute__((ext_vector_type(64)));
typedef uint uint32 __attribute__((ext_vector_type(32)));

// These may start at any address.
typedef float4 loose_float4 __attribute__((aligned(1)));
typedef float8 loose_float8 __attribute__((aligned(1)));
typedef uchar16 loose_uchar16 __attribute__((aligned(1)));
typedef uchar32 loose_uchar32 __attribute__((aligned(1)));
typedef uchar64 loose_uchar64 __attribute__((aligned(1)));
typedef ushort16 loose_ushort16 __attribute__((aligned(1)));
typedef ushort32 loose_ushort32 __attribute__((aligned(1)));
typedef uint4 loose_uint4 __attribute__((aligned(1)));
typedef uint8 loose_uint8 __attribute__((aligned(1)));
typedef uint16 loose_uint16 __attribute__((aligned(1)));
typedef float16 loose_float16 __attribute__((aligned(1)));

#define LOAD(type, count, from) (*(__global const JOIN(JOIN(loose_, type), count)*)(from))
#define STORE(type, count, value, to) (*(__global JOIN(JOIN(loose_, type), count)*)(to) = (value))
#define CONVERT(type, count, value) __builtin_convertvector(value, JOIN(type, count))
#define joined(a, b, c, d)                                                                         \
  __builtin_shufflevector(__builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7),                   \
                          __builtin_shufflevector(c, d, 0, 1, 2, 3, 4, 5, 6, 7), 0, 1, 2, 3, 4, 5, \
                          6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SHUFFLE(first, second, picks) __builtin_shufflevector(first, second, picks)
// Without it, a function whose arguments are narrow gets only half of each AVX-512 register.
#define FULL_WIDTH __attribute__((min_vector_width(512)))
#define UNLIKELY(condition) __builtin_expect(condition, 0)

#ifdef __AVX512BW__
// Each pick names a lane of the vector by its low bits. Elsewhere it is slower than loads.
#define PICK_LANES(vector, picks) __builtin_shufflevector(vector, picks)
// The same from the 64 lanes of two ushort32.
typedef short x86_shorts __attribute__((vector_size(64)));
#define AS_X86(vector) __builtin_astype(vector, x86_shorts)
#define PICK_FROM_TWO(first, second, picks)                                                        \
  __builtin_astype(__builtin_ia32_vpermi2varhi512(AS_X86(first), AS_X86(picks), AS_X86(second)),   \
                   ushort32)
#endif

#ifdef __AVX2__
// The same picks in each group of 16 bytes.
#define PICK_BYTES(words, PICKS)                                                                   \
  __builtin_astype(__builtin_shufflevector(__builtin_astype(words, uchar64), (uchar64)0, PICKS(0), \
                                           PICKS(16), PICKS(32), PICKS(48)),                       \
                   uint16)
// Fills a whole cache line without reading it first. Other cores may not see it until the finish.
#define STORE_PAST_CACHE __builtin_nontemporal_store
#define FINISH_STORES_PAST_CACHE __builtin_ia32_sfence
// On vectors of eight ints; storage/pairs.cl says what each does.
typedef short x86_half_shorts __attribute__((vector_size(32)));
typedef char x86_half_bytes __attribute__((vector_size(32)));
typedef int x86_half_ints __attribute__((vector_size(32)));
#define IN_AVX2(instruction, type, a, b)                                                           \
  __builtin_astype(__builtin_ia32_##instruction##256(__builtin_astype(a, x86_half_##type),         \
                                                     __builtin_astype(b, x86_half_##type)),        \
                   int8)
typedef char char32 __attribute__((ext_vector_type(32)));
#define AS_TYPE(type, value) __builtin_astype(value, type)
#define DOT_PAIRS(a, b) IN_AVX2(pmaddwd, shorts, a, b)
#define PACK_SHORTS(a, b) IN_AVX2(packssdw, ints, a, b)
#define PACK_BYTES(a, b) IN_AVX2(packuswb, shorts, a, b)
#define ROUNDED_PRODUCT(a, b) IN_AVX2(pmulhrsw, shorts, a, b)
#define PICK_IN_HALVES(a, b) IN_AVX2(pshufb, bytes, a, b)
#endif

// How many samples of a type make the widest vector.
#define RUN_OF_uchar 64
#define RUN_OF_ushort 32
// Such a vector of 16-bit numbers, in which each pair is `word`.
#define RUN_OF_PAIR(word) __builtin_astype((uint16)(word), ushort32)

#else

#define LOAD(type, count, from) JOIN(vload, count)(0, (__global const type*)(from))
#define STORE(type, count, value, to) JOIN(vstore, count)(value, 0, (__global type*)(to))
#define CONVERT(type, count, value) JOIN(JOIN(convert_, type), count)(value)
#define joined(a, b, c, d) ((float16)(a, b, c, d))
#define SHUFFLE(first, second, picks) shuffle2(first, second, (uint16)(picks))
#define FULL_WIDTH
#define UNLIKELY(condition) (condition)

#define RUN_OF_uchar 16
#define RUN_OF_ushort 16
#define RUN_OF_PAIR(word) as_ushort16((uint8)(word))

#endif

#define RUN_OF_float 16

// Compilers that go through SPIR accept this builtin, and then cannot run it.
#if defined(HAS_BUILTINS) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address))
#elif defined(ON_CPU)
#define PREFETCH(address) prefetch((__global const uchar*)(address), 1)
#else
// The address may lie past a buffer, which only a CPU is known to forgive.
#define PREFETCH(address)
#endif

// Has a number worked out here. The compiler would put that off, and run out of registers.
// PoCL 6 aborts on the assembly, so it is kept to the compilers of PoCL 3's time.
#if defined(HAS_BUILTINS) && __clang_major__ <= 15 && (defined(__x86_64__) || defined(__aarch64__))
#define COMPUTE_NOW(variable) __asm__ volatile("" : "+r"(variable))
#else
#define COMPUTE_NOW(variable)
#endif

// Without AVX-512, the registers hold only eight vectors of 16 floats.
#if (defined(__x86_64__) && !defined(__AVX512F__)) || defined(__aarch64__)
#define FEW_REGISTERS 1
#else
#define FEW_REGISTERS 0
#endif
