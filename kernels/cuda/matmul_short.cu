/* Products whose k is so short that a block holds all of it: many small matrices, or a tile of a large one.
 *
 * The block copies its inputs to shared memory, widened, with neighbouring lanes on neighbouring elements
 * whatever the sizes are. After a barrier each thread sums one patch of c, as matmul_short_sum.cuh says.
 * Aligned runs of c go straight from the registers. Anything else takes the inputs' place, between two more
 * barriers, and leaves as they came. Patches may reach past c's edge, where they sum what happens to lie in
 * shared memory and nobody stores them. */
#include "matmul_input.cuh"
#include "matmul_short_sum.cuh"

/* Returns the quotient, and leaves the remainder. */
DEVICE int divide(int &number, const short_divisor &by) {
    int whole = __umulhi(2 * number, by.reciprocal);
    number -= whole * by.value;
    return whole;
}

/* Keeps the compiler from folding the pointer's own sum into that of every access. */
template <class T>
DEVICE T *opaque(T *pointer) {
    asm("" : "+l"(pointer));
    return pointer;
}

/* A thread's way through an operand, of which so many matrices exist, each of so many lines of that length.
 */
struct Walk {
    const short_operand &way;
    int matrices, lines, run = threadIdx.x, element, first_line, line, matrix;

    DEVICE Walk(const short_operand &operand, int matrix_count, int line_count, int length)
        : way(operand), matrices(matrix_count), lines(line_count) {
        first_line = divide(run, way.runs);
        matrix = divide(first_line, way.lines);
        line = first_line;
        element = way.in_fours ? run * PATCH : run;
        if (matrix >= way.matrices || line >= lines || element >= length)
            matrix = matrices;
    }

    DEVICE bool goes_on() const {
        return matrix < matrices;
    }

    DEVICE int offset() const {
        return run * way.run_stride + line * way.line_stride + matrix * way.matrix_stride;
    }

    DEVICE int place() const {
        return element + start_of(way, line) + matrix * way.matrix_pitch;
    }

    DEVICE void advance() {
        line += way.lines.value;
        matrix += line < lines ? 0 : way.matrices;
        line = line < lines ? line : first_line;
    }

    /* The whole way, in fewer instructions: calls visit(pointer into the operand, place). */
    template <class T, class Visit>
    DEVICE void for_each(T *operand, Visit visit) {
        int64_t step = int64_t{way.line_stride} * way.lines.value;
#pragma unroll 1
        for (; goes_on(); matrix += way.matrices) {
            T *at = operand + offset();
            int first = element + matrix * way.matrix_pitch, own = line;
#pragma unroll 1
            do {
                visit(at, first + start_of(way, own));
                at += step;
                own += way.lines.value;
            } while (own < lines);
        }
    }
};

DEVICE void stage(float *to, const float *from, Walk walk) {
    uint32_t first = shared_address(to);
    if (walk.way.in_fours)
        walk.for_each(from,
                      [&](const float *at, int place) { async_copy<PACK_BYTES>(first + place * 4, at); });
    else
        walk.for_each(from, [&](const float *at, int place) { async_copy<4>(first + place * 4, at); });
}

template <class T, int COUNT>
struct alignas(COUNT * sizeof(T)) Adjacent {
    T at[COUNT];
};

template <int COUNT, int BATCH, class Half>
DEVICE void copy_widened(float *to, const Half *from, Walk walk) {
    using Bits = std::conditional_t<COUNT == 1, unsigned short, uint2>;
#pragma unroll 1
    while (walk.goes_on()) {
        int places[BATCH];
        Bits runs[BATCH]; /* all in flight together */
#pragma unroll
        for (int i = 0; i < BATCH; i++, walk.advance()) {
            places[i] = walk.goes_on() ? walk.place() : -1;
            runs[i] = __ldca(reinterpret_cast<const Bits *>(from + (walk.goes_on() ? walk.offset() : 0)));
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            Adjacent<Half, COUNT> halves;
            Adjacent<float, COUNT> wide;
            memcpy(&halves, &runs[i], sizeof halves);
            for (int j = 0; j < COUNT; j++)
                wide.at[j] = widen(halves.at[j]);
            if (places[i] >= 0)
                *reinterpret_cast<Adjacent<float, COUNT> *>(to + places[i]) = wide;
        }
    }
}

template <class Half>
DEVICE void stage(float *to, const Half *from, const Walk &walk) {
    if (walk.way.in_fours)
        copy_widened<PATCH, 4>(to, opaque(from), walk);
    else
        copy_widened<1, 8>(to, opaque(from), walk);
}

/* `address` is that of the block's share, and `outer` its rows of a or columns of b. */
DEVICE void stage(const matmul_params &p, float *to, uint64_t address, const short_operand &input,
                  int matrices, int outer) {
    int k = p.k;
    Walk walk(input, matrices, input.along_k ? outer : k, input.along_k ? k : outer);
    if (p.element == ELEMENT_F32)
        stage(to, global<const float>(address), walk);
    else if (p.element == ELEMENT_BF16)
        stage(to, global<const bf16>(address), walk);
    else
        stage(to, global<const f16>(address), walk);
}

template <class C>
DEVICE void finish_fours(const matmul_params &p, C *c, int rows, const Patch &sums) {
    using Bits = std::conditional_t<sizeof(C) == sizeof(float), uint4, uint2>;
    float alpha = p.alpha, beta = p.beta;
    Bits runs[PATCH] = {};
    for (int i = 0; i < PATCH; i++)
        if (beta != 0 && i < rows)
            runs[i] = *reinterpret_cast<Bits *>(c + i * p.c.row_stride);
    for (int i = 0; i < PATCH; i++) {
        C values[PATCH];
        memcpy(values, &runs[i], sizeof values);
        for (int j = 0; j < PATCH; j++)
            finish_element(&values[j], sums[i].at[j], alpha, beta);
        memcpy(&runs[i], values, sizeof values);
        if (i < rows) /* the compiler would cut up an ordinary store */
            __stwb(reinterpret_cast<Bits *>(c + i * p.c.row_stride), runs[i]);
    }
}

template <class C>
DEVICE void finish_elements(const matmul_params &p, C *c, const float *sums, Walk walk) {
    float alpha = p.alpha, beta = p.beta;
    if (beta == 0)
        walk.for_each(c, [&](C *at, int place) { finish_element(at, sums[place], alpha, 0.0F); });
    else
        walk.for_each(c, [&](C *at, int place) { finish_element(at, sums[place], alpha, beta); });
}

/* Calls use(pointer) for the element at that offset, in c's own type. */
template <class Use>
DEVICE void with_c(const matmul_params &p, int64_t offset, Use use) {
    if (p.c_element == ELEMENT_F32)
        use(global<float>(p.c.address) + offset);
    else if (p.c_element == ELEMENT_BF16)
        use(global<bf16>(p.c.address) + offset);
    else
        use(global<f16>(p.c.address) + offset);
}

template <bool PRECISE>
DEVICE void matmul(const short_params &q) {
    const matmul_params &p = q.product;
    uint64_t down = q.tiles_down, across = q.tiles_across;
    uint64_t block = p.first_block + blockIdx.x, band = quotient(block, across), group = quotient(band, down);
    uint64_t batch = group * q.matrices, row = (band - group * down) * q.rows,
             col = (block - band * across) * q.cols;
    int matrices = min(p.axes.count - batch, uint64_t{q.matrices}), rows = min(p.m - row, uint64_t{q.rows}),
        cols = min(p.n - col, uint64_t{q.cols});
    int64_t a_offset = row * p.a.row_stride, b_offset = col * p.b.col_stride,
            corner = row * p.c.row_stride + col * p.c.col_stride, size = p.element == ELEMENT_F32 ? 4 : 2;
    for_coordinates(p.axes, batch, [&](int axis, int64_t at) {
        a_offset += at * p.a.strides[axis];
        b_offset += at * p.b.strides[axis];
        corner += at * p.c.strides[axis];
    });

    extern __shared__ uint4 shared[];
    float *a = reinterpret_cast<float *>(shared), *b = a + q.matrices * q.a.matrix_pitch;
    await_previous_kernel();
    stage(p, a, p.a.address + a_offset * size, q.a, matrices, rows);
    stage(p, b, p.b.address + b_offset * size, q.b, matrices, cols);
    async_close_group();
    async_await<0>();
    __syncthreads();
    let_next_kernel_start();

    int own_col = threadIdx.x, own_row = divide(own_col, q.across), matrix = divide(own_row, q.down);
    own_row *= PATCH, own_col *= PATCH;
    bool has_patch = matrix < matrices && own_row < rows && own_col < cols;
    Patch sums = {};
    if (has_patch) {
        Strip left(q.a, a, matrix, own_row), right(q.b, b, matrix, own_col);
        if (!PRECISE || !multiply_precisely(sums, left, right, p.k, rows - own_row, cols - own_col))
            multiply(sums, left, right, p.k, !PRECISE && q.sums_apart);
    }
    if (q.c.in_fours) {
        if (has_patch)
            with_c(p, corner + matrix * q.c.matrix_stride + own_row * p.c.row_stride + own_col,
                   [&](auto *c) { finish_fours(p, c, rows - own_row, sums); });
        return;
    }

    __syncthreads();
    for (int i = 0; i < PATCH && has_patch; i++)
        pack_at(a + matrix * q.c.matrix_pitch + start_of(q.c, own_row) + i * q.c.line_pitch + own_col) =
            sums[i];
    __syncthreads();
    with_c(p, corner, [&](auto *c) { finish_elements(p, c, a, Walk(q.c, matrices, rows, cols)); });
}

KERNEL(BLOCK_THREADS, 4) matmul_short(const short_params q) {
    matmul<false>(q);
}

KERNEL(BLOCK_THREADS, 4) matmul_short_precise(const short_params q) {
    matmul<true>(q);
}
