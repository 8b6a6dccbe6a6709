/* The argument checks that operations share. Each `name` is the parameter's, for the message. */
#ifndef CORE_CHECK_H
#define CORE_CHECK_H

#include <weft/backend.h>

/* After these, no sum of a few byte offsets within a view can overflow. */
weft_status check_input(const char *name, const weft_view *view);
weft_status check_output(const char *name, const weft_view *view);

weft_status check_same_dtype(const char *name, const weft_view *view, const char *other_name,
                             const weft_view *other);

/* `defined` and `offered` are the types for which the API and the device have the built-in. */
weft_status check_supported(const weft_device *device, weft_dtype dtype, uint64_t defined, uint64_t offered);

/* Fails with "NAME is 8x6 but OTHER is 8x8; RULE". */
weft_status check_fail_shapes(const char *name, const weft_view *view, const char *other_name,
                              const weft_view *other, const char *rule);

#endif
