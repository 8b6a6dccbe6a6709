/* The faults that give wrong results. */
#include "planted.h"

#include <float.h>
#include <string.h>

enum { TILE = 4096 };

/* `extent` elements lie in the last repeat. */
static void write_past(const weft_operand *out, const weft_axes *axes, ptrdiff_t extent, size_t bytes) {
    memset((char *)out->memory + (weft_operand_at(out, axes, axes->count - 1) + extent) * bytes, 0, bytes);
}

/* Only a gap is ignored, so that nothing is read outside the memory. */
static void ignore(ptrdiff_t *stride, const char *fault) {
    if (*stride > 1 && planted(fault))
        *stride = 1;
}

static void copy(weft_copy_task *task) {
    ignore(&task->from.strides[task->axes.rank - 1], "ignored-stride-in-copy");
    planted_example->copy(NULL, task);
    if (planted("stray-write-in-copy"))
        write_past(&task->to, &task->axes, 1, task->element_bytes);
}

static bool has_added;

static void add(weft_add_task *task) {
    has_added = true;
    planted_mishap("add");
    ignore(&task->b.strides[task->axes.rank - 1], "ignored-stride-in-add");
    planted_example->add(NULL, task);
    if (planted("stray-write-in-add"))
        write_past(&task->out, &task->axes, 1, planted_host->dtype_size(task->dtype));
}

static void scan(weft_scan_task *task) {
    planted_mishap("scan");
    if (has_added && planted("add-spoils-scan"))
        return;
    ignore(&task->in.col_stride, "ignored-stride-in-scan");
    if (task->length > TILE && planted("dropped-carry")) {
        weft_scan_task rest = *task;
        rest.length -= TILE;
        rest.in.offset += TILE * rest.in.col_stride;
        rest.out.offset += TILE * rest.out.col_stride;
        planted_example->scan(NULL, &rest);
        task->length = TILE;
    }
    planted_example->scan(NULL, task);
    if (task->out.col_stride == 1 && planted("stray-write-in-scan"))
        write_past(&task->out, &task->axes, (ptrdiff_t)task->length, planted_host->dtype_size(task->dtype));
}

static void reduce(weft_reduce_task *task) {
    ignore(&task->in.col_stride, "ignored-stride-in-reduce");
    planted_example->reduce(NULL, task);
    if (planted("stray-write-in-reduce"))
        write_past(&task->out, &task->axes, 1, planted_host->dtype_size(task->dtype));
}

static void matmul(weft_matmul_task *task) {
    /* Too small to change any finite result. */
    if (task->beta == 0 && planted("c-read-at-beta-0"))
        task->beta = DBL_TRUE_MIN;
    planted_example->matmul(NULL, task);
    if (planted("stray-write-in-matmul"))
        write_past(&task->c, &task->axes, (ptrdiff_t)(task->m * task->n),
                   planted_host->dtype_size(task->c_dtype));
}

void work_run(work self) {
    switch (self.slot) {
    case SLOT_UPLOAD: planted_example->upload(NULL, &self.transfer); break;
    case SLOT_DOWNLOAD: planted_example->download(NULL, &self.transfer); break;
    case SLOT_COPY: copy(&self.copy); break;
    case SLOT_ADD: add(&self.add); break;
    case SLOT_SCAN: scan(&self.scan); break;
    case SLOT_REDUCE: reduce(&self.reduce); break;
    case SLOT_MATMUL: matmul(&self.matmul); break;
    }
}
