#include "cases.h"

#include <stdlib.h>

#define MAX_CASES 64

native_control *native_driver(void) {
    return scenario_symbol(NATIVE_PATH, "native");
}

void native_open(void) {
    CHECK_OK(weft_backend_load(NATIVE_PATH));
    CHECK_OK(weft_device_open("native:0", 0, &rig.device));
    rig.queue = rig_queue(rig.device);
}

void native_count_call(void *calls) {
    ++*(int *)calls;
}

weft_view native_alias(weft_view vector, int *calls) {
    CHECK_OK(weft_buffer_wrap(rig.device, weft_buffer_native(vector.buffer), weft_buffer_size(vector.buffer),
                              calls ? native_count_call : NULL, calls, &vector.buffer));
    return vector;
}

static void run_case(const check_case *which) {
    check_fork(which->run, true);
}

int main(void) {
    const check_case *const lists[] = {device_cases, lent_cases, wrapped_cases, host_cases, reliance_cases};
    static check_case cases[MAX_CASES];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const check_case *each = lists[i]; each->name; each++) {
            CHECK(count < MAX_CASES);
            cases[count++] = *each;
        }
    }
    unsetenv("WEFT_BACKEND_PATH");
    return check_run(cases, count, run_case, NULL);
}
