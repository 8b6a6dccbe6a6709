/* OpenCL C to PTX, by clang and libclc. Nothing here needs the driver.
 *
 * The PTX follows three conventions. A __local parameter is a 64-bit byte offset, a multiple of 128, into the
 * launch's dynamic shared memory. A __constant pointer is a global address. The grid is OpenCL's groups, in a
 * launch of rank 1, until opencl_c_specialise says otherwise. */
#ifndef BACKENDS_CUDA_OPENCL_C_H
#define BACKENDS_CUDA_OPENCL_C_H

#include <weft/backend.h>

/* Finds clang and libclc, and runs nothing. With WEFT_UNSUPPORTED, whose message says what to install, comes
 * the same in a few words, as a constant string; otherwise *advice is NULL. */
weft_status opencl_c_find(const char **advice);

/* Gives the text that `weft compile` writes, through the build cache. `architecture` is 80 for sm_80. The
 * caller frees *ptx. */
weft_status opencl_c_compile(const weft_source *source, int architecture, char **ptx);

/* Whether the text calls get_work_dim, so that ranks other than 1 need a copy of their own. */
bool opencl_c_reads_rank(const char *ptx);

/* A copy for launches of that rank in which OpenCL's axis `wide` (0, 1 or 2) is exchanged with the grid's x,
 * which alone may exceed 65535 groups. A block's axes are not exchanged. The caller frees *out. */
weft_status opencl_c_specialise(const char *ptx, int rank, int wide, char **out);

#endif
