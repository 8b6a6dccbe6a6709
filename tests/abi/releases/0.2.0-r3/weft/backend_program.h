/* The part of the plugin ABI that describes the user's own kernels; backend.h has the slots and the rules.
 * weft_parameter, weft_argument and weft_process_result never change; the others grow only at the end. */
#ifndef WEFT_BACKEND_PROGRAM_H
#define WEFT_BACKEND_PROGRAM_H

#include <weft/program.h>

WEFT_BEGIN_DECLS

typedef struct weft_backend_program weft_backend_program;
typedef struct weft_backend_kernel weft_backend_kernel;

/* Made only by the core. It lives until its program has been destroyed. Lists end with NULL. */
typedef struct weft_source {
    weft_language language;
    const char *name; /* for messages */
    /* With no byte-order mark, and each line ended by \n. In the two C languages it starts with the -D and -U
     * options, as directives, and a #line that restores the user's name and line numbers. */
    const char *text;
    /* Where #include looks, in order: absolute paths of folders that exist. There is at least one. */
    const char *const *folders;
    /* The other options. For OpenCL C, each is -w, -Werror or a -cl- option, and needs no quoting. */
    const char *const *flags;
    /* Hex digits, which differ whenever any of the above or an included file may. */
    const char *digest;
} weft_source;

typedef struct weft_compile_task {
    const weft_source *source;
    const char *target;
    const char *const *instances; /* as weft_compile's, but never NULL */
} weft_compile_task;

typedef enum weft_parameter_kind {
    WEFT_PARAMETER_EITHER, /* a value or a global pointer: the compiler does not tell which */
    WEFT_PARAMETER_VALUE,
    WEFT_PARAMETER_GLOBAL,
    WEFT_PARAMETER_CONSTANT,
    WEFT_PARAMETER_LOCAL
} weft_parameter_kind;

enum weft_parameter_flag { WEFT_PARAMETER_POINTS_TO_CONST = 1 << 0 };

typedef struct weft_parameter {
    weft_parameter_kind kind;
    uint32_t flags;   /* of weft_parameter_flag */
    size_t bytes;     /* of a value, or 0 if unknown */
    const char *name; /* or NULL */
    /* The value's type, or what the pointer points to, with no qualifier: "float", "uint4", "unsigned long",
     * "struct point". NULL if unknown. The core compares those that it knows with the argument's. */
    const char *type;
} weft_parameter;

enum weft_kernel_flag {
    WEFT_KERNEL_EXTRA_LOCAL = 1 << 0 /* one weft_local may follow the parameters' arguments */
};

/* What the core checks a launch against. A limit of 0 is no limit. */
typedef struct weft_kernel_facts {
    uint32_t size, flags; /* sizeof(weft_kernel_facts); of weft_kernel_flag */
    size_t parameter_count;
    const weft_parameter *parameters;
    size_t max_group_size, max_local[3];
    size_t required_local[3]; /* zeros, unless the kernel demands one group size */
    uint64_t max_groups[3];
    /* What the kernel takes of the device's local_memory_bytes by itself. Each weft_local but the last is
     * rounded up to a multiple of local_alignment, and added to that. */
    uint64_t local_bytes, local_alignment;
    uint64_t max_constant_bytes; /* of one argument */
    uint64_t offset_alignment;   /* a power of two that each argument's offset_bytes is a multiple of */
} weft_kernel_facts;

typedef enum weft_argument_kind {
    WEFT_ARGUMENT_VALUE,  /* `bytes` at `value`, which may have any alignment */
    WEFT_ARGUMENT_MEMORY, /* `bytes` from `offset_bytes` in `memory`; all 0 for a null pointer */
    WEFT_ARGUMENT_LOCAL   /* `bytes` of local memory, which may be 0 */
} weft_argument_kind;

typedef struct weft_argument {
    weft_argument_kind kind;
    size_t bytes;
    const void *value;
    uintptr_t memory; /* a weft_memory */
    size_t offset_bytes;
} weft_argument;

/* No size is 0, and those past `rank` are 1. */
typedef struct weft_launch_task {
    weft_backend_kernel *kernel;
    int32_t rank;
    size_t groups[3], local[3];
    size_t argument_count;
    const weft_argument *arguments;
} weft_launch_task;

/* What a program that has ended wrote. Both texts end with a NUL, and the caller frees them. */
typedef struct weft_process_result {
    bool succeeded;
    char *output, *errors;
} weft_process_result;

typedef enum weft_file_kind {
    WEFT_FILE_DATA,
    WEFT_FILE_PROGRAM, /* searched for along $PATH */
    WEFT_FILE_LIBRARY  /* searched for where the dynamic loader would */
} weft_file_kind;

WEFT_END_DECLS

#endif
