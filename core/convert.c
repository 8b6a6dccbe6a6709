#include "convert.h"

#include "layout.h"
#include "operation.h"
#include "transfer.h"

weft_status convert_submit(weft_queue *queue, const weft_view *from, const weft_view *to) {
    if (from->dtype == to->dtype)
        return transfer(queue, from, to);
    weft_convert_task task = {.from_dtype = from->dtype, .to_dtype = to->dtype};
    layout_describe(to->rank, 2, (const weft_view *[]){from, to}, &task.axes,
                    (weft_operand *[]){&task.from, &task.to});
    return queue->device->slots->convert(&queue->call, &task);
}

static weft_status submit(weft_queue *queue, const operation *op) {
    return convert_submit(queue, op->inputs[0], op->out);
}

weft_status convert_anywhere(weft_queue *queue, weft_view from, weft_view to) {
    operation op = {.inputs = {&from},
                    .out = &to,
                    .strided = device_has(queue->device, WEFT_OFFER_STRIDED_CONVERT),
                    .divisible = true,
                    .submit = submit};
    return operation_run(queue, &op);
}
