#include "backends/opencl/command.h"

bool command_retries(command *self) {
    if (!driver_is_short(self->code) || self->trimmed)
        return false;
    self->trimmed = true;
    return host->trim(self->call) == WEFT_OK;
}

weft_status command_submit(command *self) {
    weft_backend_device *device = self->call->device;
    if (self->code != CL_SUCCESS)
        return device_check(device, self->function, self->code);
    /* A driver may otherwise hold the command until the next blocking call. The result is of no use: the
     * command is in the queue either way, so a caller who was told of a failure and tried again would have it
     * run twice. Every wait flushes once more, and that reports. */
    cl.Flush(call_queue(self->call));
    if (self->event)
        watch_add(&device->commands, call_queue(self->call), self->event);
    return WEFT_OK;
}
