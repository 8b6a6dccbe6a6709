/* A copy that turns tiles in shared memory, so that a warp reads down the source's columns and writes along
 * the target's rows. The source and the target share no byte, so only the barrier between those two matters.
 */
#include "copy.cuh"

/* A thread's items in a tile whose lines have 2^shift words. They lie a fixed step apart, along a line or
 * across the lines, and the lanes of a warp are side by side along a line. */
template <unsigned ITEMS>
struct Course {
    unsigned word, line, word_step = 0, line_step = 0;
    unsigned count; /* of the first items, which lie inside the matrix */

    DEVICE Course(unsigned shift, unsigned words, unsigned lines) {
        if (1u << shift <= blockDim.x) {
            line_step = blockDim.x >> shift;
        } else {
            word_step = (1 << shift) / ITEMS;
            shift = __ffs(word_step) - 1;
        }
        word = threadIdx.x & ((1 << shift) - 1);
        line = threadIdx.x >> shift;
        unsigned room = line_step ? lines - line : words - word;
        count = word < words && line < lines ? ((room - 1) >> (__ffs(word_step | line_step) - 1)) + 1 : 0;
    }

    /* Calls visit(item, word, line, place) for each, where `place` moves by these strides from `start`. */
    template <class Place, class Stride, class Visit>
    DEVICE void follow(Place start, Stride word_stride, Stride line_stride, Visit visit) const {
        Place at = start + (word * word_stride + line * line_stride);
        Stride step = word_step * word_stride + line_step * line_stride;
        if constexpr (sizeof step == 8)
            asm("" : "+l"(step)); /* or the compiler multiplies afresh for each item */
#pragma unroll
        for (unsigned i = 0; i < ITEMS; i++, at += step)
            visit(i, word + i * word_step, line + i * line_step, at);
    }
};

/* The columns that share a word of the target are stored apart, which keeps a warp's reads in separate banks.
 */
template <class T, class Word>
DEVICE void transpose(const transpose_params &p) {
    constexpr unsigned K = sizeof(Word) / sizeof(T), ITEMS = TRANSPOSE_ITEMS(sizeof(Word));
    extern __shared__ uint64_t shared[];
    Word *tile = reinterpret_cast<Word *>(shared), *from, *to, words[ITEMS] = {};
    const kernel_operand &source = p.copy.from, &target = p.copy.to;

    const unsigned down = 1 << p.down_shift, across = 1 << p.across_shift;
    const unsigned tiles_across = ((p.cols / K - 1) >> p.across_shift) + 1,
                   tiles_down = ((p.rows / K - 1) >> p.down_shift) + 1, band = blockIdx.x / tiles_across;
    const int64_t left = int64_t{blockIdx.x % tiles_across} * across, top = int64_t{band % tiles_down} * down;
    const unsigned width = min(p.cols / K - left, uint64_t{across}),
                   height = min(p.rows / K - top, uint64_t{down});
    locate(p.copy, band / tiles_down, from, to);
    from += top * source.row_stride + left * K * source.col_stride;
    to += top * K * target.row_stride + left * target.col_stride;

    const Course<ITEMS> reading(p.down_shift, height, width * K), writing(p.across_shift, width, height * K);
    reading.follow(from, source.row_stride, source.col_stride, [&](int i, unsigned, unsigned, Word *at) {
        if (i < reading.count)
            words[i] = *at;
    });
    reading.follow(tile, 1u, p.pitch, [&](int i, unsigned word, unsigned col, Word *at) {
        *(K == 1 ? at : tile + (col % K * across + col / K) * p.pitch + word) = words[i];
    });
    __syncthreads();
    writing.follow(reinterpret_cast<T *>(tile), p.pitch * K, 1u, [&](int i, unsigned, unsigned, T *at) {
        words[i] = 0;
        for (unsigned j = 0; j < K; j++)
            words[i] |= Word{at[j * across * p.pitch * K]} << 8 * sizeof(T) * j;
    });
    writing.follow(to, target.col_stride, target.row_stride, [&](int i, unsigned, unsigned, Word *at) {
        if (i < writing.count)
            *at = words[i];
    });
}

#define TRANSPOSE_KERNEL(name, T, Word)                                                                      \
    KERNEL(TRANSPOSE_THREADS_MAX) transpose_##name(const transpose_params p) {                               \
        transpose<T, Word>(p);                                                                               \
    }

TRANSPOSE_KERNEL(1, uint8_t, uint8_t)
TRANSPOSE_KERNEL(2, uint16_t, uint16_t)
TRANSPOSE_KERNEL(4, uint32_t, uint32_t)
TRANSPOSE_KERNEL(8, uint64_t, uint64_t)
TRANSPOSE_KERNEL(1_in_4, uint8_t, uint32_t)
TRANSPOSE_KERNEL(2_in_4, uint16_t, uint32_t)
