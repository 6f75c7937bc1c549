// Samples as unsigned integers in the same order, which can be taken apart into bits or digits.
// Needs: KEYS_ARE_FLOAT_BITS, as_keys, as_samples, keys, samples, to_keys, to_samples.
// Provides: KEY_BITS, key_of, sample_of.

#if KEYS_ARE_FLOAT_BITS
#define KEY_BITS 32
// Negative floats have every bit flipped and the others their sign, which puts them in order.
INLINE keys key_of(samples value) { return as_keys(value) ^ (-(as_keys(value) >> 31) | 1u << 31); }
INLINE samples sample_of(keys key) { return as_samples(key ^ (((key >> 31) - 1) | 1u << 31)); }
#else
#define KEY_BITS (WHITE == 255.0f ? 8 : 16)
INLINE keys key_of(samples value) { return to_keys(value); }
INLINE samples sample_of(keys key) { return to_samples(key); }
#endif
