#ifndef BACKENDS_CUDA_MATMUL_PACK_H
#define BACKENDS_CUDA_MATMUL_PACK_H

#include "backends/cuda/matmul.h"

enum { PACKED_TILE = 128 }; /* the usual side of the tiles that packed inputs go to */

/* The workspace that the inputs need to become `element`s fit for tensor cores; 0 if they already are. */
uint64_t pack_bytes(product self, matmul_element element);

/* Packs the inputs that need it into that much memory, and points the product at the result. */
weft_status pack_submit(product *self, matmul_element element, weft_memory to);

/* Packs and multiplies on tensor cores, in panels if the product is too large for one go. A panel for
 * which there is no workspace goes to the plain kernel. */
weft_status panels_submit(const product *self, matmul_element element);

#endif
