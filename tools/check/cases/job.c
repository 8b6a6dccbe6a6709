#include "job.h"

#include <stdlib.h>

job job_create(size_t count) {
    uint32_t *values = suite_random_words(count);
    job work = {count, suite_running_sums(values, count), suite_upload(values, count),
                suite_upload(values, count)};
    for (size_t i = 0; i < count && !suite_takes(SUITE_SCAN, WEFT_U32); i++)
        work.want[i] = values[count - 1 - i];
    free(values);
    return work;
}

size_t job_long(void) {
    return suite_scale(500, 500009);
}

void job_submit(const job *work, weft_queue *queue) {
    for (size_t i = 0; i < suite_scale(1, suite.info->is_gpu ? 40 : 4); i++)
        CHECK_OK(suite_takes(SUITE_ADD, WEFT_U32) ? weft_add(queue, work->in, work->out, work->out)
                                                  : weft_copy(queue, work->in, work->out));
    if (suite_takes(SUITE_SCAN, WEFT_U32))
        CHECK_OK(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, work->in, work->out));
    else
        CHECK_OK(weft_copy(queue, layout_reverse(work->in, 0), work->out));
}

void job_destroy(job *work) {
    weft_buffer_release(work->in.buffer);
    weft_buffer_release(work->out.buffer);
    free(work->want);
}
