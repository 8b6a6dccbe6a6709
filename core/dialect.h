/* An expression is C, but a device may have only a C++ compiler. */
#ifndef CORE_DIALECT_H
#define CORE_DIALECT_H

#include <stdio.h>

/* Writes the text with the same lines, but with C++'s own keywords renamed and each shift's count masked, as
 * kernels/expression/cuda_c.cuh expects. */
void dialect_write(FILE *out, const char *text, size_t length);

#endif
