/* What a PTX file says about its kernels, whoever wrote it. The driver's assembler judges all the rest. */
#ifndef BACKENDS_CUDA_PTX_H
#define BACKENDS_CUDA_PTX_H

#include <weft/backend.h>

#include "backends/cuda/ptx_token.h"

/* sm_90a is {90, 'a'}, and sm_80 is {80, 0}. */
typedef struct ptx_target {
    int architecture;
    char suffix;
} ptx_target;

typedef struct ptx_entry {
    const char *symbol;
    const char *name;      /* as the source spells it, once something has told; until then the symbol */
    const char *signature; /* the name with its parameters' types, or NULL */
    size_t parameter_count;
    weft_parameter *parameters;
    bool needs_opencl;               /* it has a parameter that only NVIDIA's OpenCL driver can pass */
    size_t required[3], max_threads; /* zeros where it does not say */
    struct ptx_entry *next;
} ptx_entry;

/* One in the module's scope, in global or constant memory. */
typedef struct ptx_variable {
    ptx_token name;
    const char *start, *initialiser, *end; /* without an initialiser, that is `end` */
    bool is_global;
    bool is_used; /* by a function or an initialiser; set by ptx_mark_used */
    struct ptx_variable *next;
} ptx_variable;

/* A kernel's or a function's. */
typedef struct ptx_body {
    ptx_token name;
    const char *start, *end; /* inside the braces */
    struct ptx_body *next;
} ptx_body;

/* The lists are in the text's order. Two entries share a symbol where a header gives it two names. */
typedef struct ptx {
    const char *origin; /* for messages */
    const char *text;   /* as the driver takes it */
    weft_language language;
    ptx_token version;
    ptx_target target;
    ptx_entry *entries;
    ptx_variable *variables;
    ptx_body *bodies;
    struct ptx_block *blocks;
} ptx;

/* Reads the text, with the header of `weft compile` if it has one. `origin` must outlive the result, which is
 * to be destroyed even after a failure. */
weft_status ptx_parse(const char *text, const char *origin, ptx *out);
void ptx_destroy(ptx *self);

/* Zeroed memory, and a copy with a NUL, that go with the ptx. NULL after a failure that has been reported. */
void *ptx_allocate(ptx *self, size_t bytes);
char *ptx_copy(ptx *self, const char *text, size_t length);

ptx_entry *ptx_find_symbol(const ptx *self, const char *symbol);

/* Gives the entry one more name, in a copy that follows it. */
weft_status ptx_add_name(ptx *self, ptx_entry *entry, ptx_entry **copy);

weft_status ptx_mark_used(ptx *self);

/* "sm_90a" in any letter case. */
bool ptx_read_target(const char *text, size_t length, ptx_target *out);

#endif
