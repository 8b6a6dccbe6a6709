/* The conformance suite: what every device must do, through the public API alone. */
#ifndef WEFT_SUITE_H
#define WEFT_SUITE_H

#include "check.h"
#include "element.h"
#include "layout.h"
#include "random.h"

typedef enum suite_size { SUITE_TINY, SUITE_NORMAL, SUITE_LARGE } suite_size;

typedef enum suite_builtin {
    SUITE_NO_BUILTIN,
    SUITE_ADD,
    SUITE_SCAN,
    SUITE_REDUCE,
    SUITE_MATMUL,
    SUITE_CONVERT,
    SUITE_BUILTIN_END
} suite_builtin;

#define SUITE_MAX_PEERS 2
#define SUITE_TYPE(dtype) (UINT32_C(1) << (dtype))
#define SUITE_16_BIT (SUITE_TYPE(WEFT_F16) | SUITE_TYPE(WEFT_BF16))

typedef struct suite_target {
    weft_device *device;
    weft_queue *queue;
} suite_target;

typedef struct suite_state {
    suite_size size;
    uint64_t seed;
    bool may_be_partial;               /* the device need have no more than the plugin ABI requires */
    uint32_t takes[SUITE_BUILTIN_END]; /* the SUITE_TYPEs of each built-in; it must refuse the others */
    uint32_t types;                    /* those that the running case goes round */
    /* Runs the case whose name is put after it on this device, in another process of this program. */
    const char *const *command;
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

static inline bool suite_takes(suite_builtin builtin, weft_dtype dtype) {
    return suite.takes[builtin] & SUITE_TYPE(dtype);
}

/* Opens the device and its queue, and expects every built-in of it. */
weft_status suite_open(const char *selector);

/* False unless the selector names another device that opens. */
bool suite_add_peer(const char *selector);
/* The backend's next device and cpu, as far as they exist. */
void suite_add_usual_peers(void);
void suite_close(void);

/* Keeps the running case to the types of that built-in, and skips it if the device has none. */
void suite_use(suite_builtin builtin);
void suite_use_every_type(void);

/* The case's types of 32 and 64 bits, round and round: all, or the floating ones. With none it is skipped. */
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
    workspace_cases[], host_cases[], host_float_cases[], busy_cases[], rounding_cases[], interop_cases[];

/* For the user's own kernels. Those of launch, sharing, misuse and source run once in each C language. */
extern const check_case cl_numeric_cases[], cl_local_cases[], cl_language_cases[], cu_language_cases[],
    ptx_cases[], launch_cases[], sharing_cases[], misuse_cases[], source_cases[], for_cases[], vast_cases[],
    body_cases[], aggregate_cases[], expression_sharing_cases[], mistake_cases[], lack_cases[];

#endif
