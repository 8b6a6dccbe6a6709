/* Tiled matmul for GPUs. A group computes TILE_M x TILE_N results, and each work-item holds ITEM_M x ITEM_N
 * of them in registers. The launcher defines those and TILE_K.
 *
 * The launcher has also arranged that a's columns and b's rows are dense, aligned, and readable up to a
 * multiple of one aligned load, a run. A run past the edge of m or n is read from the start of its line
 * instead, which affects only results that are never stored. Past the end of k both operands count as 0.
 *
 * Slices of TILE_K pass through two stages of local memory in turn: while the group multiplies one, the next
 * is on its way to the other. One barrier a slice is enough, since a stage is written only after the barrier
 * that follows its last reads, and read only after the barrier that follows its writes. */

#define ITEMS_DOWN (TILE_M / ITEM_M)
#define ITEMS_ACROSS (TILE_N / ITEM_N)
#define GROUP_SIZE (ITEMS_DOWN * ITEMS_ACROSS)

/* Consecutive work-items form patches this wide, so that those that run together read few distinct runs. */
#define PATCH_WIDTH 8

#define A_RUNS (TILE_M / RUN) /* in one line of a slice */
#define B_RUNS (TILE_N / RUN)
#define A_LOADS (TILE_K * A_RUNS / GROUP_SIZE) /* by one work-item, for one slice */
#define B_LOADS (TILE_K * B_RUNS / GROUP_SIZE)

#if ELEMENT_BYTES == 4
typedef float4 run;
#else
typedef double2 run;
#endif
#define RUN (MATMUL_RUN_BYTES / ELEMENT_BYTES)

typedef union run_elements {
    run whole;
    element each[RUN];
} run_elements;

/* This item's runs of a slice: `loads` of them, `apart` lines apart, of which `lines` exist. */
INLINE void slice_load(run *runs, int loads, int apart, global const element *from, long stride, long lines) {
    UNROLL for (int i = 0; i < loads; i++) {
        runs[i] = i * apart < lines ? *(global const run *)(from + i * apart * stride) : (run)0;
    }
}

INLINE void slice_stage(local run *stage, const run *runs, int loads) {
    UNROLL for (int i = 0; i < loads; i++) {
        stage[i * GROUP_SIZE + get_local_id(0)] = runs[i];
    }
}

INLINE void run_unpack(element *to, run from) {
    run_elements parts = {.whole = from};
    UNROLL for (int i = 0; i < RUN; i++) {
        to[i] = parts.each[i];
    }
}

INLINE run run_pack(const element *from) {
    run_elements parts;
    UNROLL for (int i = 0; i < RUN; i++) {
        parts.each[i] = from[i];
    }
    return parts.whole;
}

/* An item's rows and columns come in runs that are spread over the tile, which avoids bank conflicts. */
INLINE void slice_multiply(element sums[ITEM_M][ITEM_N], local const run *a, local const run *b) {
    UNROLL for (int line = 0; line < TILE_K; line++) {
        element column[ITEM_M], row[ITEM_N];
        UNROLL for (int i = 0; i < ITEM_M / RUN; i++) {
            run_unpack(column + i * RUN, a[line * A_RUNS + i * ITEMS_DOWN]);
        }
        UNROLL for (int j = 0; j < ITEM_N / RUN; j++) {
            run_unpack(row + j * RUN, b[line * B_RUNS + j * ITEMS_ACROSS]);
        }
        UNROLL for (int i = 0; i < ITEM_M; i++) {
            UNROLL for (int j = 0; j < ITEM_N; j++) {
                sums[i][j] = MULTIPLY_ADD(column[i], row[j], sums[i][j]);
            }
        }
    }
}

/* Stores those of a run's results that lie in the `cols` columns from c on. */
INLINE void run_store(global element *c, long stride, long cols, const element *sums,
                      const kernel_product *product) {
    if (stride == 1 && cols >= RUN && (size_t)c % sizeof(run) == 0) {
        run alpha = (run)element_of_bits(product->alpha), sum = run_pack(sums);
        element beta = element_of_bits(product->beta);
        global run *to = (global run *)c;
        *to = beta == 0 ? alpha * sum : MULTIPLY_ADD(alpha, sum, beta * *to);
        return;
    }
    UNROLL for (int j = 0; j < RUN; j++) {
        if (j < cols)
            result_store(c + j * stride, sums[j], product);
    }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
matmul_tiles(long first_group, kernel_axes axes, kernel_product product, global const element *restrict a,
             kernel_operand a_layout, global const element *restrict b, kernel_operand b_layout,
             global element *restrict c, kernel_operand c_layout) {
    local run a_stages[2][TILE_K * A_RUNS], b_stages[2][TILE_K * B_RUNS];

    long batch = group_number(first_group);
    long tile_col = digit_take(&batch, divide_up(product.n, TILE_N)) * TILE_N;
    long tile_row = digit_take(&batch, divide_up(product.m, TILE_M)) * TILE_M;
    long part = digit_take(&batch, product.parts), first_k = part * product.k_span;
    long depth = long_min(product.k_span, product.k - first_k);

    uint id = get_local_id(0), a_line = id / A_RUNS, b_line = id / B_RUNS;
    long a_row = tile_row + id % A_RUNS * RUN, b_col = tile_col + id % B_RUNS * RUN;
    long a_stride = a_layout.col_stride, b_stride = b_layout.row_stride;
    a +=
        operand_at(&a_layout, &axes, batch) + (first_k + a_line) * a_stride + (a_row < product.m ? a_row : 0);
    b +=
        operand_at(&b_layout, &axes, batch) + (first_k + b_line) * b_stride + (b_col < product.n ? b_col : 0);

    uint down = id / PATCH_WIDTH % ITEMS_DOWN;
    uint across = id / (PATCH_WIDTH * ITEMS_DOWN) * PATCH_WIDTH + id % PATCH_WIDTH;
    element sums[ITEM_M][ITEM_N];
    UNROLL for (int i = 0; i < ITEM_M; i++) {
        UNROLL for (int j = 0; j < ITEM_N; j++) {
            sums[i][j] = 0;
        }
    }

    /* The short slice comes first, so that the loop's loads need no checks. */
    int first_lines = (depth - 1) % TILE_K + 1;
    run a_runs[A_LOADS], b_runs[B_LOADS];
    slice_load(a_runs, A_LOADS, TILE_K / A_LOADS, a, a_stride, first_lines - (int)a_line);
    slice_load(b_runs, B_LOADS, TILE_K / B_LOADS, b, b_stride, first_lines - (int)b_line);
    a += first_lines * a_stride;
    b += first_lines * b_stride;

    uint stage = 0;
    for (long slices = divide_up(depth, TILE_K); slices > 0; slices--, stage ^= 1) {
        slice_stage(a_stages[stage], a_runs, A_LOADS);
        slice_stage(b_stages[stage], b_runs, B_LOADS);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (slices > 1) {
            slice_load(a_runs, A_LOADS, TILE_K / A_LOADS, a, a_stride, TILE_K);
            slice_load(b_runs, B_LOADS, TILE_K / B_LOADS, b, b_stride, TILE_K);
            a += TILE_K * a_stride;
            b += TILE_K * b_stride;
        }
        slice_multiply(sums, a_stages[stage] + down, b_stages[stage] + across);
    }

    c += operand_at(&c_layout, &axes, batch) + part * product.part_stride;
    UNROLL for (int i = 0; i < ITEM_M; i++) {
        long row = tile_row + (i / RUN * ITEMS_DOWN + down) * RUN + i % RUN;
        UNROLL for (int j = 0; j < ITEM_N; j += RUN) {
            long col = tile_col + j * ITEMS_ACROSS + across * RUN;
            if (row < product.m) {
                run_store(c + row * c_layout.row_stride + col * c_layout.col_stride, c_layout.col_stride,
                          product.n - col, &sums[i][j], &product);
            }
        }
    }
}
