/* The version, and the handle types that every other header names. */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define WEFT_BEGIN_DECLS extern "C" {
#define WEFT_END_DECLS }
#else
#define WEFT_BEGIN_DECLS
#define WEFT_END_DECLS
#endif

WEFT_BEGIN_DECLS

/* The library's version, as "MAJOR.MINOR.PATCH". */
WEFT_API const char *weft_version(void);

/* Handles count their references. weft_X_retain adds one and returns its argument, weft_X_release drops
 * one, and both accept NULL. Release in any order, on any thread, with work in flight: a handle keeps
 * alive what it needs. Any thread may use any handle. */
typedef struct weft_device weft_device;
typedef struct weft_queue weft_queue;
typedef struct weft_buffer weft_buffer;
typedef struct weft_event weft_event;
typedef struct weft_program weft_program;
typedef struct weft_kernel weft_kernel;

WEFT_END_DECLS

#endif
