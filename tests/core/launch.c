/* What reaches a plugin's launch slot. The suite checks the results, on real devices. */
#include "allocations.h"
#include "random.h"
#include "recorder.h"

#include <string.h>

static const weft_range one = {1, {1}, {0}};

static weft_kernel *kernel_with(const weft_parameter *parameters, size_t count) {
    static weft_kernel *kernel;
    weft_program *program;
    weft_kernel_release(kernel);
    recorder.facts.parameters = parameters;
    recorder.facts.parameter_count = count;
    CHECK_OK(weft_program_build(recorder.device, WEFT_OPENCL_C, "", NULL, &program));
    CHECK_OK(weft_kernel_get(program, "k", &kernel));
    weft_program_release(program);
    return kernel;
}

static weft_status launch_one(weft_parameter_kind kind, const char *type, size_t bytes, weft_arg arg) {
    static weft_parameter parameter;
    parameter = (weft_parameter){kind, 0, bytes, "p", type};
    return weft_launch(recorder.queue, kernel_with(&parameter, 1), one, &arg, 1);
}

static void types_are_compared_as_far_as_they_are_known(void) {
    recorder_open();
    static _Alignas(128) uint64_t data[16];
    const struct {
        const char *type;
        weft_dtype fits, misfits;
    } rows[] = {
        {"float", WEFT_F32, WEFT_I32},
        {"float16", WEFT_U8, WEFT_F64},
        {"uint2", WEFT_I32, WEFT_F32},
        {"unsigned int", WEFT_I32, WEFT_I64},
        {"ulonglong2", WEFT_U64, WEFT_F64},
        {"half", WEFT_F16, WEFT_BF16},
        {"unsigned long long", WEFT_I64, WEFT_I32},
        {"ushort", WEFT_BF16, WEFT_I32},
        {"uchar4", WEFT_F64, 0},
        {"struct interval", WEFT_F64, 0},
        {"integer", WEFT_F64, 0},
        {"void", WEFT_I16, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *type = rows[i].type;
        CHECK_OK(
            launch_one(WEFT_PARAMETER_GLOBAL, type, 8, weft_in(weft_host_vector(data, rows[i].fits, 4))));
        if (rows[i].misfits)
            CHECK_INVALID(launch_one(WEFT_PARAMETER_GLOBAL, type, 8,
                                     weft_in(weft_host_vector(data, rows[i].misfits, 4))),
                          "k: args[0]", type, "*p", weft_dtype_name(rows[i].misfits));
    }
    CHECK_OK(launch_one(WEFT_PARAMETER_VALUE, "float3", 0, weft_bytes(data, 16)));
    CHECK_INVALID(launch_one(WEFT_PARAMETER_VALUE, "float3", 0, weft_bytes(data, 12)), "12", "16");
    CHECK_INVALID(launch_one(WEFT_PARAMETER_VALUE, "float2", 8, weft_value(data, WEFT_F64)), "weft_bytes");
    CHECK_INVALID(launch_one(WEFT_PARAMETER_VALUE, "int", 4, weft_value(data, WEFT_F32)), "int p", "f32");
    CHECK_OK(launch_one(WEFT_PARAMETER_EITHER, "long", 8, weft_in(weft_host_vector(data, WEFT_F32, 4))));
    CHECK_OK(launch_one(WEFT_PARAMETER_EITHER, "long", 8, weft_value(data, WEFT_U64)));
    CHECK_INVALID(launch_one(WEFT_PARAMETER_EITHER, "long", 8, weft_value(data, WEFT_F64)), "f64");
    CHECK_INVALID(launch_one(WEFT_PARAMETER_EITHER, "long", 8, weft_local(8)), "weft_local");
    CHECK_INVALID(launch_one(WEFT_PARAMETER_VALUE, "int", 4, (weft_arg){0}), "never set");
}

static void only_views_that_must_move_are_copied(void) {
    recorder_open();
    static _Alignas(16) float data[32];
    static const weft_parameter parameters[] = {{WEFT_PARAMETER_GLOBAL, 0, 8, "a", "float"},
                                                {WEFT_PARAMETER_GLOBAL, 0, 8, "b", "float4"}};
    weft_kernel *kernel = kernel_with(parameters, 2);
    weft_view all = weft_host_vector(data, WEFT_F32, 32), low = weft_slice(all, 0, 0, 16);
    const struct {
        weft_arg args[2];
        const float *places[2]; /* NULL for a copy */
    } rows[] = {
        {{weft_in(weft_slice(all, 0, 17, 4)), weft_out(low)}, {data + 17, data}},
        {{weft_in(low), weft_in(weft_slice(all, 0, 1, 4))}, {data, NULL}},
        {{weft_in(low), weft_out(low)}, {NULL, data}},
        {{weft_inout(low), weft_out(low)}, {data, data}},
        {{weft_in(low), weft_out(weft_slice(all, 0, 1, 4))}, {data, NULL}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        check_context("row %zu", i);
        CHECK_OK(weft_launch(recorder.queue, kernel, one, rows[i].args, 2));
        for (size_t j = 0; j < 2; j++) {
            uintptr_t place = recorder.arguments[j].memory;
            CHECK(rows[i].places[j] ? place == (uintptr_t)rows[i].places[j]
                                    : place - (uintptr_t)data > sizeof data);
        }
    }
    size_t before = allocations_count();
    CHECK_OK(weft_launch(recorder.queue, kernel, one, rows[0].args, 2));
    CHECK_EQUAL(allocations_count() - before, 0);
}

static weft_arg random_arg(weft_buffer *buffer) {
    static const uint64_t number = 7;
    weft_dtype dtype = random_one_in(8) ? (weft_dtype)random_below(WEFT_F64 + 2) : WEFT_F32;
    weft_view view = weft_matrix(buffer, dtype, random_below(4), 1 + random_below(4));
    view.offset = random_one_in(20) ? SIZE_MAX / 4 + 1 : random_below(40);
    view = random_one_in(6) ? weft_transpose(view) : view;
    switch (random_below(12)) {
    case 0: return weft_value(random_one_in(5) ? NULL : &number, dtype);
    case 1: return weft_bytes(&number, 4 * random_below(3));
    case 2: return weft_local(random_below(5000));
    case 3:
    case 4: return weft_inout(view);
    case 5:
    case 6: return weft_out(view);
    default: return weft_in(view);
    }
}

/* A last argument in plain host memory takes a call off the direct path. */
static void direct_and_general_launches_agree(void) {
    recorder_open();
    enum { COUNT = 3 };
    static const char *const types[] = {"float", "float", "float2", "void"};
    static const weft_parameter_kind kinds[] = {WEFT_PARAMETER_VALUE, WEFT_PARAMETER_LOCAL,
                                                WEFT_PARAMETER_CONSTANT, WEFT_PARAMETER_EITHER};
    static float other;
    weft_buffer *buffer;
    float *host;
    CHECK_OK(weft_buffer_create_pinned(recorder.device, 48 * sizeof *host, (void **)&host, &buffer));
    recorder.facts.max_constant_bytes = 16;
    size_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        check_context("round %d", round);
        weft_parameter parameters[COUNT + 1] = {[COUNT] = {WEFT_PARAMETER_GLOBAL, 0, 8, "last", "float"}};
        weft_arg args[COUNT + 1] = {[COUNT] = weft_in(weft_host_scalar(&other, WEFT_F32))};
        for (size_t i = 0; i < COUNT; i++) {
            parameters[i] = (weft_parameter){random_one_in(4) ? RANDOM_ITEM(kinds) : WEFT_PARAMETER_GLOBAL,
                                             random_one_in(4) ? WEFT_PARAMETER_POINTS_TO_CONST : 0, 0, "p",
                                             RANDOM_ITEM(types)};
            args[i] = random_arg(buffer);
        }
        weft_status status = weft_launch(recorder.queue, kernel_with(parameters, COUNT), one, args, COUNT);
        weft_argument seen[COUNT];
        memcpy(seen, recorder.arguments, sizeof seen);
        CHECK_EQUAL(weft_launch(recorder.queue, kernel_with(parameters, COUNT + 1), one, args, COUNT + 1),
                    status);
        accepted += status == WEFT_OK;
        for (size_t i = 0; i < COUNT && status == WEFT_OK; i++) {
            const weft_argument *again = &recorder.arguments[i];
            bool is_copy = again->memory - (uintptr_t)host >= weft_buffer_size(buffer);
            CHECK(again->kind == seen[i].kind && again->bytes == seen[i].bytes &&
                  again->value == seen[i].value);
            CHECK(is_copy ? seen[i].memory - (uintptr_t)host >= weft_buffer_size(buffer)
                          : seen[i].memory == again->memory);
        }
    }
    CHECK(accepted > 1000);
    weft_buffer_release(buffer);
}

static void local_memory_is_counted_with_its_padding(void) {
    recorder_open();
    static const weft_parameter parameters[] = {{.kind = WEFT_PARAMETER_LOCAL},
                                                {.kind = WEFT_PARAMETER_LOCAL}};
    recorder.facts.local_bytes = 1024;
    recorder.facts.local_alignment = 128;
    weft_kernel *kernel = kernel_with(parameters, 2);
    weft_arg args[] = {weft_local(1), weft_local(4096 - 1024 - 128)};
    CHECK_OK(weft_launch(recorder.queue, kernel, one, args, 2));
    args[0] = weft_local(129);
    CHECK_INVALID(weft_launch(recorder.queue, kernel, one, args, 2), "local memory", "4096");
    args[0] = weft_local(SIZE_MAX - 100);
    CHECK_INVALID(weft_launch(recorder.queue, kernel, one, args, 2), "local memory", "4096");
}

static void chosen_groups_divide_the_range_and_fit(void) {
    recorder_open();
    for (int round = 0; round < 3000; round++) {
        weft_kernel_facts *facts = &recorder.facts;
        facts->max_group_size = random_size(1024);
        weft_range range = {.rank = (int32_t)random_between(1, 3)};
        for (int axis = 0; axis < 3; axis++) {
            facts->max_local[axis] = random_size(1024);
            range.global[axis] = random_size(1 << 20);
        }
        CHECK_OK(weft_launch(recorder.queue, kernel_with(NULL, 0), range, NULL, 0));
        const weft_launch_task *task = &recorder.task;
        CHECK(task->local[0] * task->local[1] * task->local[2] <= facts->max_group_size);
        for (int axis = 0; axis < 3; axis++) {
            CHECK(task->local[axis] <= facts->max_local[axis]);
            CHECK_EQUAL(task->groups[axis] * task->local[axis], axis < range.rank ? range.global[axis] : 1);
        }
    }
}

static void chosen_groups_are_of_a_useful_size(void) {
    recorder_open();
    weft_kernel *kernel = kernel_with(NULL, 0);
    const struct {
        weft_range range;
        size_t x, y;
    } rows[] = {
        {{1, {1 << 20}, {0}}, 256, 1},      {{1, {1000}, {0}}, 250, 1},   {{1, {1018}, {0}}, 509, 1},
        {{2, {512, 512}, {0}}, 32, 8},      {{2, {512, 1}, {0}}, 256, 1}, {{2, {1, 512}, {0}}, 1, 256},
        {{2, {512, 512}, {16, 0}}, 16, 16},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        check_context("row %zu", i);
        CHECK_OK(weft_launch(recorder.queue, kernel, rows[i].range, NULL, 0));
        CHECK_EQUAL(recorder.task.local[0], rows[i].x);
        CHECK_EQUAL(recorder.task.local[1], rows[i].y);
    }
}

const check_case launch_cases[] = {
    CASE(types_are_compared_as_far_as_they_are_known),
    CASE(only_views_that_must_move_are_copied),
    CASE(local_memory_is_counted_with_its_padding),
    CASE(chosen_groups_divide_the_range_and_fit),
    CASE(chosen_groups_are_of_a_useful_size),
    CASE(direct_and_general_launches_agree),
    {0},
};
