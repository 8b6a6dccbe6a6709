/* Compiled once for each tier and element type, into the table that KERNEL_SET names. */
#include "kernels/cpu/add.h"
#include "kernels/cpu/reduce.h"
#include "kernels/cpu/reduce_columns.h"
#include "kernels/cpu/scan.h"
#include "kernels/cpu/scan_columns.h"
#if ELEMENT_IS_FLOAT
#include "kernels/cpu/matmul.h"
#include "kernels/cpu/matmul_direct.h"
#endif

const kernel_set KERNEL_SET = {
    .element_bytes = sizeof(element),
    .add = add_plane,
    .reduce_rows = reduce_rows,
    .reduce_columns = reduce_columns,
    .scan_rows = scan_rows,
    .scan_columns = scan_columns,
    .scan_carry_add = scan_carry_add,
#if ELEMENT_IS_FLOAT
    .matmul_tile_cols = TILE_COLS,
    .matmul_tiles = matmul_tiles,
    .matmul_tiny = matmul_tiny,
    .matmul_dots = matmul_dots,
    .matmul_join = matmul_join,
#if !VECTOR_HAS_FMA
    .matmul_emulated = matmul_emulated,
#endif
#endif
};
