/* The kernels of a program and their parameters. A driver tells these only of a program that it built from
 * source, so the build cache keeps them beside the binary. */
#ifndef BACKENDS_OPENCL_SIGNATURE_H
#define BACKENDS_OPENCL_SIGNATURE_H

#include "backends/opencl/driver.h"

/* The kind of an image or a sampler, which no argument can fill. */
#define PARAMETER_OPAQUE WEFT_PARAMETER_EITHER

typedef struct signature {
    char *name;
    size_t parameter_count;
    weft_parameter *parameters; /* each owns its name and type, and neither is NULL */
} signature;

typedef struct signature_list {
    size_t count;
    signature *kernels;
} signature_list;

/* In full, it needs a program built with -cl-kernel-arg-info, and leaves 0 bytes to a value whose type is not
 * built in. Otherwise the parameters are only counted. The caller releases the list even after a failure. */
weft_status signatures_query(cl_program program, bool in_full, signature_list *out);

/* The list as a text, for the caller to free; NULL without memory. */
char *signatures_print(const signature_list *list);

/* False, with an empty list, if signatures_print did not write the text or memory ran out. */
bool signatures_parse(const char *printed, signature_list *out);

/* The size of a built-in scalar or vector type, else 0. */
size_t type_bytes(const char *type);

void signature_drop_parameters(signature *kernel);

/* Leaves the list empty. */
void signatures_release(signature_list *list);

#endif
