/* The rows of the sets that time built-ins by size, as one table. */
#ifndef PEERS_SERIES_H
#define PEERS_SERIES_H

#include "tools/peers/options.h"

/* A row for each combination of its kinds, types, operators and sizes. */
typedef struct series {
    unsigned set;
    unsigned kinds, types, ops;   /* a bit for each; no types means f32, and no operators the sum */
    const size_t *lengths;        /* of whole operands; this list and the next two end with a 0 */
    const size_t *row_lengths;    /* if not NULL, an operand is as many such rows as fit in its length */
    const matrix_shape *matrices; /* of transposing copies, which have no lengths */
    size_t in_offset, out_offset;
    bool on_host;
    bool against_copy; /* rather than the usual peer */
    bool is_model;     /* the user's own sizes take the place of this series', and the others are left out */
} series;

/* Ends with one that has no kinds. */
extern const series SERIES[];

#endif
