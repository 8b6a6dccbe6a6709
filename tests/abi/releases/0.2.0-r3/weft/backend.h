/* The plugin ABI. A backend is a shared library that exports weft_backend_entry and links nothing of
 * Weft's. The core checks arguments, pools memory, stages host data and resolves overlap, so a slot only
 * ever sees valid, non-empty work on its own device's memory.
 *
 * Growth. weft_host, weft_backend, weft_offer, weft_call, weft_wrapping and the *_task structs grow only at
 * the end; weft_axes and weft_operand never change. What a plugin's table or offer is too short to hold
 * counts as zero, and zero always means what the plugin did before the field existed. The core sends a new
 * kind of work (a type, an operator, a field that changes the result) only to a plugin that has asked for it.
 * A plugin that uses something newer than the oldest core it serves checks weft_host.revision first.
 *
 * Failure. A slot that fails returns host->fail(...), and keeps nothing that it has made. It returns
 * WEFT_DEVICE_LOST only when the device will run nothing more; the core then refuses all later work.
 *
 * Threads. Any slot may be called on any thread, and several at once, with two exceptions: slots that
 * take a weft_call run one at a time for each queue, and nothing is in use while it is destroyed. */
#ifndef WEFT_BACKEND_H
#define WEFT_BACKEND_H

#include <weft/backend_program.h>
#include <weft/builtins.h>
#include <weft/device.h>

WEFT_BEGIN_DECLS

/* A plugin with another number is not loaded. Growth does not change it. */
#define WEFT_BACKEND_ABI 1
/* Rises with each release in which anything here grows. */
#define WEFT_BACKEND_REVISION 3

/* The plugin defines these three structs, if it needs them. The core only passes them back. */
typedef struct weft_backend_device weft_backend_device;
typedef struct weft_backend_queue weft_backend_queue;
typedef struct weft_backend_event weft_backend_event;

/* The plugin's name for one allocation: an address or a handle, never 0. */
typedef uintptr_t weft_memory;

/* ---- Offering devices */

/* A device of higher rank is preferred. Values between these are allowed. */
enum weft_rank {
    WEFT_RANK_LAST = 0,
    WEFT_RANK_HOST = 100,
    WEFT_RANK_CPU_DRIVER = 200, /* with no link to cross, so the core stages host arrays in larger pieces */
    WEFT_RANK_PORTABLE_GPU = 300,
    WEFT_RANK_NATIVE_GPU = 400
};

enum weft_offer_flag {
    WEFT_OFFER_GPU = 1 << 0,
    /* A weft_memory is a host address, and any host address will do as one (aligned to its elements
     * only), so nothing is staged. For synchronous backends alone. */
    WEFT_OFFER_HOST_MEMORY = 1 << 1,
    /* That built-in takes any strides. Without its flag, every operand is dense and row-major. */
    WEFT_OFFER_STRIDED_ADD = 1 << 2,
    WEFT_OFFER_STRIDED_SCAN = 1 << 3,
    WEFT_OFFER_STRIDED_REDUCE = 1 << 4,
    WEFT_OFFER_STRIDED_MATMUL = 1 << 5,
    WEFT_OFFER_STRIDED_CONVERT = 1 << 6,
    /* Its OpenCL C compiler takes -cl-fp32-correctly-rounded-divide-sqrt. */
    WEFT_OFFER_EXACT_DIVIDE = 1 << 7,
    /* A group's work-items run one after another, as on a CPU, so a loop in a group of one is fastest. */
    WEFT_OFFER_SERIAL_GROUPS = 1 << 8,
    /* A weft_memory is an address in the device's own space, so two of them may name the same bytes. A
     * wrapped one is aligned to its elements only. */
    WEFT_OFFER_ADDRESSES = 1 << 9
};

#define WEFT_DTYPE_BIT(dtype) (UINT64_C(1) << (dtype))

/* One device. The fields that weft_device_info also has are shown to the user there. */
typedef struct weft_offer {
    uint32_t size;    /* sizeof(weft_offer) */
    uint32_t ordinal; /* the INDEX of its selector, and device_open's argument */
    uint32_t rank;    /* at most the backend's best_rank */
    uint32_t flags;   /* of weft_offer_flag */
    const char *name, *architecture, *driver;
    uint32_t features; /* the core adds WEFT_FEATURE_EXPRESSIONS where a C language can be built */
    uint32_t compute_units, max_group_size;
    uint64_t memory_bytes, max_buffer_bytes; /* the core allocates no more than these */
    uint64_t local_memory_bytes;
    uint8_t uuid[16];
    /* The WEFT_DTYPE_BITs of the input types that each built-in takes. The core refuses the rest. */
    uint64_t add_dtypes, scan_dtypes, reduce_dtypes, matmul_dtypes;
    /* The float types that convert takes, any of them to any other. A device that converts between f32 and a
     * 16-bit type, multiplies f32, and takes strides in both, need not list that type in matmul_dtypes: the
     * core then widens such products to f32 in panels. */
    uint64_t convert_dtypes;
    const char *advice; /* NULL, or what to install for the languages that it lacks */
    /* Since revision 3: the DLDeviceType of its native memory, whose device_id is `ordinal`; 0 for none. With
     * WEFT_OFFER_HOST_MEMORY it is kDLCPU, whatever stands here. */
    uint64_t dlpack_type;
} weft_offer;

typedef struct weft_discovery weft_discovery;

/* ---- Describing work. A task lives only until its slot returns. */

/* Where the work goes. Either is NULL if the plugin has no slot that makes one. */
typedef struct weft_call {
    weft_backend_device *device;
    weft_backend_queue *queue;
} weft_call;

/* The axes that a task repeats over, outermost first. The core drops axes of length 1 and merges those
 * that it can, so dense operands always arrive with rank 1. A task with nothing to repeat over has one
 * axis, of length 1 and stride 1. */
typedef struct weft_axes {
    int32_t rank; /* 1 to WEFT_MAX_RANK */
    size_t count; /* the product of the shape */
    size_t shape[WEFT_MAX_RANK];
} weft_axes;

/* Offsets and strides count elements. An input's strides may be negative or 0. An output's strides along
 * the axes are positive and descend; its col_stride and row_stride may be negative. */
typedef struct weft_operand {
    weft_memory memory;
    size_t offset;
    ptrdiff_t strides[WEFT_MAX_RANK]; /* along the task's axes */
    ptrdiff_t row_stride;             /* from one row of a matrix to the next */
    ptrdiff_t col_stride;             /* from one element of a row, scanned or of a matrix, to the next */
} weft_operand;

#ifdef __cplusplus
#define WEFT_SIGNED(size) static_cast<ptrdiff_t>(size)
#else
#define WEFT_SIGNED(size) ((ptrdiff_t)(size))
#endif

/* Where the index-th of axes->count repeats starts, in elements from the start of the operand's memory. */
static inline ptrdiff_t weft_operand_at(const weft_operand *operand, const weft_axes *axes, size_t index) {
    ptrdiff_t at = WEFT_SIGNED(operand->offset);
    for (int32_t axis = axes->rank - 1; axis > 0; axis--) {
        at += WEFT_SIGNED(index % axes->shape[axis]) * operand->strides[axis];
        index /= axes->shape[axis];
    }
    return at + WEFT_SIGNED(index) * operand->strides[0];
}
#undef WEFT_SIGNED

/* Rows of bytes, between the host and the device. Both pitches are at least row_bytes. The host memory stays
 * valid until the work is done. If it is pinned, earlier work may still write it, so it must be touched only
 * at the transfer's turn in the queue. */
typedef struct weft_transfer_task {
    void *host;
    weft_memory memory;
    size_t offset_bytes;
    size_t rows, row_bytes;
    size_t host_pitch, memory_pitch;
} weft_transfer_task;

/* `from` and `to` share no byte, though they may interleave in one allocation. A fill is a copy whose
 * `from` has strides of 0. */
typedef struct weft_copy_task {
    size_t element_bytes; /* 1, 2, 4 or 8 */
    weft_axes axes;
    weft_operand from, to;
} weft_copy_task;

/* Each input is either exactly `out` or shares no byte with it. */
typedef struct weft_add_task {
    weft_dtype dtype;
    weft_axes axes;
    weft_operand a, b, out;
} weft_add_task;

/* axes.count rows of `length` elements. `in` is either exactly `out` or shares no byte with it. */
typedef struct weft_scan_task {
    weft_dtype dtype;
    weft_op op;
    weft_scan_kind kind;
    size_t length;
    weft_axes axes;
    weft_operand in, out;
} weft_scan_task;

/* axes.count rows of `length` elements, each to one element of `out`, which shares no byte with `in`. */
typedef struct weft_reduce_task {
    weft_dtype dtype;
    weft_op op;
    size_t length;
    weft_axes axes;
    weft_operand in, out;
} weft_reduce_task;

/* axes.count products c (m x n) = alpha a (m x k) b (k x n) + beta c. alpha, m, n and k are not 0, and c
 * shares no byte with a or b. Where beta is 0, c must not be read; elsewhere the result is the sum of
 * the two terms, so that alpha multiplies the finished a b. Where the plugin takes strides, the core has
 * transposed the product so that c's col_stride is its smaller one, and so that n is 1 only if m is. The
 * stride along a length of 1 is 1. */
typedef struct weft_matmul_task {
    weft_dtype dtype, c_dtype; /* c_dtype is dtype, or f32 for 16-bit inputs */
    weft_precision precision;  /* WEFT_PRECISION_IEEE's way is always allowed */
    double alpha, beta;        /* exact in f32, unless dtype is f64 */
    size_t m, n, k;
    weft_axes axes;
    weft_operand a, b, c;
} weft_matmul_task;

/* The two types differ, and `from` and `to` share no byte. */
typedef struct weft_convert_task {
    weft_dtype from_dtype, to_dtype;
    weft_axes axes;
    weft_operand from, to;
} weft_convert_task;

/* ---- Another library's memory */

enum weft_wrapping_flag {
    WEFT_WRAPPING_READ_ONLY = 1 << 0,   /* the core refuses it as an output */
    WEFT_WRAPPING_HOST_ADDRESS = 1 << 1 /* with WEFT_OFFER_ADDRESSES: a host view may name the same bytes */
};

/* Arrives as zeros. */
typedef struct weft_wrapping {
    weft_memory memory;
    uint32_t flags; /* of weft_wrapping_flag */
    /* Where a handle names a part of another: the whole, and where the part starts in it. The core finds
     * overlap by these. Neither is read with WEFT_OFFER_ADDRESSES. */
    weft_memory whole;
    size_t start_bytes;
} weft_wrapping;

/* ---- What the core offers a plugin. The table lives until exit. */

struct weft_backend;

typedef struct weft_host {
    uint32_t abi, size, revision; /* the core's own */

    /* Sets the message that the user sees if this failure reaches them, and returns `status`. */
    weft_status (*fail)(weft_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

    /* Adds a device, during discover. Copies the offer and its strings. */
    weft_status (*offer)(weft_discovery *discovery, const weft_offer *offer);

    /* Pooled device memory with undefined contents, for the work that this slot call submits. Each
     * request gets its own. After WEFT_OUT_OF_MEMORY the slot may go on another way. It may call the plugin's
     * slots for memory, events and waiting, so hold no lock that those take. */
    weft_status (*scratch)(const weft_call *call, size_t bytes, weft_memory *out);

    /* Loads a driver's library for good, by the system's search rules; WEFT_NOT_FOUND if it cannot. */
    weft_status (*library_open)(const char *name, void **out);
    /* NULL if the library has no such function. */
    void (*(*library_function)(void *library, const char *name))(void);

    size_t (*dtype_size)(weft_dtype dtype);
    const char *(*dtype_name)(weft_dtype dtype);

    /* -- Since revision 2 */

    /* The build cache. An entry's key covers the plugin's file, the source if that is not NULL, and
     * `identity`: a NULL-terminated list of all else that decides the result, such as the compiler, the
     * driver and the device. cache_load gives the bytes, with a NUL after them, for the caller to free; NULL
     * is a miss. Neither fails: what cannot be kept is built again. */
    void *(*cache_load)(const struct weft_backend *self, const weft_source *source,
                        const char *const *identity, size_t *bytes);
    void (*cache_store)(const struct weft_backend *self, const weft_source *source,
                        const char *const *identity, const void *data, size_t bytes);

    /* Finds a file, without loading it; WEFT_NOT_FOUND if there is none. A name with a slash is a path. Gives
     * its absolute path, and a text for `identity` that changes when the file does. The caller frees both. */
    weft_status (*file_find)(const char *name, weft_file_kind kind, char **path, char **stamp);

    /* Runs the program at the path arguments[0] in `folder`, with no shell, and waits for it. It reads
     * `input`. The variables that add to a compiler's include path are kept from it. */
    weft_status (*process_run)(const char *const *arguments, const char *folder, const char *input,
                               weft_process_result *out);

    /* -- Since revision 3 */

    /* Hands the pool's idle memory back, for a slot whose driver has found none of its own, and that will
     * then try again. It calls slots as scratch does. */
    weft_status (*trim)(const weft_call *call);

    /* Around work on the host that a trace should show, such as "compile" for a built-in's first use. The
     * second takes what the first gave. `subject` is any text. They do nothing unless $WEFT_TRACE is set. */
    int64_t (*trace_begin)(void);
    void (*trace_end)(int64_t began, const char *name, const char *subject);
} weft_host;

/* ---- What a plugin offers the core */

enum weft_backend_flag {
    /* Devices go on working in a forked child. Without this, a child of a process that had started the
     * driver gets WEFT_DEVICE_LOST, and no slot is called there. */
    WEFT_BACKEND_SURVIVES_FORK = 1 << 0,
    /* queue_wait takes events of the plugin's other devices, and transfers take their pinned memory. */
    WEFT_BACKEND_DEVICES_COOPERATE = 1 << 1,
    /* discover may be called again after it gave WEFT_OUT_OF_MEMORY, when its offers so far are forgotten.
     * With WEFT_BACKEND_SURVIVES_FORK, so it may in a child that was forked while it ran. */
    WEFT_BACKEND_DISCOVERS_AGAIN = 1 << 2
};

enum weft_event_flag { WEFT_EVENT_TIMED = 1 << 0 /* event_elapsed may be asked about it */ };

typedef struct weft_backend {
    uint32_t abi, size; /* WEFT_BACKEND_ABI, sizeof(weft_backend) */
    const char *name;   /* 1 to 31 of a-z, 0-9, '_' and '-'; not "gpu" */
    uint32_t best_rank; /* the highest rank it could offer; a search that has as good does not start it */
    uint32_t flags;     /* of weft_backend_flag */

    /* -- Required */

    /* Starts the driver and calls host->offer for each device. Called before any other slot, and at most
     * once without WEFT_BACKEND_DISCOVERS_AGAIN. With no device to offer it fails, and its message is the
     * reason that users see. */
    weft_status (*discover)(weft_discovery *discovery);

    /* bytes is never 0. No work is using the memory when it is freed. */
    weft_status (*memory_alloc)(weft_backend_device *device, size_t bytes, weft_memory *out);
    void (*memory_free)(weft_backend_device *device, weft_memory memory, size_t bytes);

    weft_status (*copy)(const weft_call *call, const weft_copy_task *task);

    /* Required, unless every device has WEFT_OFFER_HOST_MEMORY. */
    weft_status (*upload)(const weft_call *call, const weft_transfer_task *task);
    weft_status (*download)(const weft_call *call, const weft_transfer_task *task);

    /* -- Optional, in pairs: state for each device and each queue. A device is closed after all that was
     * made on it has gone, and may be opened again. A queue is idle when it is destroyed. */

    weft_status (*device_open)(uint32_t ordinal, weft_backend_device **out);
    void (*device_close)(weft_backend_device *device);
    weft_status (*queue_create)(weft_backend_device *device, weft_backend_queue **out);
    void (*queue_destroy)(weft_backend_device *device, weft_backend_queue *queue);

    /* -- Optional, all six or none. With none the backend is synchronous: work is done when its slot
     * returns, and the core supplies events and timing. With them, each queue runs its work in order, at
     * some later time. queue_finish and event_record cover the work submitted before they were called;
     * another thread may be submitting more. An event may outlive its queue, and may be destroyed before
     * it is done or while a queue still waits for it. */

    weft_status (*queue_finish)(weft_backend_device *device, weft_backend_queue *queue);
    weft_status (*queue_wait)(const weft_call *call, weft_backend_event *event);
    /* flags: of weft_event_flag. The event must become done with no further call. */
    weft_status (*event_record)(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                                weft_backend_event **out);
    weft_status (*event_wait)(weft_backend_device *device, weft_backend_event *event);
    weft_status (*event_poll)(weft_backend_device *device, weft_backend_event *event, bool *done);
    void (*event_destroy)(weft_backend_device *device, weft_backend_event *event);

    /* -- Optional. Both events are done. Without it, timing an asynchronous backend is unsupported. */
    weft_status (*event_elapsed)(weft_backend_device *device, weft_backend_event *start,
                                 weft_backend_event *end, double *seconds);

    /* -- Optional, as a pair: host memory that transfers reach without blocking, aligned to 8 bytes at
     * least. `handle` is for the plugin's own use. Without them the core uses ordinary host memory. */
    weft_status (*pinned_alloc)(weft_backend_device *device, size_t bytes, void **host, uintptr_t *handle);
    void (*pinned_free)(weft_backend_device *device, void *host, uintptr_t handle);

    /* -- Optional, each: without it, that built-in is unsupported. builtins.h says what they compute. */
    weft_status (*add)(const weft_call *call, const weft_add_task *task);
    weft_status (*scan)(const weft_call *call, const weft_scan_task *task);
    weft_status (*reduce)(const weft_call *call, const weft_reduce_task *task);
    weft_status (*matmul)(const weft_call *call, const weft_matmul_task *task);
    weft_status (*convert)(const weft_call *call, const weft_convert_task *task); /* as copy.h says */

    /* -- Optional, all five or none: the user's own kernels. program_build is called for any language; for
     * one that the device lacks it gives WEFT_UNSUPPORTED, and says what to install. kernel_get runs one at a
     * time for each program; for an unknown name it gives WEFT_NOT_FOUND, and lists those that exist. The
     * facts live as long as the kernel. A program is destroyed after its kernels and its work; a kernel may
     * go while its work is in flight. Several queues may launch one kernel at once. */
    weft_status (*program_build)(weft_backend_device *device, const weft_source *source,
                                 weft_backend_program **out);
    void (*program_destroy)(weft_backend_device *device, weft_backend_program *program);
    weft_status (*kernel_get)(weft_backend_device *device, weft_backend_program *program, const char *name,
                              weft_backend_kernel **out, const weft_kernel_facts **facts);
    void (*kernel_destroy)(weft_backend_device *device, weft_backend_kernel *kernel);
    weft_status (*launch)(const weft_call *call, const weft_launch_task *task);

    /* -- Optional: weft_compile. Alone among the slots it may be called without discover, and starts no
     * driver. The caller frees *out. For a target that is not this plugin's it gives WEFT_NOT_FOUND, with a
     * message that lists its own. */
    weft_status (*compile)(const weft_compile_task *task, void **out, size_t *bytes);

    /* -- Since revision 3 */

    /* -- Optional, all eight or none: the driver's own handles, as interop.h describes them. They need the
     * slots that open devices and create queues, and device_close and queue_destroy end the wrapped ones too.
     * A wrap slot refuses a handle of another context with WEFT_INVALID_ARGUMENT. Other libraries submit work
     * to any queue whose handle they have, and the queue's order, queue_finish and its events cover that work
     * too. Memory with WEFT_OFFER_HOST_MEMORY needs none of these. */
    uintptr_t (*device_native)(weft_backend_device *device);
    uintptr_t (*queue_native)(weft_backend_device *device, weft_backend_queue *queue);
    uintptr_t (*memory_native)(weft_backend_device *device, weft_memory memory);
    /* Which offered device the two handles name. Sets *is_usual if device_open would use that very context,
     * and the core then calls that and not device_wrap. */
    weft_status (*device_find)(uintptr_t context, uintptr_t device, uint32_t *ordinal, bool *is_usual);
    /* One ordinal may be open for several pairs of handles at once. */
    weft_status (*device_wrap)(uint32_t ordinal, uintptr_t context, uintptr_t device,
                               weft_backend_device **out);
    weft_status (*queue_wrap)(weft_backend_device *device, uintptr_t native, weft_backend_queue **out);
    /* Neither native nor bytes is 0. It checks that the memory is that long. */
    weft_status (*memory_wrap)(weft_backend_device *device, uintptr_t native, size_t bytes,
                               weft_wrapping *out);
    /* Undoes memory_wrap. No work of Weft's is using the memory. */
    void (*memory_unwrap)(weft_backend_device *device, weft_memory memory);
} weft_backend;

/* The plugin's one export. It keeps `host`, returns a table that lives until exit, and starts no driver. */
WEFT_API const weft_backend *weft_backend_entry(const weft_host *host);

WEFT_END_DECLS

#endif
