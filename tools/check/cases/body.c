/* What the text of a weft_for means, which is the same whichever compiler a backend gives it to. */
#include "functions.h"

static void built_in_functions(void) {
    functions_run run = functions_prepare();
    user_for(run.count, "whole, real, results, lines", functions_body(),
             ARGS(weft_in(run.whole), weft_in(run.real), weft_out(run.results), user_u32(run.lines)));
    functions_verify(&run);
}

static void return_ends_one_index(void) {
    size_t count = suite_scale(700, 3000017);
    weft_view x = user_bits(WEFT_U32, count);
    user_for(count, " x\t",
             "// The lowest bit that is set, of the first four. Caf\xC3\xA9.\r\n"
             "#define BITS 4\r\n"
             "for (uint bit = 0; bit < BITS; bit++)\r\n"
             "    if (x[i] >> bit & 1) { x[i] = bit; return; }\r\n"
             "x[i] = sizeof i; // with no end of line",
             ARGS(weft_inout(x)));
    uint32_t *want = scene_after(&x);
    for (size_t i = 0; i < count; i++)
        want[i] = want[i] % 16 ? (uint32_t)__builtin_ctz(want[i]) : sizeof(size_t);
    scene_verify(SAME_BITS);
}

static void names_that_mean_something_elsewhere(void) {
    weft_view in = user_bits(WEFT_U32, 100), out = user_output(WEFT_U32, 100);
    user_for(
        100, "new,class , this, count, step, y1, threadIdx, out",
        "uint template = new[i] * class, delete = this + count, namespace = step * y1;\n"
        "uint operator = template ^ delete, public = operator + namespace, try = public, and = threadIdx;\n"
        "__global uint *virtual = out + i;\n"
        "__private uint table[2] = {try, and};\n"
        "*virtual = table[0] - table[1];",
        ARGS(weft_in(in), user_u32(3), user_u32(5), user_u32(7), user_u32(11), user_u32(13), user_u32(17),
             weft_out(out)));
    uint32_t *from = scene_before(&in), *want = scene_after(&out);
    for (size_t i = 0; i < 100; i++)
        want[i] = (from[i] * 3 ^ (5 + 7)) + 11 * 13 - 17;
    scene_verify(SAME_BITS);
}

/* c is minus the rounded product, so rounding twice leaves 0 and rounding once leaves the product's error. */
static void a_product_and_a_sum_are_rounded_twice(void) {
    size_t count = suite_scale(40, 1000);
    for (size_t type = 0; type < suite_real_type_count(); type++) {
        weft_dtype dtype = suite_real_type(type);
        weft_view a = user_reals(dtype, count, 1, 2), b = user_reals(dtype, count, 1, 2);
        weft_view c = user_output(dtype, count), out = user_output(dtype, 2 * count);
        double errors[1000];
        for (size_t i = 0; i < count; i++) {
            double x = element_to_real(dtype, element_load(dtype, scene_before(&a), i));
            double y = element_to_real(dtype, element_load(dtype, scene_before(&b), i));
            uint64_t negated = element_from_real(dtype, -x * y);
            input_set(c, i, negated);
            errors[i] = fma(x, y, element_to_real(dtype, negated));
        }
        user_for(count, "a, b, c, out",
                 "out[2 * i] = a[i] * b[i] + c[i]; out[2 * i + 1] = fma(a[i], b[i], c[i]);",
                 ARGS(weft_in(a), weft_in(b), weft_in(c), weft_out(out)));
        for (size_t i = 0; i < 2 * count; i++)
            element_store(dtype, scene_after(&out), i, element_from_real(dtype, i % 2 ? errors[i / 2] : 0));
        scene_verify(SAME_BITS);
    }
}

static void halves_are_rounded_to_nearest_even(void) {
    const weft_dtype types[] = {WEFT_F16, WEFT_BF16};
    const uint32_t special[] = {0x7F800000, 0xFF800000, 0x7F800001, 0xFFFFFFFF, 0x80000000, 0x7F7FFFFF, 1};
    size_t count = suite_scale(256, 65536);
    weft_view real[2], half[2];
    for (size_t k = 0; k < 2; k++) {
        real[k] = user_output(WEFT_F32, count);
        half[k] = user_output(types[k], count);
        functions_draw_near_ties(real[k], types[k]);
        for (size_t i = 0; i < COUNT_OF(special); i++)
            input_set(real[k], count - 1 - i, special[i]);
        for (size_t i = 0; i < count; i++)
            input_set(half[k], i, (uint16_t)(i * 257));
        functions_quieten(half[k]);
    }
    user_for(count, "x, f, y, b",
             "float from_f = weft_load_f16(f, i), from_b = weft_load_bf16(b, i);\n"
             "weft_store_f16(f, i, x[i]); weft_store_bf16(b, i, y[i]);\n"
             "x[i] = from_f; y[i] = from_b;",
             ARGS(weft_inout(real[0]), weft_inout(half[0]), weft_inout(real[1]), weft_inout(half[1])));
    for (size_t k = 0; k < 2; k++) {
        float *x = scene_before(&real[k]), *wide = scene_after(&real[k]);
        uint16_t *stored = scene_before(&half[k]), *narrow = scene_after(&half[k]);
        for (size_t i = 0; i < count; i++) {
            wide[i] = (float)half_to_real(types[k], stored[i]);
            narrow[i] = half_from_real(types[k], x[i]);
        }
    }
    scene_verify(SAME_BITS_OR_NAN);
}

/* Index i goes to bin i % BINS, which has a cell for each weft_op. Float sums are exact in any order. */
enum { MIXED, NEGATIVE, SUBNORMAL, MEETS_NAN, STARTS_AS_NAN, BINS, OPS = 3, CELLS = BINS * OPS };

static void draw_operands(weft_view x, weft_view cells) {
    weft_dtype dtype = x.dtype;
    input_exact(x);
    for (size_t i = 0; i < CELLS; i++)
        input_set(cells, i, element_identity(dtype, (weft_op)(i % OPS)));
    if (!element_is_real(dtype))
        return;
    uint64_t sign = element_from_real(dtype, -0.0), nan = element_from_real(dtype, NAN);
    for (size_t i = 0; i < x.shape[0]; i += BINS) {
        input_set(x, i + NEGATIVE, element_from_real(dtype, (double)random_between(-999, -1)));
        input_set(x, i + SUBNORMAL, random_size(100) | (random_one_in(2) ? sign : 0));
    }
    input_set(x, x.shape[0] / BINS / 2 * BINS + MEETS_NAN, nan);
    for (size_t op = 0; op < OPS; op++)
        input_set(cells, (size_t)STARTS_AS_NAN * OPS + op, nan);
}

static void verify_atomics(const weft_dtype types[3]) {
    size_t count = BINS * suite_scale(20, 2000);
    weft_view x[3], cells[3], next = user_output(types[2], 1), tickets = user_output(WEFT_U32, count);
    const char *body = "tickets[(size_t)weft_atomic_add(next, 1)] = 1;\n";
    input_constant(next, 0);
    for (size_t k = 0; k < 3; k++) {
        x[k] = user_output(types[k], count);
        cells[k] = user_output(types[k], CELLS);
        draw_operands(x[k], cells[k]);
        for (size_t op = 0; op < OPS; op++)
            body = folder_text("%sweft_atomic_%s(&c%zu[i %% %d * %d + %zu], x%zu[i]);\n", body,
                               LIST("add", "min", "max")[op], k, BINS, OPS, op, k);
    }
    user_for(count, "next, tickets, x0, c0, x1, c1, x2, c2", body,
             ARGS(weft_inout(next), weft_inout(tickets), weft_in(x[0]), weft_inout(cells[0]), weft_in(x[1]),
                  weft_inout(cells[1]), weft_in(x[2]), weft_inout(cells[2])));
    for (size_t i = 0; i < count * 3 * OPS; i++) {
        size_t op = i % OPS, k = i / OPS % 3, index = i / OPS / 3, at = index % BINS * OPS + op;
        void *want = scene_after(&cells[k]);
        element_store(types[k], want, at,
                      element_combine(types[k], (weft_op)op, element_load(types[k], want, at),
                                      element_load(types[k], scene_before(&x[k]), index)));
        element_store(WEFT_U32, scene_after(&tickets), index, 1);
    }
    element_store(types[2], scene_after(&next), 0, element_from_real(types[2], (double)count));
    scene_verify(SAME_VALUE);
}

static void atomics_of_32_bits(void) {
    verify_atomics((weft_dtype[]){WEFT_I32, WEFT_U32, WEFT_F32});
}

static void atomics_of_64_bits(void) {
    user_need(WEFT_FEATURE_F64);
    verify_atomics((weft_dtype[]){WEFT_I64, WEFT_U64, WEFT_F64});
}

static void an_atomic_returns_the_old_value(void) {
    size_t count = suite_scale(30, 1000);
    weft_view whole = user_bits(WEFT_I32, count), real = user_reals(WEFT_F32, count, -9, 9);
    weft_view old_whole = user_output(WEFT_I32, count), old_real = user_output(WEFT_F32, count);
    user_for(count, "n, x, old_n, old_x",
             "old_n[i] = i % 2 ? weft_atomic_min(&n[i], 0) : weft_atomic_max(&n[i], 0);\n"
             "old_x[i] = i % 2 ? weft_atomic_min(&x[i], 0) : weft_atomic_max(x + i, 0.0f);",
             ARGS(weft_inout(whole), weft_inout(real), weft_out(old_whole), weft_out(old_real)));
    const weft_view pairs[][2] = {{whole, old_whole}, {real, old_real}};
    for (size_t k = 0; k < 2; k++) {
        uint32_t *now = scene_after(&pairs[k][0]), *old = scene_after(&pairs[k][1]);
        for (size_t i = 0; i < count; i++) {
            old[i] = now[i];
            now[i] = (uint32_t)element_combine(pairs[k][0].dtype, i % 2 ? WEFT_MIN : WEFT_MAX, now[i], 0);
        }
    }
    scene_verify(SAME_BITS);
}

const check_case body_cases[] = {
    CASE(built_in_functions),
    CASE(return_ends_one_index),
    CASE(names_that_mean_something_elsewhere),
    CASE(a_product_and_a_sum_are_rounded_twice),
    CASE(halves_are_rounded_to_nearest_even),
    CASE(atomics_of_32_bits),
    CASE(atomics_of_64_bits),
    CASE(an_atomic_returns_the_old_value),
    {0},
};
