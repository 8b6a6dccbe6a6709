/* The slots that take a task. Each holds the core to what backend.h says of that task. */
#include "driver.h"
#include "element.h"
#include "layout.h"

#include <math.h>
#include <stdlib.h>

#define SCRATCH_BYTES 300

/* The output is the last operand. */
static void check_axes(const weft_axes *axes, const weft_operand *const *operands, size_t count) {
    GUARANTEED(axes->rank >= 1 && axes->rank <= WEFT_MAX_RANK);
    const weft_operand *out = operands[count - 1];
    size_t product = 1;
    for (int axis = 0; axis < axes->rank; axis++) {
        product *= axes->shape[axis];
        GUARANTEED(axes->shape[axis] > 1 || (axes->rank == 1 && axes->shape[0] == 1));
        GUARANTEED(out->strides[axis] > 0 && (axis == 0 || out->strides[axis] < out->strides[axis - 1]));
        bool could_merge = axis > 0;
        for (size_t i = 0; i < count; i++) {
            const ptrdiff_t *strides = operands[i]->strides;
            GUARANTEED(axes->shape[axis] > 1 || strides[axis] == 1);
            could_merge = could_merge && strides[axis - 1] == strides[axis] * (ptrdiff_t)axes->shape[axis];
        }
        GUARANTEED(!could_merge);
    }
    GUARANTEED(axes->count == product);
}

static weft_view append(weft_view view, size_t length, ptrdiff_t stride) {
    GUARANTEED(length > 0 && view.rank < WEFT_MAX_RANK);
    view.shape[view.rank] = length;
    view.strides[view.rank++] = stride;
    return view;
}

static weft_view repeats(weft_dtype dtype, const weft_axes *axes, const weft_operand *operand) {
    weft_view view = {.dtype = dtype, .offset = operand->offset};
    for (int axis = 0; axis < axes->rank; axis++)
        view = append(view, axes->shape[axis], operand->strides[axis]);
    return view;
}

static weft_view matrices(weft_dtype dtype, const weft_axes *axes, const weft_operand *operand, size_t rows,
                          size_t cols) {
    GUARANTEED((rows > 1 || operand->row_stride == 1) && (cols > 1 || operand->col_stride == 1));
    return append(append(repeats(dtype, axes, operand), rows, operand->row_stride), cols,
                  operand->col_stride);
}

static void check_inside(const weft_view *view, size_t bytes) {
    ptrdiff_t low = (ptrdiff_t)view->offset, high = low;
    for (int axis = 0; axis < view->rank; axis++)
        *(view->strides[axis] < 0 ? &low : &high) += (ptrdiff_t)(view->shape[axis] - 1) * view->strides[axis];
    GUARANTEED(low >= 0 && (size_t)(high + 1) * driver_host->dtype_size(view->dtype) <= bytes);
}

static weft_view resolve(const weft_call *call, work *task, weft_memory memory, weft_view view) {
    allocation *home = store_find(driver_offer(call)->ordinal, memory);
    GUARANTEED(!home->is_pinned);
    check_inside(&view, home->bytes);
    task->uses[task->use_count++] = home;
    view.host = home->data;
    return view;
}

static bool is_dense(const weft_view *view) {
    size_t stride = 1;
    for (int axis = view->rank - 1; axis >= 0; stride *= view->shape[axis--])
        if (view->shape[axis] > 1 && view->strides[axis] != (ptrdiff_t)stride)
            return false;
    return true;
}

static bool is_exactly(const weft_view *a, const weft_view *b) {
    for (int axis = 0; axis < a->rank; axis++)
        if (a->shape[axis] > 1 && a->strides[axis] != b->strides[axis])
            return false;
    return a->offset == b->offset;
}

static void check_apart(const work *task, const weft_view *in, bool may_be_out) {
    const weft_view *out = &task->out;
    if (in->host != out->host || (may_be_out && is_exactly(in, out)))
        return;
    bool *written = driver_memory(task->uses[task->use_count - 1]->bytes * sizeof *written);
    for (size_t i = 0, count = work_count(out); i < count; i++)
        memset(written + layout_at(out, i) * element_size(out->dtype), true, element_size(out->dtype));
    for (size_t i = 0, count = work_count(in); i < count; i++)
        GUARANTEED(
            !memchr(written + layout_at(in, i) * element_size(in->dtype), true, element_size(in->dtype)));
    free(written);
}

/* The output must have been resolved last. */
static void check_built_in(const weft_call *call, const work *task, uint32_t strided_flag, uint64_t dtypes) {
    bool strided = driver_offer(call)->flags & strided_flag;
    GUARANTEED(dtypes & WEFT_DTYPE_BIT(task->out.dtype));
    GUARANTEED(strided || is_dense(&task->out));
    GUARANTEED((unsigned)task->op <= WEFT_MAX && (unsigned)task->scan_kind <= WEFT_EXCLUSIVE);
    for (size_t i = 0; i < 2 && task->in[i].host; i++) {
        GUARANTEED(dtypes & WEFT_DTYPE_BIT(task->in[i].dtype));
        GUARANTEED(strided || is_dense(&task->in[i]));
        check_apart(task, &task->in[i], task->kind == WORK_ADD || task->kind == WORK_SCAN);
    }
}

static weft_status copy(const weft_call *call, const weft_copy_task *task) {
    static const weft_dtype types[] = {[1] = WEFT_U8, [2] = WEFT_U16, [4] = WEFT_U32, [8] = WEFT_U64};
    GUARANTEED(task->element_bytes <= 8 && types[task->element_bytes]);
    check_axes(&task->axes, (const weft_operand *[]){&task->from, &task->to}, 2);
    weft_dtype dtype = types[task->element_bytes];
    work job = {.kind = WORK_COPY};
    job.in[0] = resolve(call, &job, task->from.memory, repeats(dtype, &task->axes, &task->from));
    job.out = resolve(call, &job, task->to.memory, repeats(dtype, &task->axes, &task->to));
    check_apart(&job, &job.in[0], false);
    return driver_submit(call, "copy", &job);
}

static weft_status transfer(const weft_call *call, const weft_transfer_task *task, bool is_upload) {
    GUARANTEED(task->host && task->host_pitch >= task->row_bytes && task->memory_pitch >= task->row_bytes);
    weft_view host = {.host = task->host, .dtype = WEFT_U8},
              device = {.offset = task->offset_bytes, .dtype = WEFT_U8};
    host = append(append(host, task->rows, (ptrdiff_t)task->host_pitch), task->row_bytes, 1);
    device = append(append(device, task->rows, (ptrdiff_t)task->memory_pitch), task->row_bytes, 1);
    work job = {.kind = WORK_COPY};
    device = resolve(call, &job, task->memory, device);
    allocation *pinned = store_find_pinned(task->host);
    if (pinned) {
        check_inside(&host, (size_t)(pinned->data + pinned->bytes - (unsigned char *)task->host));
        job.uses[job.use_count++] = pinned;
    }
    job.in[0] = is_upload ? host : device;
    job.out = is_upload ? device : host;
    return driver_submit(call, is_upload ? "upload" : "download", &job);
}

static weft_status upload(const weft_call *call, const weft_transfer_task *task) {
    return transfer(call, task, true);
}

static weft_status download(const weft_call *call, const weft_transfer_task *task) {
    return transfer(call, task, false);
}

static weft_status add(const weft_call *call, const weft_add_task *task) {
    check_axes(&task->axes, (const weft_operand *[]){&task->a, &task->b, &task->out}, 3);
    work job = {.kind = WORK_ADD};
    job.in[0] = resolve(call, &job, task->a.memory, repeats(task->dtype, &task->axes, &task->a));
    job.in[1] = resolve(call, &job, task->b.memory, repeats(task->dtype, &task->axes, &task->b));
    job.out = resolve(call, &job, task->out.memory, repeats(task->dtype, &task->axes, &task->out));
    check_built_in(call, &job, WEFT_OFFER_STRIDED_ADD, driver_offer(call)->add_dtypes);
    return driver_submit(call, "add", &job);
}

static weft_status scan(const weft_call *call, const weft_scan_task *task) {
    check_axes(&task->axes, (const weft_operand *[]){&task->in, &task->out}, 2);
    weft_view in = repeats(task->dtype, &task->axes, &task->in),
              out = repeats(task->dtype, &task->axes, &task->out);
    work job = {.kind = WORK_SCAN, .op = task->op, .scan_kind = task->kind};
    job.in[0] = resolve(call, &job, task->in.memory, append(in, task->length, task->in.col_stride));
    job.out = resolve(call, &job, task->out.memory, append(out, task->length, task->out.col_stride));
    check_built_in(call, &job, WEFT_OFFER_STRIDED_SCAN, driver_offer(call)->scan_dtypes);
    return driver_submit(call, "scan", &job);
}

/* work_run scribbles on the scratch memory. */
static weft_status submit_with_scratch(const weft_call *call, const char *slot, work *job) {
    for (size_t i = 0; i < 2; i++) {
        weft_memory memory;
        weft_status status = driver_host->scratch(call, SCRATCH_BYTES, &memory);
        if (status != WEFT_OK)
            return status;
        job->scratch[i] = job->uses[job->use_count++] = store_find(driver_offer(call)->ordinal, memory);
        GUARANTEED(job->scratch[i]->bytes >= SCRATCH_BYTES);
    }
    GUARANTEED(job->scratch[0] != job->scratch[1]);
    return driver_submit(call, slot, job);
}

static weft_status reduce(const weft_call *call, const weft_reduce_task *task) {
    check_axes(&task->axes, (const weft_operand *[]){&task->in, &task->out}, 2);
    weft_view in = repeats(task->dtype, &task->axes, &task->in);
    work job = {.kind = WORK_REDUCE, .op = task->op};
    job.in[0] = resolve(call, &job, task->in.memory, append(in, task->length, task->in.col_stride));
    job.out = resolve(call, &job, task->out.memory, repeats(task->dtype, &task->axes, &task->out));
    check_built_in(call, &job, WEFT_OFFER_STRIDED_REDUCE, driver_offer(call)->reduce_dtypes);
    return submit_with_scratch(call, "reduce", &job);
}

static bool is_f32(double value) {
    volatile float narrow = (float)value;
    return narrow == value || isnan(value);
}

static weft_status matmul(const weft_call *call, const weft_matmul_task *task) {
    const weft_axes *axes = &task->axes;
    check_axes(axes, (const weft_operand *[]){&task->a, &task->b, &task->c}, 3);
    GUARANTEED(task->alpha != 0);
    GUARANTEED(task->c_dtype == task->dtype || (element_size(task->dtype) == 2 && task->c_dtype == WEFT_F32));
    GUARANTEED((unsigned)task->precision <= WEFT_PRECISION_TF32);
    GUARANTEED(task->dtype == WEFT_F64 || (is_f32(task->alpha) && is_f32(task->beta)));
    if (driver_offer(call)->flags & WEFT_OFFER_STRIDED_MATMUL)
        GUARANTEED(task->m == 1 || (task->n > 1 && llabs(task->c.col_stride) <= llabs(task->c.row_stride)));
    work job = {.kind = WORK_MATMUL, .alpha = task->alpha, .beta = task->beta};
    job.in[0] = resolve(call, &job, task->a.memory, matrices(task->dtype, axes, &task->a, task->m, task->k));
    job.in[1] = resolve(call, &job, task->b.memory, matrices(task->dtype, axes, &task->b, task->k, task->n));
    job.out = resolve(call, &job, task->c.memory, matrices(task->c_dtype, axes, &task->c, task->m, task->n));
    check_built_in(call, &job, WEFT_OFFER_STRIDED_MATMUL, driver_offer(call)->matmul_dtypes);
    bool would_cut_k = task->k > task->m * task->n;
    return would_cut_k ? submit_with_scratch(call, "matmul", &job) : driver_submit(call, "matmul", &job);
}

static weft_status convert(const weft_call *call, const weft_convert_task *task) {
    GUARANTEED(task->from_dtype != task->to_dtype);
    check_axes(&task->axes, (const weft_operand *[]){&task->from, &task->to}, 2);
    work job = {.kind = WORK_CONVERT};
    job.in[0] = resolve(call, &job, task->from.memory, repeats(task->from_dtype, &task->axes, &task->from));
    job.out = resolve(call, &job, task->to.memory, repeats(task->to_dtype, &task->axes, &task->to));
    check_built_in(call, &job, WEFT_OFFER_STRIDED_CONVERT, driver_offer(call)->convert_dtypes);
    return driver_submit(call, "convert", &job);
}

void contract_install(weft_backend *table) {
    table->copy = copy;
    table->upload = upload;
    table->download = download;
    table->add = add;
    table->scan = scan;
    table->reduce = reduce;
    table->matmul = matmul;
    table->convert = convert;
}
