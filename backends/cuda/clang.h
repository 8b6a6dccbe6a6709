/* Finding clang and libclc, and running them. */
#ifndef BACKENDS_CUDA_CLANG_H
#define BACKENDS_CUDA_CLANG_H

#include <weft/backend.h>

#define CLANG_LIBCLC "nvptx64--nvidiacl.bc"
#define CLANG_PACKAGES "clang and libclc of one version, 14 or newer (on Debian 12, clang-15 and libclc-15)"

typedef struct clang_file {
    char *path, *stamp;
} clang_file;

typedef struct clang_tools {
    clang_file program, libclc;
} clang_tools;

/* As opencl_c_find. The caller calls clang_forget, after a failure too. */
weft_status clang_find(clang_tools *tools, const char **advice);
void clang_forget(clang_tools *tools);

/* The newest architecture that every supported clang knows and that this one can run. */
int clang_architecture(int architecture);

/* `text`, in place of the source's own and with what it needs of libclc, to LLVM's text, not yet optimised.
 */
weft_status clang_to_ir(const clang_tools *tools, const weft_source *source, int architecture,
                        const char *text, char **ir);
weft_status clang_to_ptx(const clang_tools *tools, const weft_source *source, int architecture,
                         const char *ir, char **ptx);

#endif
