/* Other libraries' contexts, streams and memory. gpu/interop.c asks the real driver the same. */
#include <weft/interop.h>

#include "programs.h"

#define MIB ((size_t)1 << 20)

static void add_second_gpu(void) {
    stand_in.device_count = 2;
    stand_in.gpus[1] = stand_in.gpus[0];
}

static cu_context current_context(void) {
    cu_context current;
    CHECK(cuCtxGetCurrent(&current) == RESULT_OK);
    return current;
}

static cu_stream stream_in(cu_context context) {
    cu_stream stream;
    CHECK(cuCtxSetCurrent(context) == RESULT_OK && cuStreamCreate(&stream, 0) == RESULT_OK);
    return stream;
}

static weft_status try_wrap(gpu self, cu_address address, size_t bytes) {
    weft_buffer *buffer = NULL;
    weft_status status = weft_buffer_wrap(self.device, address, bytes, NULL, NULL, &buffer);
    CHECK(status != WEFT_OK || weft_buffer_native(buffer) == address);
    weft_buffer_release(buffer);
    return status;
}

static void the_primary_context_is_the_usual_device(void) {
    add_second_gpu();
    gpu self = gpu_open("cuda:1");
    weft_device *wrapped;
    CHECK_OK(weft_device_wrap("cuda", weft_device_native(self.device), 1, &wrapped));
    CHECK(wrapped == self.device);
    weft_device_release(wrapped);
    CHECK_INVALID(weft_device_wrap("cuda", weft_device_native(self.device), 0, &wrapped),
                  "CUdevice 1, not 0");
    CHECK_INVALID(weft_device_wrap("cuda", 0, 0, &wrapped), "ontext");
    gpu_close(self);
}

/* The stand-in refuses a kernel, a stream or an event of any context but the current one. */
static void an_own_context_has_its_own_kernels_and_is_never_left_current(void) {
    gpu self = {0};
    CHECK_OK(weft_device_wrap("cuda", (uintptr_t)stand_in_own_context(0), 0, &self.device));
    CHECK_EQUAL(stand_in.alive, 0); /* so the primary context was not started */
    CHECK(weft_device_native(self.device) == (uintptr_t)stand_in_own_context(0));
    CHECK_OK(weft_queue_create(self.device, &self.queue));
    CHECK_OK(weft_buffer_create(self.device, MIB, &self.buffer));
    weft_view x = weft_vector(self.buffer, WEFT_F32, 100);
    CHECK_OK(weft_add(self.queue, x, x, x));
    CHECK(!current_context());

    gpu usual = gpu_open("cuda");
    weft_view y = gpu_matrix(usual, 0, WEFT_F32, 1, 100);
    CHECK(usual.device != self.device);
    CHECK_OK(weft_add(usual.queue, y, y, y));
    CHECK_OK(weft_add(self.queue, x, x, x));
    CHECK_OK(weft_copy(self.queue, weft_index(y, 0, 0), x));
    gpu_close(self);
    CHECK((uintptr_t)current_context() == weft_device_native(usual.device));
    gpu_close(usual);
}

static void streams_are_judged_by_their_context(void) {
    gpu self = gpu_open("cuda");
    weft_view x = gpu_matrix(self, 0, WEFT_F32, 1, 100);
    cu_stream foreign = stream_in(stand_in_own_context(0));
    cu_stream own = stream_in((cu_context)weft_device_native(self.device));
    const uintptr_t good[] = {0, 1 /* the legacy stream */, (uintptr_t)own, weft_queue_native(self.queue)};
    weft_queue *queue;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        CHECK_OK(weft_queue_wrap(self.device, good[i], &queue));
        CHECK(weft_queue_native(queue) == good[i]);
        CHECK_OK(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, x, x));
        weft_queue_release(queue);
    }
    CHECK_INVALID(weft_queue_wrap(self.device, STREAM_PER_THREAD, &queue), "per-thread");
    CHECK_INVALID(weft_queue_wrap(self.device, (uintptr_t)foreign, &queue), "another context");
    gpu_close(self);
    cuStreamDestroy_v2(own);
    cuCtxSetCurrent(stand_in_own_context(0));
    cuStreamDestroy_v2(foreign);
}

static void nothing_enters_a_graph_that_is_being_captured(void) {
    gpu self = gpu_open("cuda");
    weft_kernel *kernel = kernel_from_text(self, WEFT_PTX, PTX_START ".entry k() {}", "k");
    weft_view x = gpu_matrix(self, 0, WEFT_F32, 8, 8), y = gpu_matrix(self, 1, WEFT_F32, 8, 8);
    weft_queue *queue = self.queue, *other;
    weft_event *event, *refused;
    float values[8][8] = {{0}};
    CHECK_OK(weft_queue_create(self.device, &other));
    CHECK_OK(weft_event_record(other, &event));
    weft_queue_release(other);
    stand_in.capturing = (cu_stream)weft_queue_native(queue);
#define CHECK_REFUSED(call) CHECK_FAILS(call, WEFT_UNSUPPORTED, "CUDA graph")
    CHECK_REFUSED(weft_queue_wrap(self.device, weft_queue_native(queue), &other));
    CHECK_REFUSED(weft_add(queue, x, x, y));
    CHECK_REFUSED(weft_copy(queue, x, y));
    CHECK_REFUSED(weft_copy(queue, weft_host_matrix(values, WEFT_F32, 8, 8), y));
    CHECK_REFUSED(weft_convert(queue, x, gpu_matrix(self, 1, WEFT_F16, 8, 8)));
    CHECK_REFUSED(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, x, y));
    CHECK_REFUSED(weft_reduce(queue, WEFT_SUM, x, weft_index(y, 0, 0)));
    CHECK_REFUSED(weft_matmul(queue, x, x, y));
    CHECK_REFUSED(weft_launch(queue, kernel, ONE_GROUP(1), NULL, 0));
    CHECK_REFUSED(weft_event_record(queue, &refused));
    CHECK_REFUSED(weft_queue_finish(queue));
    weft_status waited = weft_queue_wait(queue, event); /* which need not ask the driver, since it is done */
    CHECK(waited == WEFT_OK || waited == WEFT_UNSUPPORTED);
    CHECK_EQUAL(stand_in.captured, 0);
    stand_in.capturing = NULL;
    CHECK_OK(weft_add(queue, x, x, y));
    weft_event_release(event);
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void other_queues_work_beside_a_capture(void) {
    gpu self = gpu_open("cuda");
    stand_in.capturing = (cu_stream)weft_queue_native(self.queue);
    weft_queue *other;
    weft_buffer *buffer;
    weft_event *event;
    bool done;
    float values[1000] = {0};
    weft_view on_host = weft_host_vector(values, WEFT_F32, COUNT_OF(values));
    CHECK_REFUSED(weft_add(self.queue, on_host, on_host, on_host));
    CHECK_OK(weft_queue_create(self.device, &other));
    CHECK_OK(weft_buffer_create(self.device, 1 << 20, &buffer));
    CHECK_OK(weft_copy(other, on_host, weft_vector(buffer, WEFT_F32, COUNT_OF(values))));
    CHECK_OK(weft_event_record(other, &event));
    CHECK_OK(weft_event_poll(event, &done));
    CHECK_OK(weft_queue_finish(other));
    weft_event_release(event);
    weft_buffer_release(buffer);
    weft_queue_release(other);
    CHECK_EQUAL(stand_in.captured, 0);
    unsigned mode = 0;
    CHECK(cuThreadExchangeStreamCaptureMode(&mode) == RESULT_OK && mode == 0);
    stand_in.capturing = NULL;
    gpu_close(self);
}

static void a_release_that_cannot_wait_for_its_work_loses_the_device(void) {
    gpu self = gpu_open("cuda");
    weft_view x = gpu_matrix(self, 0, WEFT_F32, 8, 8);
    weft_queue *idle, *busy;
    uintptr_t stream = weft_queue_native(self.queue);
    CHECK_OK(weft_queue_wrap(self.device, stream, &idle));
    CHECK_OK(weft_queue_wrap(self.device, stream, &busy));
    CHECK_OK(weft_add(busy, x, x, x));
    stand_in.capturing = (cu_stream)stream;
    weft_queue_release(idle);
    CHECK_OK(weft_device_trim(self.device));
    weft_queue_release(busy);
    stand_in.capturing = NULL;
    CHECK_FAILS(weft_add(self.queue, x, x, x), WEFT_DEVICE_LOST, "cuda:0");
    gpu_close(self);
}

/* It is long enough to go in several chunks. */
static void managed_memory_overlaps_a_host_view_of_it(void) {
    enum { COUNT = 12 << 20 };
    gpu self = gpu_open("cuda");
    size_t bytes = (COUNT + 1) * sizeof(uint32_t);
    cu_address start = stand_in_map((stand_in_memory){
        .bytes = bytes, .context = (cu_context)weft_device_native(self.device), .is_managed = true});
    uint32_t *values = (uint32_t *)start;
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = i;
    weft_buffer *buffer;
    CHECK_OK(
        weft_buffer_wrap(self.device, start + sizeof *values, bytes - sizeof *values, NULL, NULL, &buffer));
    CHECK_OK(weft_copy(self.queue, weft_host_vector(values, WEFT_U32, COUNT),
                       weft_vector(buffer, WEFT_U32, COUNT)));
    CHECK_OK(weft_queue_finish(self.queue));
    for (uint32_t i = 0; i < COUNT; i++)
        CHECK_EQUAL(values[i + 1], i);
    weft_buffer_release(buffer);
    stand_in_unmap(start);
    gpu_close(self);
}

static void memory_must_be_this_devices_and_long_enough(void) {
    add_second_gpu();
    gpu self = gpu_open("cuda");
    cu_context own = (cu_context)weft_device_native(self.device);
    const struct {
        stand_in_memory memory;
        const char *fault;
    } kinds[] = {{{.context = own}, NULL},
                 {{.context = own, .is_managed = true}, NULL},
                 {{.context = NULL}, NULL},
                 {{.context = own, .is_host = true}, "host view"},
                 {{.context = stand_in_own_context(0)}, "another context"},
                 {{.context = stand_in_own_context(1), .gpu = 1}, "another GPU"},
                 {{.context = NULL, .gpu = 1}, "another GPU"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        stand_in_memory memory = kinds[i].memory;
        memory.bytes = 1000;
        cu_address start = stand_in_map(memory);
        check_context("kind %zu", i);
        if (kinds[i].fault) {
            CHECK_INVALID(try_wrap(self, start, 1000), kinds[i].fault);
        } else {
            CHECK_OK(try_wrap(self, start + 4, 996));
            CHECK_INVALID(try_wrap(self, start + 4, 997), "997 bytes", "996");
        }
        stand_in_unmap(start);
        CHECK_INVALID(try_wrap(self, start, 1), "freed");
    }
    CHECK_INVALID(try_wrap(self, (uintptr_t)&own, sizeof(uintptr_t)), "host view");
    gpu_close(self);
}

static void every_mapping_under_a_buffer_is_checked(void) {
    gpu self = gpu_open("cuda");
    const cu_address start = UINT64_C(0x7e0000000000);
    /* Each is a MiB, and the fourth is missing. */
    const unsigned access[] = {ACCESS_READ_WRITE, ACCESS_READ_WRITE, ACCESS_READ, 0, ACCESS_READ_WRITE, 0};
    for (size_t i = 0; i < COUNT_OF(access); i++)
        stand_in_map((stand_in_memory){start + i * MIB, start, MIB, 8 * MIB, .access = access[i]});
    stand_in_unmap(start + 3 * MIB);
    for (size_t pieces = 2; pieces <= 3; pieces++) {
        weft_buffer *buffer;
        CHECK_OK(weft_buffer_wrap(self.device, start + 8, pieces * MIB - 8, NULL, NULL, &buffer));
        weft_view x = weft_vector(buffer, WEFT_F32, 4);
        CHECK_EQUAL(weft_add(self.queue, x, x, x), pieces == 2 ? WEFT_OK : WEFT_INVALID_ARGUMENT);
        weft_buffer_release(buffer);
    }
    CHECK_INVALID(try_wrap(self, start, 5 * MIB), "past the end", "3145728");
    CHECK_INVALID(try_wrap(self, start + 4 * MIB, MIB + 1), "cuMemSetAccess");
    gpu_close(self);
    for (size_t i = 0; i < COUNT_OF(access); i++)
        if (i != 3)
            stand_in_unmap(start + i * MIB);
}

/* Whether the address or the offset puts the data there, the same kernels must run. */
static void alignment_is_judged_by_the_address(void) {
    gpu self = gpu_open("cuda");
    weft_buffer *wrapped;
    CHECK_OK(
        weft_buffer_wrap(self.device, weft_buffer_native(self.buffer) + 4, 64 * MIB, NULL, NULL, &wrapped));
    char histories[2][sizeof stand_in.history];
    for (size_t way = 0; way < 2; way++) {
        weft_view x = weft_matrix(way ? wrapped : self.buffer, WEFT_F32, 2048, 2048);
        weft_view half = weft_matrix(x.buffer, WEFT_F16, 2048, 2048),
                  out = gpu_matrix(self, 1, WEFT_F32, 2048, 2048);
        x.offset = way ? 0 : 1;
        half.offset = 2 * x.offset;
        stand_in.history[0] = '\0';
        CHECK_OK(weft_copy(self.queue, weft_slice(x, 1, 0, 64), weft_slice(out, 1, 0, 64)));
        CHECK_OK(weft_convert(self.queue, half, out));
        CHECK_OK(weft_gemm(self.queue, 1, x, x, 0, out, WEFT_PRECISION_IEEE));
        CHECK_OK(weft_matmul(self.queue, half, half, out));
        memcpy(histories[way], stand_in.history, sizeof stand_in.history);
    }
    CHECK(strstr(histories[1], "copy_strided_4.") && strstr(histories[1], "convert_strided") &&
          strstr(histories[1], "elements_elements") && strstr(histories[1], "matmul_pack_2"));
    CHECK_TEXT(histories[1], histories[0]);
    weft_buffer_release(wrapped);
    gpu_close(self);
}

const check_case native_cases[] = {
    CASE(the_primary_context_is_the_usual_device),
    CASE(an_own_context_has_its_own_kernels_and_is_never_left_current),
    CASE(streams_are_judged_by_their_context),
    CASE(nothing_enters_a_graph_that_is_being_captured),
    CASE(other_queues_work_beside_a_capture),
    CASE(a_release_that_cannot_wait_for_its_work_loses_the_device),
    CASE(managed_memory_overlaps_a_host_view_of_it),
    CASE(memory_must_be_this_devices_and_long_enough),
    CASE(every_mapping_under_a_buffer_is_checked),
    CASE(alignment_is_judged_by_the_address),
    {0},
};
