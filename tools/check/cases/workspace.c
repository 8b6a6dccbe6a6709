/* Products whose inputs outgrow any workspace, and products that can have none. */
#include "tiled.h"

#include <unistd.h>

#define SPARE_BYTES ((size_t)32 << 20)

/* Those that may be packed, split or widened first. */
static const size_t kinds[] = {KIND_F16, KIND_BF16_TO_F32, KIND_TF32, KIND_F32};

/* The odd offset rules out using the inputs where they are. NULL if the device lacks the kind. */
static tiled *begin(product_form form, size_t kind) {
    form.offset = 1;
    form.transposes = random_below(4);
    if (!product_set_kind(&form, kind))
        return NULL;
    size_t batch = form.batch ? form.batch : 1, size = element_size(form.dtype);
    size_t longer = form.m > form.n ? form.m : form.n;
    size_t total = batch * ((form.m + form.n) * form.k * size + form.m * form.n * sizeof(float));
    if (batch * longer * form.k * size >= suite.info->max_buffer_bytes ||
        total > suite.info->memory_bytes / 2)
        check_skip("%s is too small for %zu MiB of matrices", suite.info->selector, total >> 20);
    bool is_long = form.k > 100000;
    tiled *p = tiled_begin(form, is_long ? 3 : 23, is_long ? 2 : 19);
    ptrdiff_t limit = is_long ? 1 : kind == KIND_F32 ? 260 : 3;
    tiled_draw(&p->a, -limit, limit, 0);
    tiled_draw(&p->b, -1, 1, 0);
    /* Beta must be applied once, however many panels there are. */
    p->alpha = 0.5;
    p->beta = random_one_in(4) ? 0 : -3;
    tiled_sum();
    return p;
}

static void verify_kinds(product_form form) {
    CHECK_OK(weft_device_trim(suite.device));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (begin(form, kinds[i]))
            tiled_check();
}

static void panels_of_rows(void) {
    verify_kinds((product_form){.m = 140001, .n = 130, .k = 4099});
}

static void panels_of_columns(void) {
    verify_kinds((product_form){.m = 130, .n = 140001, .k = 4099});
}

static void panels_of_k(void) {
    verify_kinds((product_form){.m = 131, .n = 130, .k = 2200001});
}

static void panels_of_batches(void) {
    verify_kinds((product_form){.m = 131, .n = 130, .k = 8201, .batch = 270});
}

/* Filling memory that the host shares, or that a driver hands out lazily, would harm the machine. */
static bool has_memory_of_its_own(void) {
    double host = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return strcmp(suite.info->backend, "cuda") == 0 &&
           fabs((double)suite.info->memory_bytes / host - 1) > 0.05;
}

/* Takes all the memory but SPARE_BYTES, which the driver needs to load kernels. */
static size_t hoard(weft_buffer **buffers, size_t limit) {
    weft_buffer *spare;
    size_t count = 0;
    CHECK_OK(weft_buffer_create(suite.device, SPARE_BYTES, &spare));
    for (size_t bytes = (size_t)1 << 36; bytes >= SPARE_BYTES / 8 && count < limit;) {
        if (weft_buffer_create(suite.device, bytes, &buffers[count]) == WEFT_OK)
            count++;
        else
            bytes /= 2;
    }
    weft_buffer_release(spare);
    CHECK_OK(weft_device_trim(suite.device));
    return count;
}

static void a_product_with_memory_nearly_full(void) {
    if (!has_memory_of_its_own())
        check_skip("%s may share its memory with the host", suite.info->selector);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!begin((product_form){.m = 1501, .n = 1503, .k = 30001}, kinds[i]))
            continue;
        tiled_upload();
        CHECK_OK(weft_device_trim(suite.device));
        weft_buffer *buffers[100];
        size_t count = hoard(buffers, COUNT_OF(buffers));
        tiled_multiply();
        CHECK_OK(weft_queue_finish(suite.queue));
        while (count)
            weft_buffer_release(buffers[--count]);
        CHECK_OK(weft_device_trim(suite.device));
        tiled_verify();
    }
}

const check_case workspace_cases[] = {
    CASE(panels_of_rows),
    CASE(panels_of_columns),
    CASE(panels_of_k),
    CASE(panels_of_batches),
    CASE(a_product_with_memory_nearly_full),
    {0},
};
