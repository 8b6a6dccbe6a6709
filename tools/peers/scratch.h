/* A temporary folder, and whole files in it. */
#ifndef PEERS_SCRATCH_H
#define PEERS_SCRATCH_H

#include "tools/bench/status.h"

#include <limits.h>

WEFT_BEGIN_DECLS

typedef struct scratch_path {
    char text[PATH_MAX];
} scratch_path;

bench_status scratch_create(scratch_path *folder);

/* Removes the folder and all that it holds. */
void scratch_remove(const scratch_path *folder);

/* A name that is too long gives "", which nothing opens. */
scratch_path scratch_join(const scratch_path *folder, const char *name);

/* The path of a file in this program's own folder. */
bench_status scratch_beside_program(const char *name, scratch_path *out);

bench_status scratch_write(const scratch_path *file, const void *data, size_t bytes);

/* A NUL follows the contents, and is not counted. The caller frees *data, even after a failure. */
bench_status scratch_read(const scratch_path *file, char **data, size_t *bytes);

WEFT_END_DECLS

#endif
