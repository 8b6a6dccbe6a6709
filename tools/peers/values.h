/* The values of weft-peers' options. Each function returns EXIT_SUCCESS, or says what is wrong with `text`
 * and returns EXIT_USAGE. */
#ifndef PEERS_VALUES_H
#define PEERS_VALUES_H

#include "tools/bench/work.h"

#define PROGRAM "weft-peers"

enum { MAX_SHAPES = 256 };

typedef struct matrix_shape {
    size_t rows, cols, batch;
} matrix_shape;

/* Sets the bit of the one among `count` things that is called `text`. */
int value_name(unsigned *bits, const char *what, const char *text, const char *(*name_of)(unsigned),
               unsigned count);

int value_number(size_t *out, const char *option, const char *text, size_t most);

/* IN[,OUT] */
int value_offsets(size_t out[2], const char *text);

/* A[..B], where a size may be written as 2^K, 2^K+N or 2^K-N. */
int value_range(size_t out[2], const char *option, const char *text);

/* These append to a list that ends with a 0 and has room for MAX_SHAPES before it. A range gives its start,
 * and each doubling up to its end. */
int value_lengths(size_t *list, const char *option, const char *text);
int value_matrix(matrix_shape *list, const char *text);

/* These append products to a list of `*count`. */
int value_shape(bench_work list[MAX_SHAPES], size_t *count, const char *text);
int value_cubes(bench_work list[MAX_SHAPES], size_t *count, const char *text);

#endif
