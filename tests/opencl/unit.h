/* cmocka, after the headers that it needs. */
#ifndef TESTS_OPENCL_UNIT_H
#define TESTS_OPENCL_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define assert_mentions(text, words)                                                                         \
    do {                                                                                                     \
        if (!strstr(text, words))                                                                            \
            fail_msg("\"%s\" does not mention \"%s\"", text, words);                                         \
    } while (0)

#endif
