#include "functions.h"
#include "quirk.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#define ROUGH_ERROR 0x1p-9

__extension__ typedef __int128 wide;

typedef enum line_kind { LINE_WHOLE, LINE_FLOAT, LINE_ROUGH, LINE_DOUBLE } line_kind;

static const struct {
    line_kind kind;
    const char *text;
    double ulps;
} lines[] = {
#define WHOLE(call, reference) {LINE_WHOLE, #call, 0},
#define FLOAT(call, reference, ulps) {LINE_FLOAT, #call, ulps},
#define ROUGH(call, reference) {LINE_ROUGH, #call, 0},
#define DOUBLE(call, reference, ulps) {LINE_DOUBLE, #call, ulps},
#include "../kernels/functions.inc"
#undef WHOLE
#undef FLOAT
#undef ROUGH
#undef DOUBLE
};

static bool is_tested(size_t line) {
    return lines[line].kind != LINE_DOUBLE || suite.info->features & WEFT_FEATURE_F64;
}

const char *functions_body(void) {
    static const char *const casts[] = {"(ulong)", "as_uint", "as_uint", "as_ulong"};
    const char *body =
        "long l = whole[3 * i], m = whole[3 * i + 1], n = whole[3 * i + 2];\n"
        "int a = (int)l, b = (int)m, c = (int)n, exponent;\n"
        "uint u = a, v = b;\n"
        "float x = real[4 * i], y = real[4 * i + 1], z = real[4 * i + 2], s = real[4 * i + 3];\n"
        "float part;\n";
    for (size_t k = 0; k < COUNT_OF(lines); k++)
        if (is_tested(k))
            body = folder_text("%sresults[lines * i + %zu] = %s(%s);\n", body, k, casts[lines[k].kind],
                               lines[k].text);
    return body;
}

functions_run functions_prepare(void) {
    static const float special[] = {0.0F,   -0.0F, 0.5F,  -0.5F, 1.5F,    2.5F,     -2.5F,     0.49999997F,
                                    127.5F, 3e9F,  -3e9F, 1e30F, 0x1p31F, INFINITY, -INFINITY, NAN};
    static const int64_t extremes[] = {0, 1, -1, INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX};
    size_t count = suite_scale(1, 32) * COUNT_OF(special);
    functions_run run = {count, COUNT_OF(lines), user_bits(WEFT_I64, 3 * count),
                         user_reals(WEFT_F32, 4 * count, -1, 1),
                         user_output(WEFT_U64, count * COUNT_OF(lines))};
    for (size_t i = 0; i < 3 * count; i++)
        if (random_one_in(4))
            input_set(run.whole, i, RANDOM_ITEM(extremes));
    float(*real)[4] = scene_before(&run.real);
    for (size_t i = 0; i < count; i++) {
        real[i][0] *= 4;
        real[i][1] = exp2f(3 * real[i][1]);
        real[i][3] = special[i % COUNT_OF(special)];
    }
    return run;
}

static wide limit(wide value, wide low, wide high) {
    return value < low ? low : value > high ? high : value;
}

static int64_t saturate(double value, double low, double high) {
    return isnan(value) ? 0 : (int64_t)fmin(fmax(value, low), high);
}

/* The nearest float on one side. */
static float directed(double value, float towards) {
    float nearest = (float)value;
    return (nearest < value && value < towards) || (nearest > value && value > towards)
               ? nextafterf(nearest, towards)
               : nearest;
}

/* An integer's bits, or those of a double. */
static void evaluate(const int64_t *whole, const float *real, uint64_t *want) {
    int64_t l = whole[0], m = whole[1];
    int32_t a = (int32_t)l, b = (int32_t)m, c = (int32_t)whole[2];
    uint32_t u = a, v = b;
    double x = real[0], y = real[1], z = real[2], s = real[3];
#define WHOLE(call, reference) *want++ = (uint64_t)(reference);
#define FLOAT(call, reference, ulps) *want++ = element_from_real(WEFT_F64, reference);
#define ROUGH(call, reference) FLOAT(call, reference, 0)
#define DOUBLE FLOAT
#include "../kernels/functions.inc"
}

/* NULL if the result is right. */
static const char *fault(size_t line, uint64_t got_bits, uint64_t want_bits) {
    line_kind kind = lines[line].kind;
    if (kind == LINE_WHOLE)
        return got_bits == want_bits ? NULL : folder_text("%#" PRIx64 ", not %#" PRIx64, got_bits, want_bits);
    double got = element_to_real(kind == LINE_DOUBLE ? WEFT_F64 : WEFT_F32, got_bits);
    double want = element_to_real(WEFT_F64, want_bits), tolerance = 0;
    if (kind == LINE_ROUGH)
        tolerance = ROUGH_ERROR * fmax(1, fabs(want));
    else if (isnormal(want))
        tolerance = ldexp(lines[line].ulps * (kind == LINE_DOUBLE ? DBL_EPSILON : FLT_EPSILON), ilogb(want));
    if (got_bits != scene_poison(WEFT_U64) &&
        (got == want || fabs(got - want) <= tolerance || (isnan(got) && isnan(want))))
        return NULL;
    return folder_text("%.17g, not within %.3g of %.17g", got, tolerance, want);
}

void functions_verify(const functions_run *run) {
    int64_t(*whole)[3] = scene_before(&run->whole);
    float(*real)[4] = scene_before(&run->real);
    uint64_t(*got)[COUNT_OF(lines)] = user_result(run->results), want[COUNT_OF(lines)];
    const char *faults[COUNT_OF(lines)] = {NULL};
    for (size_t i = 0; i < run->count; i++) {
        evaluate(whole[i], real[i], want);
        for (size_t k = 0; k < COUNT_OF(lines); k++) {
            if (faults[k] || !is_tested(k))
                continue;
            faults[k] = fault(k, got[i][k], want[k]);
            EXPECT_THAT(!faults[k] || quirk_excuses(lines[k].text),
                        "%s is %s, for l %#" PRIx64 ", m %#" PRIx64 ", n %#" PRIx64
                        ", x %.9g, y %.9g, z %.9g, s %.9g",
                        lines[k].text, faults[k], whole[i][0], whole[i][1], whole[i][2], real[i][0],
                        real[i][1], real[i][2], real[i][3]);
        }
    }
    scene_verify(SAME_BITS);
}

void functions_draw_near_ties(weft_view view, weft_dtype narrow) {
    int largest = half_infinity(narrow) - 1;
    float *values = scene_before(&view);
    for (size_t i = 0; i < view.shape[0]; i++) {
        uint16_t below = (uint16_t)(i < 8 ? i % 2 * largest : random_below(largest));
        uint16_t lower = below == largest ? (uint16_t)(below - 1) : below;
        double gap = half_to_real(narrow, lower + 1) - half_to_real(narrow, lower);
        float value = (float)(half_to_real(narrow, below) + gap * (i % 4 == 3 ? random_unit() : 0.5));
        if (i % 3)
            value = nextafterf(value, i % 3 == 1 ? 0 : INFINITY);
        values[i] = random_one_in(2) ? -value : value;
    }
}

void functions_quieten(weft_view view) {
    uint16_t *halves = scene_before(&view);
    for (size_t i = 0; i < view.shape[0]; i++)
        if (isnan(half_to_real(view.dtype, halves[i])))
            halves[i] = half_from_real(view.dtype, NAN);
}
