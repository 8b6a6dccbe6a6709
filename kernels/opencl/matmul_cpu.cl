/* Matmul for CPUs. One launch packs b into dense panels, padded with zeros. In the next, a work-item
 * multiplies a block of a's rows by one panel, a strip of rows at a time, with the strip's sums in registers.
 * Sums wait in private memory between depths, so c is written once, from the finished product. Work-items
 * never communicate. The launcher defines LANES, to make a vector of 64 bytes. */

#define PANEL_COLS (MATMUL_PANEL_BYTES / ELEMENT_BYTES)
#define PANEL_VECTORS (PANEL_COLS / LANES)

/* Only AVX-512's registers hold a strip as wide as the panel. Elsewhere a panel is several narrow ones, end
 * to end. The compiler is asked because PoCL 3 reports the same vector width for every processor. */
#ifdef __AVX512F__
#define STRIP_VECTORS PANEL_VECTORS
#else
#define STRIP_VECTORS 1
#endif

/* Where in a panel of k rows a row's j-th vector lies. */
INLINE long panel_at(long row, int j, long k) {
    return (j / STRIP_VECTORS * k + row) * STRIP_VECTORS + j % STRIP_VECTORS;
}

/* A work-item packs MATMUL_BLOCK_ROWS rows of one panel. */
kernel void matmul_pack(long first_group, kernel_axes axes, kernel_product product, global const element *b,
                        kernel_operand b_layout, global element *panels, kernel_operand panels_layout) {
    long batch = group_number(first_group);
    long col = digit_take(&batch, divide_up(product.n, PANEL_COLS)) * PANEL_COLS;
    long first_row = digit_take(&batch, divide_up(product.k, MATMUL_BLOCK_ROWS)) * MATMUL_BLOCK_ROWS;
    b += operand_at(&b_layout, &axes, batch);
    global vector *panel =
        (global vector *)(panels + operand_at(&panels_layout, &axes, batch) + col * product.k);

    for (long row = first_row; row < long_min(first_row + MATMUL_BLOCK_ROWS, product.k); row++) {
        for (int j = 0; j < PANEL_VECTORS; j++) {
            long first = col + j * LANES;
            panel[panel_at(row, j, product.k)] =
                vector_gather(b + row * b_layout.row_stride + first * b_layout.col_stride,
                              b_layout.col_stride, product.n - first, 0);
        }
    }
}

/* Rows from `rows` on repeat the last one, and their sums are never stored. */
INLINE void strip_multiply(vector *kept, bool resumes, global const element *a,
                           const kernel_operand *a_layout, long rows, global const vector *panel,
                           long depth) {
    vector sums[MATMUL_STRIP_ROWS][STRIP_VECTORS];
    global const element *lines[MATMUL_STRIP_ROWS];
    UNROLL for (int i = 0; i < MATMUL_STRIP_ROWS; i++) {
        lines[i] = a + long_min(i, rows - 1) * a_layout->row_stride;
        UNROLL for (int j = 0; j < STRIP_VECTORS; j++) {
            sums[i][j] = resumes ? kept[i * PANEL_VECTORS + j] : (vector)0;
        }
    }
    for (long at = 0; depth > 0; depth--, at += a_layout->col_stride, panel += STRIP_VECTORS) {
        UNROLL for (int i = 0; i < MATMUL_STRIP_ROWS; i++) {
            UNROLL for (int j = 0; j < STRIP_VECTORS; j++) {
                sums[i][j] = MULTIPLY_ADD((vector)lines[i][at], panel[j], sums[i][j]);
            }
        }
    }
    UNROLL for (int i = 0; i < MATMUL_STRIP_ROWS; i++) {
        UNROLL for (int j = 0; j < STRIP_VECTORS; j++) {
            kept[i * PANEL_VECTORS + j] = sums[i][j];
        }
    }
}

/* Stores `cols` results of one row. Where beta is 0, c is not read. */
INLINE void row_store(global element *c, long stride, long cols, const vector *sums,
                      const kernel_product *product) {
    element alpha = element_of_bits(product->alpha), beta = element_of_bits(product->beta);
    for (long col = 0; col < cols; col += LANES, c += LANES * stride, sums++) {
        vector result =
            beta == 0 ? alpha * *sums
                      : MULTIPLY_ADD((vector)alpha, *sums, beta * vector_gather(c, stride, cols - col, 0));
        vector_scatter(c, stride, cols - col, result, false);
    }
}

kernel void matmul_blocks(long first_group, kernel_axes axes, kernel_product product, global const element *a,
                          kernel_operand a_layout, global const element *panels, kernel_operand panels_layout,
                          global element *c, kernel_operand c_layout) {
    long batch = group_number(first_group);
    long row = digit_take(&batch, divide_up(product.m, MATMUL_BLOCK_ROWS)) * MATMUL_BLOCK_ROWS;
    long col = digit_take(&batch, divide_up(product.n, PANEL_COLS)) * PANEL_COLS;
    long rows = long_min(MATMUL_BLOCK_ROWS, product.m - row);
    a += operand_at(&a_layout, &axes, batch) + row * a_layout.row_stride;
    panels += operand_at(&panels_layout, &axes, batch) + col * product.k;
    c += operand_at(&c_layout, &axes, batch) + row * c_layout.row_stride + col * c_layout.col_stride;

    vector sums[MATMUL_BLOCK_ROWS * PANEL_VECTORS];
    long cols = long_min(PANEL_COLS, product.n - col);
    for (long done = 0; done < product.k; done += MATMUL_BLOCK_DEPTH) {
        long depth = long_min(MATMUL_BLOCK_DEPTH, product.k - done);
        for (int j = 0; j * LANES < cols; j += STRIP_VECTORS) {
            global const vector *panel = (global const vector *)panels + panel_at(done, j, product.k);
            for (long i = 0; i < rows; i += MATMUL_STRIP_ROWS) {
                strip_multiply(sums + i * PANEL_VECTORS + j, done > 0,
                               a + i * a_layout.row_stride + done * a_layout.col_stride, &a_layout, rows - i,
                               panel, depth);
            }
        }
    }
    for (long i = 0; i < rows; i++)
        row_store(c + i * c_layout.row_stride, c_layout.col_stride, cols, sums + i * PANEL_VECTORS, &product);
}

/* Without packing, for vectors and tiny matrices: a work-item computes a band of columns of one row. */
kernel void matmul_direct(long first_group, kernel_axes axes, kernel_product product, global const element *a,
                          kernel_operand a_layout, global const element *b, kernel_operand b_layout,
                          global element *c, kernel_operand c_layout) {
    long batch = group_number(first_group);
    long col = digit_take(&batch, divide_up(product.n, CPU_BAND)) * CPU_BAND;
    long row = digit_take(&batch, product.m), cols = long_min(CPU_BAND, product.n - col);
    a += operand_at(&a_layout, &axes, batch) + row * a_layout.row_stride;
    b += operand_at(&b_layout, &axes, batch) + col * b_layout.col_stride;
    c += operand_at(&c_layout, &axes, batch) + row * c_layout.row_stride + col * c_layout.col_stride;

    long vectors = b_layout.col_stride == 1 ? cols / LANES : 0;
    if (vectors > 0) {
        vector sums[CPU_BAND / LANES];
        for (long j = 0; j < vectors; j++)
            sums[j] = (vector)0;
        for (long i = 0; i < product.k; i++) {
            vector factor = (vector)a[i * a_layout.col_stride];
            for (long j = 0; j < vectors; j++)
                sums[j] = MULTIPLY_ADD(factor, VECTOR_LOAD(global, b + i * b_layout.row_stride + j * LANES),
                                       sums[j]);
        }
        row_store(c, c_layout.col_stride, vectors * LANES, sums, &product);
    }
    for (long j = vectors * LANES; j < cols; j++) {
        element sum =
            dot_product(a, a_layout.col_stride, b + j * b_layout.col_stride, b_layout.row_stride, product.k);
        result_store(c + j * c_layout.col_stride, sum, &product);
    }
}
