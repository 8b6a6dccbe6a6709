/* The conformance suite: what every device must do, through the public API alone. */
#ifndef WEFT_SUITE_H
#define WEFT_SUITE_H

#include "check.h"
#include "element.h"
#include "layout.h"
#include "random.h"

typedef enum suite_size { SUITE_TINY, SUITE_NORMAL, SUITE_LARGE } suite_size;

#define SUITE_MAX_PEERS 2

typedef struct suite_target {
    weft_device *device;
    weft_queue *queue;
} suite_target;

typedef struct suite_state {
    suite_size size;
    bool lacks_16_bit;      /* the device must refuse 16-bit products, instead of doing them */
    weft_language language; /* of the running subject, if it has one */
    const weft_device_info *info;
    weft_device *device;
    weft_queue *queue;
    suite_target peers[SUITE_MAX_PEERS]; /* other devices, whose buffers the queue must take too */
    size_t peer_count;
} suite_state;

extern suite_state suite;

/* A count or a length, by the size of the run. */
static inline size_t suite_scale(size_t tiny, size_t otherwise) {
    return suite.size == SUITE_TINY ? tiny : otherwise;
}

/* Whether to use the shapes that a large GPU's largest kernels need, which take a CPU too long. */
static inline bool suite_is_big(void) {
    return suite.size == SUITE_LARGE || (suite.info->is_gpu && suite.size == SUITE_NORMAL);
}

/* The types that the device's built-ins take, round and round: all of them, or the floating ones. */
weft_dtype suite_number_type(size_t index);
weft_dtype suite_real_type(size_t index);
size_t suite_number_type_count(void);
size_t suite_real_type_count(void);

/* Buffers of u32 on the suite's device. Both return when the work is done. */
weft_view suite_upload(const uint32_t *values, size_t count);
void suite_expect(weft_queue *queue, weft_view view, const uint32_t *want);

/* Random numbers and their inclusive sums, for the caller to free. */
uint32_t *suite_random_words(size_t count);
uint32_t *suite_running_sums(const uint32_t *values, size_t count);

/* Each list ends with a case that has no name. */
extern const check_case device_cases[], copy_cases[], convert_cases[], add_cases[], scan_cases[],
    reduce_cases[], accuracy_cases[], matmul_cases[], gemm_cases[], queue_cases[], buffer_cases[],
    thread_cases[], refusal_cases[], large_cases[], tensor_cases[], half_cases[], split_cases[],
    workspace_cases[], host_cases[], host_float_cases[], busy_cases[], rounding_cases[];

/* For the user's own kernels. Those of launch, sharing, misuse and source run once in each C language. */
extern const check_case cl_numeric_cases[], cl_local_cases[], cl_language_cases[], cu_language_cases[],
    ptx_cases[], launch_cases[], sharing_cases[], misuse_cases[], source_cases[], for_cases[], vast_cases[],
    body_cases[], aggregate_cases[], expression_sharing_cases[], mistake_cases[], lack_cases[];

#endif
