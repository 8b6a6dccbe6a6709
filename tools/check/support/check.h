/* All that a test case knows of the framework that runs it. There are two: cmocka, in tests/support/runner.c,
 * and `weft check`, in tools/check/worker.c. */
#ifndef WEFT_CHECK_H
#define WEFT_CHECK_H

#include <stdarg.h>
#include <stdio.h>
#include <weft/weft.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define EXIT_SKIPPED 77

typedef struct check_case {
    const char *name;
    void (*run)(void);
} check_case;

#define CASE(function)                                                                                       \
    { #function, function }

/* Ends the case as failed, with a printf-style message, unless the condition holds. */
#define CHECK_THAT(condition, ...) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition) CHECK_THAT(condition, "%s is false", #condition)
#define CHECK_EQUAL(got, want) check_equal(__FILE__, __LINE__, #got, (int64_t)(got), (int64_t)(want))
#define CHECK_TEXT(got, want) check_text(__FILE__, __LINE__, #got, got, want)
#define CHECK_OK(call) check_ok(__FILE__, __LINE__, #call, call)

/* CHECK_FAILS(call, status, words...): the call gives that status, and a message with each of the words. */
#define CHECK_FAILS(call, status, ...)                                                                       \
    check_fails(__FILE__, __LINE__, #call, call, status, (const char *const[]){__VA_ARGS__, NULL})
#define CHECK_INVALID(call, ...) CHECK_FAILS(call, WEFT_INVALID_ARGUMENT, __VA_ARGS__)

/* Says what this thread is doing, for the message of a later failure. */
void check_context(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Adds to what the case has to say, apart from what a driver may print. */
void check_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check_say_at(const char *file, int line, const char *format, va_list arguments);

_Noreturn void check_skip(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void check_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Runs the function in a child process, and fails unless that exits with status 0. The child ends with
 * exit if it `cleans_up`, and otherwise with _exit. */
void check_fork(void (*function)(void), bool cleans_up);

/* Zeroed memory, never NULL. */
void *check_calloc(size_t count, size_t size) __attribute__((returns_nonnull));

void check_equal(const char *file, int line, const char *what, int64_t got, int64_t want);
void check_text(const char *file, int line, const char *what, const char *got, const char *want);
void check_ok(const char *file, int line, const char *call, weft_status got);
void check_fails(const char *file, int line, const char *call, weft_status got, weft_status want,
                 const char *const *words);

/* ---- The runner */

typedef enum check_outcome { CHECK_PASSED, CHECK_FAILED, CHECK_SKIPPED } check_outcome;

/* What a runner may set. */
extern struct check_hooks {
    FILE *log; /* for check_say, instead of stdout */
    /* A call has returned, or with a text, the context has changed. */
    void (*progress)(const char *context);
    /* A call has given a status, or a message, that fails the case if this returns. */
    void (*surprise)(weft_status status);
} check_hooks;

/* Leaves the running case. On any thread or process but the runner's, that ends the process. */
_Noreturn void check_abandon(check_outcome outcome);

/* cmocka's alone. Hands each case to `run`, and then, however that ended, to `after` if there is one. Returns
 * an exit status: EXIT_SKIPPED if every case was skipped. */
int check_run(const check_case *cases, size_t count, void (*run)(const check_case *),
              void (*after)(const check_case *, check_outcome));

#endif
