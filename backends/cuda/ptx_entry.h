/* A kernel's signature in PTX. */
#ifndef BACKENDS_CUDA_PTX_ENTRY_H
#define BACKENDS_CUDA_PTX_ENTRY_H

#include "backends/cuda/ptx.h"

/* From the kernel's name to the brace or semicolon that ends its signature, where *at is left. */
weft_status ptx_entry_read(ptx *self, ptx_token *at, ptx_entry *out);

/* Fails with the file's name, the token's line and what was expected there. */
weft_status ptx_expected(const ptx *self, ptx_token found, const char *what);

#endif
