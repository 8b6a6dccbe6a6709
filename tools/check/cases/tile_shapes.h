/* For each of Hopper's 16-bit kernels, a dense product that reaches it on an H100 and ends inside a tile. The
 * suite multiplies these, and tests/cuda/product.c checks that they do reach those kernels. */
#ifndef WEFT_SUITE_TILE_SHAPES_H
#define WEFT_SUITE_TILE_SHAPES_H

#include <stdbool.h>
#include <stddef.h>

static const struct tile_shape {
    size_t m, n, k;
    bool transposes_a, transposes_b;
    const char *kernel;
} tile_shapes[] = {
    {784, 1752, 408, false, true, "paired_128x128"},   {1800, 1032, 344, false, true, "paired_128x160"},
    {1808, 1288, 344, false, false, "paired_128x192"}, {2056, 1368, 344, false, true, "paired_128x256"},
    {1048, 904, 584, true, true, "paired_128x80"},     {1032, 1128, 520, false, true, "paired_128x96"},
    {840, 584, 648, false, false, "paired_64x128"},    {208, 216, 1048, false, false, "paired_64x64"},
    {784, 1736, 328, false, false, "wgmma_128x128"},   {1872, 1032, 352, true, true, "wgmma_128x160"},
    {2080, 2840, 328, false, true, "wgmma_128x192"},   {2104, 3608, 336, false, true, "wgmma_128x256"},
    {1176, 776, 352, false, false, "wgmma_128x80"},    {904, 1288, 328, false, true, "wgmma_128x96"},
    {920, 520, 328, true, false, "wgmma_64x128"},      {208, 216, 328, false, true, "wgmma_64x64"},
};

#endif
