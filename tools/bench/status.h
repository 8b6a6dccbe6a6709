/* How a step of a benchmark ended. */
#ifndef BENCH_STATUS_H
#define BENCH_STATUS_H

#include <weft/status.h>

WEFT_BEGIN_DECLS

typedef enum bench_status { BENCH_OK, BENCH_UNSUPPORTED, BENCH_WRONG, BENCH_ERROR } bench_status;

enum { BENCH_MESSAGE_BYTES = 1024 };

/* "ok", "unsupported", "wrong" or "error". */
const char *bench_status_name(bench_status status);

/* Sets bench_message() and returns `status`. For the main thread only. */
bench_status bench_fail(bench_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *bench_message(void);

/* The outcome of a call to Weft, with its message. */
bench_status bench_check(weft_status status);

WEFT_END_DECLS

#endif
