/* C++ names: reading mangled symbols, and comparing the ways that people spell a kernel. */
#ifndef BACKENDS_CUDA_SYMBOL_H
#define BACKENDS_CUDA_SYMBOL_H

#include "backends/cuda/ptx.h"

/* Gives each entry with a mangled symbol its name, its signature and its parameters' types. Without
 * libstdc++ they stay as they are. */
weft_status symbol_describe(ptx *self);

/* The one entry of that symbol, name or signature. *out is NULL if there is none; overloads are a failure. */
weft_status symbol_find(ptx *self, const char *name, ptx_entry **out);

/* Whether the two differ in no more than white space, and a leading & or ::. */
bool symbol_same_name(const char *name, const char *other);

#endif
