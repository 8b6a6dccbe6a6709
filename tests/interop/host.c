/* Host addresses, on cpu. */
#include "cases.h"

static _Alignas(8) uint32_t numbers[COUNT + 1];

static void open_cpu(void) {
    CHECK_OK(weft_backend_load(CPU_PATH));
    CHECK_OK(weft_device_open("cpu", 0, &rig.device));
    rig.queue = rig_queue(rig.device);
    for (uint32_t i = 0; i <= COUNT; i++)
        numbers[i] = 5 + i;
}

static weft_view wrap(void *address, weft_dtype dtype, size_t count) {
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_wrap(rig.device, (uintptr_t)address, count * weft_dtype_size(dtype), NULL, NULL,
                              &buffer));
    return rig_keep(weft_vector(buffer, dtype, count));
}

static void a_buffer_is_its_address(void) {
    open_cpu();
    weft_view own = rig_keep(rig_counting(rig.device, COUNT, 7));
    CHECK_EQUAL(((const uint32_t *)weft_buffer_native(own.buffer))[COUNT - 1], COUNT + 6);
    CHECK(weft_buffer_native(wrap(numbers, WEFT_U32, 0).buffer) == (uintptr_t)numbers);
    weft_view wrapped = wrap(numbers, WEFT_U32, COUNT);
    CHECK(weft_buffer_native(wrapped.buffer) == (uintptr_t)numbers);
    CHECK_OK(weft_add(rig.queue, own, wrapped, wrapped));
    CHECK_EQUAL(numbers[COUNT - 1], 2 * COUNT + 10);
    CHECK_EQUAL(numbers[COUNT], COUNT + 5);
    rig_close();
}

static void wrapped_ranges_overlap(void) {
    open_cpu();
    weft_view in = wrap(numbers, WEFT_U32, COUNT), out = wrap(numbers + 1, WEFT_U32, COUNT);
    CHECK_OK(weft_add(rig.queue, in, in, out));
    rig_expect(rig.queue, out, 10, 2);
    CHECK_OK(weft_copy(rig.queue, out, in));
    rig_expect(rig.queue, in, 10, 2);
    CHECK_OK(weft_copy(rig.queue, weft_host_vector(numbers, WEFT_U32, COUNT), out));
    rig_expect(rig.queue, out, 10, 2);
    rig_close();
}

static void misaligned_and_endless_memory_is_refused(void) {
    open_cpu();
    weft_view odd = wrap(numbers + 1, WEFT_U64, 2);
    CHECK_INVALID(weft_add(rig.queue, odd, odd, odd), "aligned to 8");
    weft_buffer *buffer;
    CHECK_INVALID(weft_buffer_wrap(rig.device, (uintptr_t)numbers, SIZE_MAX, NULL, NULL, &buffer),
                  "overflow");
    rig_close();
}

static void read_only_memory_is_no_output(void) {
    static const float constant[4] = {1, 2, 3, 4};
    float sums[4] = {0};
    open_cpu();
    weft_buffer *buffer;
    CHECK_OK(
        weft_buffer_wrap_read_only(rig.device, (uintptr_t)constant, sizeof constant, NULL, NULL, &buffer));
    weft_view in = rig_keep(weft_vector(buffer, WEFT_F32, 4)), own = rig_keep(rig_vector(rig.device, 4));
    own.dtype = WEFT_F32;
    weft_view square = weft_matrix(own.buffer, WEFT_F32, 2, 2);
    CHECK_INVALID(weft_add(rig.queue, own, own, in), "read-only");
    CHECK_INVALID(weft_copy(rig.queue, own, in), "read-only");
    CHECK_INVALID(weft_fill(rig.queue, weft_index(own, 0, 0), in), "read-only");
    CHECK_INVALID(weft_convert(rig.queue, own, in), "read-only");
    CHECK_INVALID(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, own, in), "read-only");
    CHECK_INVALID(weft_reduce(rig.queue, WEFT_SUM, own, weft_index(in, 0, 0)), "read-only");
    CHECK_INVALID(weft_matmul(rig.queue, square, square, weft_matrix(buffer, WEFT_F32, 2, 2)), "read-only");
    CHECK_OK(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, in, weft_host_vector(sums, WEFT_F32, 4)));
    CHECK(sums[3] == 10);
    rig_close();
}

const check_case host_cases[] = {
    CASE(a_buffer_is_its_address),
    CASE(wrapped_ranges_overlap),
    CASE(misaligned_and_endless_memory_is_refused),
    CASE(read_only_memory_is_no_output),
    {0},
};
