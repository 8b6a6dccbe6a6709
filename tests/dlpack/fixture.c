/* usage: dlpack-tests BACKEND [--required] */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct fixture fixture;

const DLDataType fixture_dtypes[] = {
    [WEFT_I8] = {kDLInt, 8, 1},       [WEFT_U8] = {kDLUInt, 8, 1},    [WEFT_I16] = {kDLInt, 16, 1},
    [WEFT_U16] = {kDLUInt, 16, 1},    [WEFT_I32] = {kDLInt, 32, 1},   [WEFT_U32] = {kDLUInt, 32, 1},
    [WEFT_I64] = {kDLInt, 64, 1},     [WEFT_U64] = {kDLUInt, 64, 1},  [WEFT_F16] = {kDLFloat, 16, 1},
    [WEFT_BF16] = {kDLBfloat, 16, 1}, [WEFT_F32] = {kDLFloat, 32, 1}, [WEFT_F64] = {kDLFloat, 64, 1}};

static void count_deletion(DLManagedTensorVersioned *tensor) {
    ++*(int *)tensor->manager_ctx;
}

DLManagedTensorVersioned fixture_tensor(size_t first, int32_t rank, int64_t *shape, int64_t *strides) {
    void *data = (void *)weft_buffer_native(fixture.store.buffer);
    CHECK(data != NULL);
    return (DLManagedTensorVersioned){
        .version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
        .manager_ctx = &fixture.deletions,
        .deleter = count_deletion,
        .dl_tensor = {data, fixture.place, rank, {kDLInt, 32, 1}, shape, strides, first * sizeof(int32_t)},
    };
}

void fixture_check_holds(weft_view view, const int32_t *want, size_t count) {
    int32_t got[STORE_COUNT];
    memset(got, -1, sizeof got);
    CHECK_OK(weft_copy(fixture.queue, view,
                       weft_reshape(weft_host_vector(got, WEFT_I32, count), view.rank, view.shape)));
    for (size_t i = 0; i < count; i++)
        CHECK_THAT(got[i] == want[i], "element %zu is %d, not %d", i, got[i], want[i]);
}

void fixture_release(weft_view view) {
    weft_buffer_release(view.buffer);
    CHECK_OK(weft_queue_finish(fixture.queue));
}

static void run(const check_case *each) {
    int32_t indices[STORE_COUNT];
    for (int32_t i = 0; i < STORE_COUNT; i++)
        indices[i] = i;
    fixture.deletions = 0;
    fixture.store = weft_vector(NULL, WEFT_I32, STORE_COUNT);
    CHECK_OK(weft_buffer_create(fixture.device, sizeof indices, &fixture.store.buffer));
    CHECK_OK(weft_copy(fixture.queue, weft_host_vector(indices, WEFT_I32, STORE_COUNT), fixture.store));
    each->run();
    weft_buffer_release(fixture.store.buffer);
}

static size_t append(check_case *all, size_t count, const check_case *more) {
    while (more->name)
        all[count++] = *more++;
    return count;
}

int main(int argc, char **argv) {
    const char *backend = argc > 1 ? argv[1] : "cpu";
    if (weft_device_open(backend, 0, &fixture.device) || weft_queue_create(fixture.device, &fixture.queue)) {
        puts(weft_last_error());
        return argc > 2 ? EXIT_FAILURE : EXIT_SKIPPED;
    }
    const weft_device_info *info = weft_device_describe(fixture.device);
    fixture.place.device_type = strcmp(info->backend, "cuda") == 0     ? kDLCUDA
                                : strcmp(info->backend, "opencl") == 0 ? kDLOpenCL
                                                                       : kDLCPU;
    fixture.place.device_id = (int32_t)strtol(strchr(info->selector, ':') + 1, NULL, 10);

    check_case cases[64];
    size_t count =
        append(cases, append(cases, append(cases, 0, declaration_cases), import_cases), export_cases);
    int status = check_run(cases, count, run, NULL);
    weft_queue_release(fixture.queue);
    weft_device_release(fixture.device);
    return status;
}
