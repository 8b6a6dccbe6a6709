/* The comment lines that `weft compile` puts before its PTX. Users store these files, so every later release
 * must read format 1:
 *
 *     // weft-ptx 1
 *     // weft language opencl-c                or cuda-c
 *     // weft kernel SYMBOL X Y Z NAME         the required group size or 0 0 0, and the source's name for it
 *     // weft parameter KIND CONST NAME TYPE   for each parameter of the kernel above
 *     // weft end
 *
 * KIND is value, global, constant, local or either. CONST is const or -, and an unknown NAME or TYPE is -.
 * Each line's last field runs to its end. A symbol has one kernel line for each of its names. */
#ifndef BACKENDS_CUDA_PTX_HEADER_H
#define BACKENDS_CUDA_PTX_HEADER_H

#include <stdio.h>

#include "backends/cuda/ptx.h"

/* Refuses a format that this release does not know. */
weft_status ptx_header_check(const char *text, const char *origin);

/* Adds what the header of `text` says, if it has one, to what the entries themselves said. */
weft_status ptx_header_apply(const char *text, ptx *self);

/* The lines, in that order. An unknown name or type is empty. */
void ptx_header_begin(weft_language language, FILE *out);
void ptx_header_add_kernel(ptx_token symbol, const size_t required[3], ptx_token name, FILE *out);
void ptx_header_add_parameter(weft_parameter_kind kind, bool is_const, ptx_token name, ptx_token type,
                              FILE *out);
void ptx_header_end(FILE *out);

/* A header for the entries of CUDA C, and then `text`. The caller frees *out. */
weft_status ptx_header_write(const ptx *self, const char *text, char **out);

#endif
