/* A stand-in for the core, so that the backend's parts can be called directly. */
#ifndef TESTS_CPU_FIXTURE_H
#define TESTS_CPU_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "backends/cpu/device.h"
#include "common/slots.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* What the backend has told the core. */
extern struct fixture {
    char message[256];
    weft_offer offer; /* of its strings, only `architecture` stays valid */
    size_t scratch_bytes;
    bool refuses_scratch;
} fixture;

/* Discovers the device with these values for the two variables. NULL unsets one. */
weft_status fixture_discover(const char *tier_name, const char *threads);

/* Ends a slot call as the core would, and returns the scratch bytes that it took. */
size_t fixture_release(void);

/* Confines this thread to the core that it is on. */
bool fixture_pin(void);

uint32_t random_next(void);

/* Runs `body` in a forked child, and fails the test unless it returns true in good time. */
void assert_in_child(bool (*body)(void));

#endif
