/* `element` and `vector`, and all that differs between instruction sets. The compiler's flags choose the
 * width, and ELEMENT, ELEMENT_BITS and ELEMENT_IS_FLOAT the type. */
#ifndef KERNELS_CPU_VECTOR_H
#define KERNELS_CPU_VECTOR_H

#include <math.h>
#include <string.h>

#include "kernels/cpu/stream.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define X86_FLOAT(name) BY_WIDTH(_mm512_##name##_ps, _mm512_##name##_pd)
#define VECTOR_BITS 512
#define VECTOR_REGISTERS 32
#elif defined(__AVX2__)
#include <immintrin.h>
#define X86_FLOAT(name) BY_WIDTH(_mm256_##name##_ps, _mm256_##name##_pd)
#define VECTOR_BITS 256
#define VECTOR_REGISTERS 16
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR_BITS 128
#define VECTOR_REGISTERS 32
#else
#define VECTOR_BITS 128
#define VECTOR_REGISTERS 16
#endif

#if defined(__FMA__) || defined(__aarch64__) || defined(FP_FAST_FMA)
#define VECTOR_HAS_FMA 1
#else
#define VECTOR_HAS_FMA 0
#endif

#if VECTOR_BITS == 16 * ELEMENT_BITS
#define EACH_LANE EACH_OF_16
#elif VECTOR_BITS == 8 * ELEMENT_BITS
#define EACH_LANE EACH_OF_8
#elif VECTOR_BITS == 4 * ELEMENT_BITS
#define EACH_LANE EACH_OF_4
#else
#define EACH_LANE EACH_OF_2
#endif

typedef ELEMENT element;
#if ELEMENT_BITS == 32
typedef uint32_t element_bits;
#define BY_WIDTH(narrow, wide) narrow
#else
typedef uint64_t element_bits;
#define BY_WIDTH(narrow, wide) wide
#endif
typedef element vector __attribute__((vector_size(VECTOR_BITS / 8)));
typedef element_bits vector_bits __attribute__((vector_size(VECTOR_BITS / 8)));

#define LANES ((size_t)VECTOR_BITS / ELEMENT_BITS)
#define LINE_ELEMENTS (CACHE_LINE_BYTES / sizeof(element))

/* Lane i of the result is lane from(i, argument) of a followed by b. */
#define VECTOR_SHUFFLE(a, b, from, argument) SHUFFLE(vector_bits, a, b, EACH_LANE(from, argument))

#define LANE_VALUE(lane, value) (value)
INLINE vector vector_splat(element value) {
    return (vector){EACH_LANE(LANE_VALUE, value)};
}

/* `mask` is the result of a comparison. */
INLINE vector vector_select(vector_bits mask, vector yes, vector no) {
    return (vector)((mask & (vector_bits)yes) | (~mask & (vector_bits)no));
}

INLINE element *element_at(plane whole, size_t row, size_t col) {
    return plane_from(whole, row, col, sizeof(element)).data;
}

/* Whether a block's rows lie end to end, and a whole number of them fills a vector. */
INLINE bool rows_share_vectors(plane block, size_t cols) {
    return cols <= LANES && (cols & (cols - 1)) == 0 && block.col_stride == 1 &&
           block.row_stride == (ptrdiff_t)cols;
}

/* ---- Memory. No address need be aligned, and nothing past `count` elements is touched. */

INLINE vector vector_load(const element *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void vector_store(element *to, vector value) {
    memcpy(to, &value, sizeof value);
}

#if VECTOR_BITS == 512
INLINE __mmask16 words_below(size_t count) {
    return (__mmask16)((1U << (count * ELEMENT_BITS / 32)) - 1);
}
#elif VECTOR_BITS == 256
INLINE __m256i words_below(size_t count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)(count * ELEMENT_BITS / 32)),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
#endif

/* Lanes from `count` on are those of `rest`. */
INLINE vector vector_gather(const element *from, ptrdiff_t stride, size_t count, vector rest) {
    if (stride == 1 && count == LANES)
        return vector_load(from);
#if VECTOR_BITS == 512
    if (stride == 1)
        return (vector)_mm512_mask_loadu_epi32((__m512i)rest, words_below(count), from);
#elif VECTOR_BITS == 256
    if (stride == 1)
        return vector_select((vector_bits)words_below(count),
                             (vector)_mm256_maskload_epi32((const int *)from, words_below(count)), rest);
#endif
#define LANE_STRIDED(lane, unused) from[(lane)*stride]
    if (count == LANES)
        return (vector){EACH_LANE(LANE_STRIDED, 0)};
    NO_UNROLL for (size_t lane = 0; lane < count; lane++) rest[lane] = from[(ptrdiff_t)lane * stride];
    return rest;
}

INLINE void vector_scatter(element *to, ptrdiff_t stride, size_t count, vector value) {
    if (stride == 1 && count == LANES) {
        vector_store(to, value);
#if VECTOR_BITS == 512
    } else if (stride == 1) {
        _mm512_mask_storeu_epi32(to, words_below(count), (__m512i)value);
#elif VECTOR_BITS == 256
    } else if (stride == 1) {
        _mm256_maskstore_epi32((int *)to, words_below(count), (__m256i)value);
#endif
    } else {
        NO_UNROLL for (size_t lane = 0; lane < count; lane++) to[(ptrdiff_t)lane * stride] = value[lane];
    }
}

/* As chunk_stream, and aligned to a vector. */
INLINE void vector_stream(element *to, vector value) {
#if VECTOR_BITS == 512
    _mm512_stream_si512((void *)to, (__m512i)value);
#elif VECTOR_BITS == 256
    _mm256_stream_si256((__m256i *)to, (__m256i)value);
#else
    chunk_stream(to, (chunk)value);
#endif
}

/* ---- Arithmetic */

/* These give b unless the comparison holds, as x86's instructions do. */
INLINE vector vector_min(vector a, vector b) {
#if ELEMENT_IS_FLOAT && VECTOR_BITS > 128
    return X86_FLOAT(min)(a, b);
#else
    return vector_select((vector_bits)(a < b), a, b);
#endif
}

INLINE vector vector_max(vector a, vector b) {
#if ELEMENT_IS_FLOAT && VECTOR_BITS > 128
    return X86_FLOAT(max)(a, b);
#else
    return vector_select((vector_bits)(a > b), a, b);
#endif
}

#if ELEMENT_IS_FLOAT
/* a b + c, rounded once if VECTOR_HAS_FMA. */
INLINE vector vector_fma(vector a, vector b, vector c) {
#if VECTOR_BITS > 128 && VECTOR_HAS_FMA
    return X86_FLOAT(fmadd)(a, b, c);
#elif defined(__aarch64__)
    typedef BY_WIDTH(float32x4_t, float64x2_t) neon;
    return (vector)BY_WIDTH(vfmaq_f32, vfmaq_f64)((neon)c, (neon)a, (neon)b);
#elif VECTOR_HAS_FMA
#define LANE_FMA(lane, unused) BY_WIDTH(fmaf, fma)(a[lane], b[lane], c[lane])
    return (vector){EACH_LANE(LANE_FMA, 0)};
#else
    return a * b + c;
#endif
}
#endif

#endif
