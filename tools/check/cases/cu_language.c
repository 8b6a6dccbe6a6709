/* CUDA C as a language. */
#include "rerun.h"

#include <float.h>

void rerun_scan(weft_program *program, const char *name, weft_dtype dtype) {
    size_t count = 500;
    weft_view in = user_output(dtype, count), out = user_output(dtype, count);
    input_exact(in);
    user_launch(user_kernel(program, name), user_line(count, count),
                ARGS(weft_in(in), weft_out(out), weft_local(2 * count * element_size(dtype))));
    check_context("%s", name);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = element_combine(dtype, WEFT_SUM, sum, element_load(dtype, scene_before(&in), i));
        element_store(dtype, scene_after(&out), i, sum);
    }
    scene_verify(SAME_VALUE);
}

static void instances_of_a_template(void) {
    weft_program *program = user_build(WEFT_CUDA_C, embedded_templates_cu, NULL);
    rerun_scan(program, "scan<int>", WEFT_I32);
    rerun_scan(program, "scan<double>", WEFT_F64);
    rerun_scan(program, "scan< unsigned long long >", WEFT_U64);
    rerun_scan(program, "scan<int>", WEFT_I32);
}

void rerun_product(weft_program *program) {
    struct {
        int16_t m;
        size_t n;
        int32_t k;
    } size = {37, 53, 29};
    size_t m = size.m, n = size.n, k = size.k;
    weft_view a = user_output(WEFT_F32, m * k), b = user_output(WEFT_F32, k * n);
    weft_view c = user_output(WEFT_F32, m * n);
    input_exact(a);
    input_exact(b);
    weft_kernel *kernel = user_kernel(program, "algebra::multiply");
    weft_range range = user_cover(n, m, 16);
    user_launch(kernel, range, ARGS(weft_bytes(&size, sizeof size), weft_in(a), weft_in(b), weft_out(c)));
    EXPECT_INVALID(weft_launch(suite.queue, kernel, range,
                               ARGS(weft_bytes(&size, 20), weft_in(b), weft_in(b), weft_out(c))),
                   "20", "24");
    float *left = scene_before(&a), *right = scene_before(&b), *want = scene_after(&c);
    for (size_t i = 0; i < m * n; i++) {
        want[i] = 0;
        for (size_t j = 0; j < k; j++)
            want[i] += left[i / n * k + j] * right[j * n + i % n];
    }
    scene_verify(SAME_VALUE);
}

static void a_struct_of_sizes_in_a_namespace(void) {
    rerun_product(user_build(WEFT_CUDA_C, embedded_templates_cu, NULL));
}

static void launch_bounds_of_a_nested_template(void) {
    weft_kernel *kernel = user_kernel_in(embedded_templates_cu, "algebra::detail::scale<unsigned, 3>");
    weft_view values = user_bits(WEFT_U32, 4096);
    user_launch(kernel, user_line(4096, 0), ARGS(weft_inout(values), user_u32(5)));
    EXPECT_INVALID(
        weft_launch(suite.queue, kernel, user_line(4096, 128), ARGS(weft_inout(values), user_u32(5))), "128",
        "64");
    uint32_t *want = scene_after(&values);
    for (size_t i = 0; i < 4096; i++)
        want[i] = want[i] * 3 + 5;
    scene_verify(SAME_BITS);
}

static void deposit(weft_program *program, const char *name, size_t times) {
    CHECK_OK(weft_launch(suite.queue, user_kernel(program, name), user_line(times, 0), NULL, 0));
}

static uint32_t withdraw_all(weft_program *program) {
    uint32_t balance = UINT32_MAX;
    CHECK_OK(weft_launch(suite.queue, user_kernel(program, "withdraw_all"), user_line(1, 1),
                         ARGS(weft_out(weft_host_scalar(&balance, WEFT_U32)))));
    return balance;
}

/* An instance is compiled after the variable has changed, and must see it all the same. */
static void a_device_variable_belongs_to_its_program(void) {
    weft_program *first = user_build(WEFT_CUDA_C, embedded_templates_cu, NULL);
    weft_program *second = user_build(WEFT_CUDA_C, embedded_templates_cu, NULL);
    CHECK_EQUAL(withdraw_all(first), 100);
    deposit(first, "deposit<1>", 7);
    deposit(first, "deposit<1000>", 3);
    deposit(second, "deposit<1>", 20);
    CHECK_EQUAL(withdraw_all(first), 3007);
    CHECK_EQUAL(withdraw_all(second), 120);
    deposit(first, "deposit<1>", 2);
    CHECK_EQUAL(withdraw_all(first), 2);
}

static void standard_and_toolkit_headers(void) {
    size_t count = 1024;
    weft_view in = user_reals(WEFT_F16, count, -100, 100), out = user_output(WEFT_F16, count);
    weft_view limits = user_output(WEFT_I64, 4);
    user_launch(user_kernel_in(embedded_headers_cu, "halve"), user_line(count, 0),
                ARGS(weft_in(in), weft_out(out), weft_out(limits)));
    uint16_t *from = scene_before(&in), *want = scene_after(&out);
    for (size_t i = 0; i < count; i++)
        want[i] = half_from_real(WEFT_F16, fabs(half_to_real(WEFT_F16, from[i])) / 2);
    const uint64_t known[] = {INT32_MAX, INT64_MIN, element_from_real(WEFT_F32, FLT_MAX),
                              element_from_real(WEFT_F32, INFINITY)};
    memcpy(scene_after(&limits), known, sizeof known);
    scene_verify(SAME_BITS);
}

static void a_bad_instance_leaves_the_program_usable(void) {
    weft_program *program = user_build(WEFT_CUDA_C, embedded_templates_cu, NULL);
    const char *const names[] = {"scan", "scan<no_such_type>", "scan<algebra::sizes>", "scam<int>",
                                 "scan<int"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        weft_kernel *kernel = (weft_kernel *)&kernel;
        weft_status status = weft_kernel_get(program, names[i], &kernel);
        EXPECT_THAT((status == WEFT_NOT_FOUND || status == WEFT_COMPILE_FAILED) && !kernel &&
                        strstr(weft_last_error(), names[i]),
                    "getting %s gave %s: %s", names[i], weft_status_name(status), weft_last_error());
    }
    rerun_scan(program, "scan<float>", WEFT_F32);
}

const check_case cu_language_cases[] = {
    CASE(instances_of_a_template),
    CASE(a_struct_of_sizes_in_a_namespace),
    CASE(launch_bounds_of_a_nested_template),
    CASE(a_device_variable_belongs_to_its_program),
    CASE(standard_and_toolkit_headers),
    CASE(a_bad_instance_leaves_the_program_usable),
    {0},
};
