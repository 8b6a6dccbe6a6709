/* What each shipped plugin calls the functions in its table, if it has them. <weft/backend.h> has their
 * contracts. */
#ifndef COMMON_SLOTS_H
#define COMMON_SLOTS_H

#include "common/host.h"

weft_status device_discover(weft_discovery *discovery);
weft_status device_open(uint32_t ordinal, weft_backend_device **out);
void device_close(weft_backend_device *device);

weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out);
void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes);
weft_status memory_upload(const weft_call *call, const weft_transfer_task *task);
weft_status memory_download(const weft_call *call, const weft_transfer_task *task);
weft_status pinned_alloc(weft_backend_device *device, size_t bytes, void **address, uintptr_t *handle);
void pinned_free(weft_backend_device *device, void *address, uintptr_t handle);

weft_status queue_create(weft_backend_device *device, weft_backend_queue **out);
void queue_destroy(weft_backend_device *device, weft_backend_queue *queue);
weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue);
weft_status queue_wait(const weft_call *call, weft_backend_event *event);

weft_status event_record(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                         weft_backend_event **out);
weft_status event_wait(weft_backend_device *device, weft_backend_event *event);
weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done);
void event_destroy(weft_backend_device *device, weft_backend_event *event);
weft_status event_elapsed(weft_backend_device *device, weft_backend_event *start, weft_backend_event *end,
                          double *seconds);

weft_status copy_submit(const weft_call *call, const weft_copy_task *task);
weft_status convert_submit(const weft_call *call, const weft_convert_task *task);
weft_status add_submit(const weft_call *call, const weft_add_task *task);
weft_status scan_submit(const weft_call *call, const weft_scan_task *task);
weft_status reduce_submit(const weft_call *call, const weft_reduce_task *task);
weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task);

weft_status program_build(weft_backend_device *device, const weft_source *source, weft_backend_program **out);
void program_destroy(weft_backend_device *device, weft_backend_program *program);
weft_status kernel_get(weft_backend_device *device, weft_backend_program *program, const char *name,
                       weft_backend_kernel **out, const weft_kernel_facts **facts);
void kernel_destroy(weft_backend_device *device, weft_backend_kernel *kernel);
weft_status kernel_launch(const weft_call *call, const weft_launch_task *task);
weft_status compile_source(const weft_compile_task *task, void **out, size_t *bytes);

uintptr_t device_native(weft_backend_device *device);
uintptr_t queue_native(weft_backend_device *device, weft_backend_queue *queue);
uintptr_t memory_native(weft_backend_device *device, weft_memory memory);
weft_status device_find(uintptr_t context, uintptr_t device, uint32_t *ordinal, bool *is_usual);
weft_status device_wrap(uint32_t ordinal, uintptr_t context, uintptr_t device, weft_backend_device **out);
weft_status queue_wrap(weft_backend_device *device, uintptr_t native, weft_backend_queue **out);
weft_status memory_wrap(weft_backend_device *device, uintptr_t native, size_t bytes, weft_wrapping *out);
void memory_unwrap(weft_backend_device *device, weft_memory memory);

#endif
