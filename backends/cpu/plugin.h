/* The slots of the cpu backend, and the core's table. */
#ifndef BACKENDS_CPU_PLUGIN_H
#define BACKENDS_CPU_PLUGIN_H

#include <weft/backend.h>

extern const weft_host *host;

weft_status device_discover(weft_discovery *discovery);
weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out);
void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes);
weft_status copy_submit(const weft_call *call, const weft_copy_task *task);
weft_status add_submit(const weft_call *call, const weft_add_task *task);
weft_status scan_submit(const weft_call *call, const weft_scan_task *task);
weft_status reduce_submit(const weft_call *call, const weft_reduce_task *task);
weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task);
weft_status convert_submit(const weft_call *call, const weft_convert_task *task);

#endif
