/* A copy that turns tiles in shared memory, so that a warp reads down the source's columns and writes along
 * the target's rows. The source and the target share no byte, so only the barrier between those two matters.
 */
#include "copy.cuh"

/* A thread's items in a tile whose lines have 2^shift words. They lie a fixed step apart, and the lanes of a
 * warp are side by side along a line. */
struct Course {
    unsigned word, line, word_step = 0, line_step = 0;

    DEVICE explicit Course(unsigned shift) {
        if (1u << shift <= blockDim.x) {
            line_step = blockDim.x >> shift;
        } else {
            word_step = (1 << shift) / TRANSPOSE_ITEMS;
            shift = __ffs(word_step) - 1;
        }
        word = threadIdx.x & ((1 << shift) - 1);
        line = threadIdx.x >> shift;
    }

    /* Calls visit(item, word, line, address) for each, with lines `line_stride` words apart in memory. */
    template <class Word, class Visit>
    DEVICE void follow(Word *at, int64_t word_stride, int64_t line_stride, Visit visit) const {
        at += word * word_stride + line * line_stride;
        int64_t step = word_step * word_stride + line_step * line_stride;
        asm("" : "+l"(step)); /* or the compiler multiplies afresh for each item */
#pragma unroll
        for (unsigned i = 0; i < TRANSPOSE_ITEMS; i++, at += step)
            visit(i, word + i * word_step, line + i * line_step, at);
    }
};

/* The columns that share a word of the target are stored apart, which keeps a warp's reads in separate banks.
 */
template <class T, class Word>
DEVICE void transpose(const transpose_params &p) {
    constexpr unsigned K = sizeof(Word) / sizeof(T);
    extern __shared__ uint64_t shared[];
    Word *tile = reinterpret_cast<Word *>(shared), *from, *to, words[TRANSPOSE_ITEMS] = {};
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

    const Course reading(p.down_shift), writing(p.across_shift);
    reading.follow(from, source.row_stride, source.col_stride,
                   [&](int i, unsigned word, unsigned col, Word *at) {
                       if (word < height && col < width * K)
                           words[i] = *at;
                   });
    reading.follow(from, 0, 0, [&](int i, unsigned word, unsigned col, Word *) {
        tile[(col % K * across + col / K) * p.pitch + word] = words[i];
    });
    __syncthreads();
    writing.follow(to, target.col_stride, target.row_stride, [&](int, unsigned word, unsigned row, Word *at) {
        Word turned = 0;
        for (unsigned j = 0; j < K; j++)
            turned |= Word{reinterpret_cast<T *>(tile + (j * across + word) * p.pitch)[row]}
                      << 8 * sizeof(T) * j;
        if (word < width && row < height * K)
            *at = turned;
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
