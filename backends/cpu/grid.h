/* Cuts a strided task into cells for the kernels. Two axes become the rows and columns of a plane, the others
 * repeat it, and each plane is tiled. */
#ifndef BACKENDS_CPU_GRID_H
#define BACKENDS_CPU_GRID_H

#include <weft/backend.h>

#include "kernels/cpu/kernels.h"

enum {
    GRID_MAX_OPERANDS = 3,
    GRID_SHARE_BYTES =
        128 << 10 /* of one operand: what a thread takes at a time, and the least worth waking one */
};

typedef struct grid {
    size_t element_bytes; /* of the output, by which the work is measured */
    size_t operand_count, operand_bytes[GRID_MAX_OPERANDS];
    weft_operand operands[GRID_MAX_OPERANDS];
    weft_axes repeats;
    size_t rows, cols;
    size_t cell_rows, cell_cols;
    size_t cells_down, cells_across, cell_count;
    bool fetch;  /* the operands cannot all be in one core's cache */
    bool stream; /* the output, if it has an element for each column, is best written around the caches */
} grid;

typedef struct cell {
    size_t across; /* its place among the cells of its rows */
    size_t rows, cols;
    plane planes[GRID_MAX_OPERANDS];
} cell;

/* For copy and add: chooses the plane and the cells. The last operand is the output. */
void grid_of_elements(grid *out, size_t element_bytes, const weft_axes *axes, size_t operand_count,
                      const weft_operand *const *operands);

/* The same for convert, whose operands differ in size. */
void grid_of_conversion(grid *out, const weft_axes *axes, const weft_operand *from, size_t from_bytes,
                        const weft_operand *to, size_t to_bytes);

/* For scan and reduce: the columns are the `length` elements of a row. grid_cut must follow. */
void grid_of_rows(grid *out, size_t element_bytes, const weft_axes *axes, size_t length,
                  const weft_operand *in, const weft_operand *result);

/* Whether the operand's rows lie closer together than the elements of one row do, and are enough to fill much
 * of a vector. */
bool grid_is_column_like(const grid *whole, size_t operand);

/* Whether the operand has several rows, which take turns in one dense run. */
bool grid_is_interleaved(const grid *whole, size_t operand);

/* Cells will be at most this large. */
void grid_cut(grid *whole, size_t cell_rows, size_t cell_cols);

/* Cuts into cells of at most cell_cols, with as many rows as make a share. */
void grid_cut_shares(grid *whole, size_t cell_cols);

/* Cells are numbered across, then down, then by repeat. */
cell grid_cell(const grid *whole, size_t index);

/* How many threads the grid can keep busy. */
size_t grid_threads(const grid *whole);

/* Calls `work` for the index of every cell, on those threads. */
void grid_run(const grid *whole, void (*work)(const void *context, size_t index, size_t seat),
              const void *context);

static inline plane operand_plane(const weft_operand *operand, const weft_axes *axes, size_t index,
                                  size_t element_bytes) {
    char *first = (char *)operand->memory + weft_operand_at(operand, axes, index) * (ptrdiff_t)element_bytes;
    return (plane){first, operand->row_stride, operand->col_stride};
}

#endif
