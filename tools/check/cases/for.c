/* weft_for's counts, views and types. */
#include "user.h"

/* A visit that is repeated, missing or past the end shows in y. */
static void verify_update(size_t count, weft_view x, weft_view y) {
    uint32_t factor = (uint32_t)random_bits();
    input_bits(x);
    input_bits(y);
    scene_upload("weft_for", (weft_view[]){x, y}, 2);
    CHECK_OK(weft_for(suite.queue, count, "y, s, x", "y[i] += s * x[i] + i;",
                      ARGS(weft_inout(y), user_u32(factor), weft_in(x))));
    uint32_t *from = scene_before(&x), *want = scene_after(&y);
    for (size_t i = 0; i < count; i++)
        want[layout_at(&y, i)] += factor * from[layout_at(&x, i)] + (uint32_t)i;
    scene_verify(SAME_BITS);
}

static void counts_around_powers_of_two(void) {
    for (size_t power = 0; power <= suite_scale(11, 22); power++) {
        for (size_t count = ((size_t)1 << power) - 1; count <= ((size_t)1 << power) + 1; count++) {
            weft_view layout = layout_vector(WEFT_U32, count + power % 2, 0);
            verify_update(count, scene_add(ON_DEVICE, layout), scene_add(ON_DEVICE, layout));
        }
    }
}

static void every_mix_of_offsets(void) {
    for (size_t mix = 0; mix < 25; mix++) {
        size_t count = suite_scale(70, 4200) + random_below(8);
        verify_update(count, scene_add(ON_DEVICE, layout_vector(WEFT_U32, count, mix % 5)),
                      scene_add(ON_DEVICE, layout_vector(WEFT_U32, count, mix / 5)));
    }
}

static void random_strides_placements_and_overlaps(void) {
    for (size_t round = 0; round < suite_scale(24, 600); round++) {
        int rank = (int)random_between(0, WEFT_MAX_RANK);
        weft_view shape = layout_random_shape(WEFT_U32, rank, suite_scale(100, 3000)),
                  views[] = {shape, shape};
        scene_arrange((arrangement)(round % 3), views, 2);
        verify_update(layout_count(&shape), views[0], views[1]);
    }
}

static void a_count_past_32_bits(void) {
    enum { SHIFT = 20, BLOCKS = (1 << (32 - SHIFT)) + 1 };
    if (!suite_is_big())
        check_skip("too large for this size");
    uint64_t count = ((uint64_t)1 << 32) + 12345;
    weft_view hits = user_bits(WEFT_U32, BLOCKS);
    user_for(count, "hits, count",
             "if (i >= count - 3 || i % (1 << 20) == 777) weft_atomic_add(&hits[i >> 20], 1u);",
             ARGS(weft_inout(hits), weft_value(&count, WEFT_U64)));
    uint32_t *want = scene_after(&hits);
    for (size_t i = 0; i < BLOCKS; i++)
        want[i] += i + 1 < BLOCKS ? 1 : 4;
    scene_verify(SAME_BITS);
}

/* Halving shows whether a type has its sign, and cannot overflow. */
static uint64_t add_halves(weft_dtype dtype, uint64_t x, uint64_t y) {
    if (element_is_real(dtype))
        return element_from_real(dtype, element_to_real(dtype, x) / 2 + element_to_real(dtype, y) / 2);
    if (dtype == WEFT_U8 || dtype == WEFT_U16 || dtype == WEFT_U32 || dtype == WEFT_U64)
        return x / 2 + y / 2;
    size_t unused = 64 - 8 * element_size(dtype);
    return ((int64_t)(x << unused) >> unused) / 2 + ((int64_t)(y << unused) >> unused) / 2;
}

static void every_type_as_view_and_value(void) {
    size_t types = suite.info->features & WEFT_FEATURE_F64 ? WEFT_F64 : WEFT_F32,
           count = suite_scale(33, 1001);
    const char *names = "", *body = "";
    weft_view views[WEFT_F64];
    weft_arg args[2 * WEFT_F64];
    uint64_t values[WEFT_F64];
    for (size_t k = 0; k < types; k++) {
        weft_dtype dtype = (weft_dtype)(k + 1);
        const char *type = weft_dtype_name(dtype);
        views[k] = scene_add(ON_DEVICE, layout_vector(dtype, count, 1 + k % 3));
        input_uniform(views[k], 1, 8);
        values[k] = element_is_real(dtype)
                        ? element_from_real(dtype, -1 - random_unit())
                        : (random_bits() | ~(element_mask(dtype) / 2)) & element_mask(dtype);
        uint64_t stored;
        element_store(dtype, &stored, 0, values[k]);
        args[2 * k] = weft_inout(views[k]);
        args[2 * k + 1] = weft_value(&stored, dtype);
        names = folder_text("%s%sx%zu, s%zu", names, k ? ", " : "", k, k);
        if (dtype == WEFT_F16 || dtype == WEFT_BF16)
            body = folder_text("%sweft_store_%s(x%zu, i, weft_load_%s(x%zu, i) / 2 + s%zu / 2);\n", body,
                               type, k, type, k, k);
        else
            body = folder_text("%sx%zu[i] = x%zu[i] / 2 + s%zu / 2;\n", body, k, k, k);
    }
    user_for(count, names, body, args, 2 * types);
    for (size_t k = 0; k < types; k++) {
        weft_dtype dtype = views[k].dtype;
        void *want = scene_after(&views[k]);
        for (size_t at = views[k].offset; at < views[k].offset + count; at++)
            element_store(dtype, want, at, add_halves(dtype, element_load(dtype, want, at), values[k]));
    }
    scene_verify(SAME_BITS);
}

/* What is kept must be found by the text itself and by the types, and not by where the text lies. */
static void one_text_with_other_types_and_another_text_in_its_place(void) {
    char body[] = "x[i] = x[i] / 2 + s / 2;";
    const weft_dtype types[] = {WEFT_I32, WEFT_U32, WEFT_I32, WEFT_I32};
    for (size_t round = 0; round < COUNT_OF(types); round++) {
        bool subtracts = round == 3;
        uint32_t value = (uint32_t)random_between(-1000000, -2);
        weft_view x = user_bits(types[round], 50);
        body[strlen("x[i] = x[i] / 2 ")] = subtracts ? '-' : '+';
        user_for(50, "x, s", body, ARGS(weft_inout(x), weft_value(&value, types[round])));
        uint32_t *want = scene_after(&x);
        for (size_t i = 0; i < 50; i++)
            want[i] = (uint32_t)add_halves(types[round], want[i], subtracts ? -value : value);
        scene_verify(SAME_BITS);
    }
}

const check_case for_cases[] = {
    CASE(counts_around_powers_of_two),
    CASE(every_mix_of_offsets),
    CASE(random_strides_placements_and_overlaps),
    CASE(every_type_as_view_and_value),
    CASE(one_text_with_other_types_and_another_text_in_its_place),
    {0},
};

/* Apart, because a simulator runs the others and must skip none. */
const check_case vast_cases[] = {CASE(a_count_past_32_bits), {0}};
