#include "tools/check/probe.h"

#include "suite.h"

/* Every case of the normal size fits a device with this much. */
#define AMPLE_MEMORY_BYTES ((uint64_t)1 << 30)
#define AMPLE_BUFFER_BYTES ((uint64_t)1 << 28)

/* The core's own words for each thing that it refuses. */
static char refusals[SUITE_BUILTIN_END][WEFT_F64 + 1][200];

/* The core checks the type of empty work too, and then calls no slot. */
static weft_status call_empty(suite_builtin builtin, weft_dtype dtype) {
    weft_view none = weft_host_matrix(NULL, dtype, 0, 0);
    switch (builtin) {
    case SUITE_ADD: return weft_add(suite.queue, none, none, none);
    case SUITE_SCAN: return weft_scan(suite.queue, WEFT_SUM, WEFT_INCLUSIVE, none, none);
    case SUITE_REDUCE: return weft_reduce(suite.queue, WEFT_SUM, none, weft_host_vector(NULL, dtype, 0));
    case SUITE_MATMUL: return weft_matmul(suite.queue, none, none, none);
    default: return weft_convert(suite.queue, none, none);
    }
}

/* Without the call's name, since matmul and gemm refuse alike. */
static const char *last_reason(void) {
    return weft_last_error() + strcspn(weft_last_error(), ":");
}

void probe_builtins(void) {
    suite.may_be_partial = true;
    for (suite_builtin builtin = SUITE_ADD; builtin < SUITE_BUILTIN_END; builtin++) {
        suite.takes[builtin] = 0;
        for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++) {
            if (call_empty(builtin, dtype) == WEFT_OK)
                suite.takes[builtin] |= SUITE_TYPE(dtype);
            else
                snprintf(refusals[builtin][dtype], sizeof refusals[builtin][dtype], "%s", last_reason());
        }
    }
}

static bool is_refusal(const char *reason) {
    for (suite_builtin builtin = SUITE_ADD; builtin < SUITE_BUILTIN_END; builtin++)
        for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++)
            if (strcmp(refusals[builtin][dtype], reason) == 0)
                return true;
    return false;
}

bool probe_excuses(weft_status status) {
    bool is_small =
        suite.info->memory_bytes < AMPLE_MEMORY_BYTES || suite.info->max_buffer_bytes < AMPLE_BUFFER_BYTES;
    if (status == WEFT_OUT_OF_MEMORY)
        return is_small && suite.size != SUITE_TINY;
    return status == WEFT_UNSUPPORTED && is_refusal(last_reason());
}
