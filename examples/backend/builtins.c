/* The plainest loops that keep the promises of <weft/builtins.h>. */
#include "builtins.h"

#include <math.h>

/* Any element, widened. A signed integer keeps its sign in all the upper bits. */
typedef union number {
    double real;
    uint64_t bits;
} number;

static bool is_real(weft_dtype dtype) {
    return dtype == WEFT_F32 || dtype == WEFT_F64;
}

static number load(weft_dtype dtype, weft_memory memory, ptrdiff_t at) {
    switch (dtype) {
    case WEFT_F32: return (number){.real = ((float *)memory)[at]};
    case WEFT_F64: return (number){.real = ((double *)memory)[at]};
    case WEFT_I32: return (number){.bits = (uint64_t)((int32_t *)memory)[at]};
    case WEFT_U32: return (number){.bits = ((uint32_t *)memory)[at]};
    default: return (number){.bits = ((uint64_t *)memory)[at]};
    }
}

static void store(weft_dtype dtype, weft_memory memory, ptrdiff_t at, number value) {
    switch (dtype) {
    case WEFT_F32: ((float *)memory)[at] = (float)value.real; break;
    case WEFT_F64: ((double *)memory)[at] = value.real; break;
    case WEFT_I32:
    case WEFT_U32: ((uint32_t *)memory)[at] = (uint32_t)value.bits; break;
    default: ((uint64_t *)memory)[at] = value.bits;
    }
}

weft_status example_add(const weft_call *call, const weft_add_task *task) {
    (void)call;
    for (size_t i = 0; i < task->axes.count; i++) {
        number a = load(task->dtype, task->a.memory, weft_operand_at(&task->a, &task->axes, i));
        number b = load(task->dtype, task->b.memory, weft_operand_at(&task->b, &task->axes, i));
        number sum =
            is_real(task->dtype) ? (number){.real = a.real + b.real} : (number){.bits = a.bits + b.bits};
        store(task->dtype, task->out.memory, weft_operand_at(&task->out, &task->axes, i), sum);
    }
    return WEFT_OK;
}

/* A row's result so far. A float sum's error may grow only as log n, so its roundings are kept. */
typedef struct total {
    number value;
    double sum, error;
} total;

static total total_start(weft_dtype dtype, weft_op op) {
    if (op == WEFT_SUM)
        return (total){0};
    if (is_real(dtype))
        return (total){.value.real = op == WEFT_MIN ? INFINITY : -INFINITY};
    uint64_t largest = dtype == WEFT_I32 ? INT32_MAX : dtype == WEFT_I64 ? INT64_MAX : UINT64_MAX;
    return (total){.value.bits = op == WEFT_MIN ? largest : ~largest};
}

static bool is_below(weft_dtype dtype, number a, number b) {
    if (is_real(dtype))
        return a.real < b.real;
    return dtype == WEFT_I32 || dtype == WEFT_I64 ? (int64_t)a.bits < (int64_t)b.bits : a.bits < b.bits;
}

static void total_include(total *self, weft_dtype dtype, weft_op op, number next) {
    if (op != WEFT_SUM) {
        bool wins = op == WEFT_MIN ? is_below(dtype, next, self->value) : is_below(dtype, self->value, next);
        if (wins || (is_real(dtype) && isnan(next.real)))
            self->value = next;
    } else if (is_real(dtype)) {
        double sum = self->sum + next.real;
        self->error +=
            fabs(self->sum) >= fabs(next.real) ? self->sum - sum + next.real : next.real - sum + self->sum;
        self->sum = sum;
        self->value.real = isfinite(sum) ? sum + self->error : sum;
    } else {
        self->value.bits += next.bits;
    }
}

/* Each element is read before its result is written, so `in` may be `out`. */
weft_status example_scan(const weft_call *call, const weft_scan_task *task) {
    (void)call;
    for (size_t row = 0; row < task->axes.count; row++) {
        ptrdiff_t from = weft_operand_at(&task->in, &task->axes, row);
        ptrdiff_t to = weft_operand_at(&task->out, &task->axes, row);
        total running = total_start(task->dtype, task->op);
        for (size_t i = 0; i < task->length; i++, from += task->in.col_stride, to += task->out.col_stride) {
            number before = running.value;
            total_include(&running, task->dtype, task->op, load(task->dtype, task->in.memory, from));
            store(task->dtype, task->out.memory, to, task->kind == WEFT_INCLUSIVE ? running.value : before);
        }
    }
    return WEFT_OK;
}

weft_status example_reduce(const weft_call *call, const weft_reduce_task *task) {
    (void)call;
    for (size_t row = 0; row < task->axes.count; row++) {
        ptrdiff_t from = weft_operand_at(&task->in, &task->axes, row);
        total running = total_start(task->dtype, task->op);
        for (size_t i = 0; i < task->length; i++, from += task->in.col_stride)
            total_include(&running, task->dtype, task->op, load(task->dtype, task->in.memory, from));
        store(task->dtype, task->out.memory, weft_operand_at(&task->out, &task->axes, row), running.value);
    }
    return WEFT_OK;
}

/* A row of a times a column of b, by fused multiply-adds of their own type, which suit every precision. */
static double dot(const weft_matmul_task *task, size_t row, size_t column) {
    if (task->dtype == WEFT_F32) {
        const float *a = (float *)task->a.memory + row, *b = (float *)task->b.memory + column;
        float sum = 0;
        for (size_t p = 0; p < task->k; p++)
            sum = fmaf(a[p], b[p * task->n], sum);
        return sum;
    }
    const double *a = (double *)task->a.memory + row, *b = (double *)task->b.memory + column;
    double sum = 0;
    for (size_t p = 0; p < task->k; p++)
        sum = fma(a[p], b[p * task->n], sum);
    return sum;
}

weft_status example_matmul(const weft_call *call, const weft_matmul_task *task) {
    (void)call;
    for (size_t batch = 0; batch < task->axes.count; batch++) {
        ptrdiff_t a = weft_operand_at(&task->a, &task->axes, batch);
        ptrdiff_t b = weft_operand_at(&task->b, &task->axes, batch);
        ptrdiff_t c = weft_operand_at(&task->c, &task->axes, batch);
        for (size_t i = 0; i < task->m; i++) {
            for (size_t j = 0; j < task->n; j++, c++) {
                double value = task->alpha * dot(task, a + i * task->k, b + j);
                if (task->beta != 0) /* c may hold NaNs, which 0 times would keep */
                    value += task->beta * load(task->dtype, task->c.memory, c).real;
                store(task->dtype, task->c.memory, c, (number){.real = value});
            }
        }
    }
    return WEFT_OK;
}
