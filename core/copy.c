#include <weft/copy.h>

#include "check.h"
#include "convert.h"
#include "dtype.h"
#include "error.h"
#include "overlap.h"
#include "transfer.h"
#include "view.h"

static weft_status transfer_overlapping(weft_queue *queue, const weft_view *from, const weft_view *to) {
    weft_view saved;
    TRY(transfer_aside(queue, from, &saved));
    TRY(transfer(queue, from, &saved));
    return transfer_asked(queue, &saved, to);
}

static void begin(weft_queue *queue, const char *name, const weft_view *from, const weft_view *to) {
    queue_begin(queue);
    TRACE(queue, name, "call", TRACE_VIEW("from", from), TRACE_VIEW("to", to));
}

static weft_status run(weft_queue *queue, const char *name, const weft_view *from, const weft_view *to) {
    if (view_count(to) == 0 || overlap_is_exact(from, to))
        return WEFT_OK;
    bool apart = overlap_between(from, to) == OVERLAP_NO;
    begin(queue, name, from, to);
    return queue_end(queue, apart ? transfer_asked(queue, from, to) : transfer_overlapping(queue, from, to));
}

static weft_status check(const weft_queue *queue, const char *name, const weft_view *source,
                         const weft_view *to) {
    TRY(queue_check(queue));
    TRY(check_input(name, source));
    return check_output("to", to);
}

static weft_status match_shapes(weft_view *from, weft_view *to) {
    weft_view source = view_squeeze(*from), target = view_squeeze(*to);
    if (!view_has_shape(&source, target.rank, target.shape))
        return check_fail_shapes("from", from, "to", to,
                                 "the shapes must be equal apart from axes of length 1 (see weft_reshape)");
    *from = source;
    *to = target;
    return WEFT_OK;
}

static weft_status copy(weft_queue *queue, weft_view *from, weft_view *to) {
    TRY(check(queue, "from", from, to));
    TRY(check_same_dtype("from", from, "to", to));
    TRY(match_shapes(from, to));
    return run(queue, "copy", from, to);
}

static weft_status convert(weft_queue *queue, weft_view *from, weft_view *to) {
    TRY(check(queue, "from", from, to));
    TRY(match_shapes(from, to));
    TRY(check_supported(queue->device, from->dtype, DTYPES_FLOAT, convert_dtypes(queue->device)));
    TRY(check_supported(queue->device, to->dtype, DTYPES_FLOAT, convert_dtypes(queue->device)));
    if (from->dtype == to->dtype || view_count(to) == 0)
        return run(queue, "convert", from, to);
    begin(queue, "convert", from, to);
    return queue_end(queue, convert_anywhere(queue, *from, *to));
}

static weft_status fill(weft_queue *queue, const weft_view *value, const weft_view *to) {
    TRY(check(queue, "value", value, to));
    TRY(check_same_dtype("value", value, "to", to));
    if (view_count(value) != 1)
        return FAIL(WEFT_INVALID_ARGUMENT, "value has %zu elements; it must have one (see weft_index)",
                    view_count(value));
    weft_view source = weft_broadcast(view_squeeze(*value), to->rank, to->shape);
    return run(queue, "fill", &source, to);
}

weft_status weft_copy(weft_queue *queue, weft_view from, weft_view to) {
    return error_publish("copy", copy(queue, &from, &to));
}

weft_status weft_fill(weft_queue *queue, weft_view value, weft_view to) {
    return error_publish("fill", fill(queue, &value, &to));
}

weft_status weft_convert(weft_queue *queue, weft_view from, weft_view to) {
    return error_publish("convert", convert(queue, &from, &to));
}
