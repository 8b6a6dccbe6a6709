/* Checks after which a case goes on, so that one run shows every line of a table that is wrong. They are for
 * the runner's thread. */
#ifndef WEFT_SUITE_EXPECT_H
#define WEFT_SUITE_EXPECT_H

#include "check.h"

#define EXPECT_THAT(condition, ...) ((condition) ? (void)0 : expect_fail(__FILE__, __LINE__, __VA_ARGS__))

/* As CHECK_FAILS and CHECK_INVALID. */
#define EXPECT_FAILS(call, status, ...)                                                                      \
    expect_fails(__FILE__, __LINE__, #call, call, status, (const char *const[]){__VA_ARGS__, NULL})
#define EXPECT_INVALID(call, ...)                                                                            \
    expect_fails(__FILE__, __LINE__, #call, call, WEFT_INVALID_ARGUMENT,                                     \
                 (const char *const[]){__VA_ARGS__, NULL})

void expect_fail(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void expect_fails(const char *file, int line, const char *call, weft_status got, weft_status want,
                  const char *const *words);

/* How many have failed since the last call. */
size_t expect_take_failures(void);

#endif
