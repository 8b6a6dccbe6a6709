#include "input.h"

#include <float.h>

void input_bits(weft_view view) {
    void *base = scene_before(&view);
    for (size_t i = 0, count = layout_count(&view); i < count; i++)
        element_store(view.dtype, base, layout_at(&view, i), random_bits());
}

void input_exact(weft_view view) {
    if (!element_is_real(view.dtype)) {
        input_bits(view);
        return;
    }
    uint64_t values[] = {0, 0, 0, 0, 0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = element_from_real(view.dtype, (double)i - 3);
    void *base = scene_before(&view);
    for (size_t i = 0, count = layout_count(&view); i < count; i++)
        element_store(view.dtype, base, layout_at(&view, i), RANDOM_ITEM(values));
}

void input_uniform(weft_view view, double low, double high) {
    if (!element_is_real(view.dtype)) {
        input_bits(view);
        return;
    }
    void *base = scene_before(&view);
    for (size_t i = 0, count = layout_count(&view); i < count; i++)
        element_store(view.dtype, base, layout_at(&view, i),
                      element_from_real(view.dtype, low + (high - low) * random_unit()));
}

/* The running minimum of plain noise soon stops changing, which would hide a lost tile. So each row falls,
 * noisily, to a random point and rises again. Floats are all positive, mixed or all negative, so that no
 * wrong identity goes unseen, and integers span their range, so that no wrong signedness does. */
static void input_valleys(weft_view view, weft_op op) {
    enum { NOISE = 32 };
    size_t length = view.shape[view.rank - 1], count = layout_count(&view), levels = length + NOISE;
    size_t stride = (size_t)view.strides[view.rank - 1];
    uint64_t step = element_mask(view.dtype) / levels;
    void *base = scene_before(&view);
    for (size_t first = 0; first < count; first += length) {
        size_t start = layout_at(&view, first), bottom = random_below(length);
        double shift = (double)(random_below(3) * levels) / 2 - 0.5;
        for (size_t i = 0; i < length; i++) {
            size_t level = (i < bottom ? bottom - i : i - bottom) + random_below(NOISE);
            uint64_t bits;
            if (element_is_real(view.dtype))
                bits = element_from_real(view.dtype, ((double)level - shift) * (op == WEFT_MIN ? 1 : -1));
            else
                bits = (op == WEFT_MIN ? level * step : ~(level * step)) ^ element_sign(view.dtype);
            element_store(view.dtype, base, start + i * stride, bits);
        }
    }
}

void input_rows(weft_view view, weft_op op) {
    if (op == WEFT_SUM)
        input_exact(view);
    else if (random_one_in(4))
        input_uniform(view, -1, 1);
    else
        input_valleys(view, op);
}

void input_constant(weft_view view, uint64_t bits) {
    void *base = scene_before(&view);
    for (size_t i = 0, count = layout_count(&view); i < count; i++)
        element_store(view.dtype, base, layout_at(&view, i), bits);
}

void input_set(weft_view view, size_t index, uint64_t bits) {
    element_store(view.dtype, scene_before(&view), layout_at(&view, index), bits);
}

uint64_t input_extreme(weft_dtype dtype, size_t index) {
    uint64_t mask = element_mask(dtype);
    double largest = dtype == WEFT_F32 ? FLT_MAX : DBL_MAX;
    const double reals[INPUT_EXTREME_COUNT] = {NAN, INFINITY, -INFINITY, largest, -largest, -NAN};
    const uint64_t integers[INPUT_EXTREME_COUNT] = {0, mask, mask / 2, mask / 2 + 1, 1, UINT32_MAX};
    index %= INPUT_EXTREME_COUNT;
    return element_is_real(dtype) ? element_from_real(dtype, reals[index]) : integers[index];
}
