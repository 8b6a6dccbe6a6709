/* Which threads a call uses, and how its working memory grows. */
#include <dirent.h>
#include <sched.h>
#include <stdlib.h>

#include "tests/cpu/fixture.h"

enum { COPY, CONVERT, ADD, REDUCE, SCAN, MATMUL, KINDS };
enum { SMALL = 1 << 15, LARGE = 1 << 20, PRODUCT_SIDE = 16 };

static int kind;

/* A call of that kind, with an input of `count` floats. */
static weft_status call(size_t count, const float *from, float *to) {
    weft_axes all = {1, count, {count}}, once = {1, 1, {1}};
    weft_operand in = {.memory = (weft_memory)from,
                       .strides = {1},
                       .row_stride = PRODUCT_SIDE,
                       .col_stride = 1},
                 out = in;
    out.memory = (weft_memory)to;
    switch (kind) {
    case COPY: return copy_submit(NULL, &(weft_copy_task){sizeof(float), all, in, out});
    case CONVERT:
        return convert_submit(
            NULL, &(weft_convert_task){
                      .from_dtype = WEFT_F32, .to_dtype = WEFT_BF16, .axes = all, .from = in, .to = out});
    case ADD:
        return add_submit(NULL,
                          &(weft_add_task){.dtype = WEFT_F32, .axes = all, .a = in, .b = in, .out = out});
    case REDUCE: return reduce_submit(NULL, &(weft_reduce_task){WEFT_F32, WEFT_SUM, count, once, in, out});
    case SCAN:
        return scan_submit(NULL, &(weft_scan_task){WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE, count, once, in, out});
    default:
        return matmul_submit(NULL, &(weft_matmul_task){WEFT_F32, WEFT_F32, WEFT_PRECISION_DEFAULT, 1, 0,
                                                       count / PRODUCT_SIDE, PRODUCT_SIDE, PRODUCT_SIDE, once,
                                                       in, in, out});
    }
}

/* Makes the call, and returns how many threads the process then has, or 0 if one may leave the caller's
 * cores. */
static size_t threads_after(size_t count) {
    static float from[LARGE], to[LARGE];
    cpu_set_t allowed[8], own[8];
    if (call(count, from, to) != WEFT_OK || sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return 0;
    DIR *folder = opendir("/proc/self/task");
    size_t threads = 0;
    bool confined = folder != NULL;
    for (struct dirent *entry; confined && (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        threads += thread != 0;
        confined = sched_getaffinity(thread, sizeof own, own) == 0 && CPU_EQUAL_S(sizeof own, own, allowed);
    }
    if (folder)
        closedir(folder);
    return confined ? threads : 0;
}

/* Each in a child, which starts with one thread. */
static void assert_of_every_kind(bool (*body)(void)) {
    for (kind = 0; kind < KINDS; kind++)
        assert_in_child(body);
}

static bool only_the_large_call_starts_threads(void) {
    return fixture_discover(NULL, "3") == WEFT_OK && threads_after(SMALL) == 1 && threads_after(LARGE) == 3;
}

static void small_calls_start_no_thread(void **state) {
    (void)state;
    assert_of_every_kind(only_the_large_call_starts_threads);
}

static bool a_pinned_process_stays_on_its_core(void) {
    return fixture_pin() && fixture_discover(NULL, NULL) == WEFT_OK && threads_after(LARGE) == 1 &&
           fixture_discover(NULL, "3") == WEFT_OK && threads_after(LARGE) == 3;
}

static void threads_keep_to_the_allowed_cores(void **state) {
    (void)state;
    assert_of_every_kind(a_pinned_process_stays_on_its_core);
}

static size_t scratch_of(size_t count) {
    float *from = calloc(count, sizeof *from), *to = calloc(count, sizeof *to);
    assert_int_equal(call(count, from, to), WEFT_OK);
    free(from);
    free(to);
    return fixture_release();
}

static void memory_grows_no_faster_than_the_work(void **state) {
    (void)state;
    assert_int_equal(fixture_discover(NULL, "3"), WEFT_OK);
    for (kind = 0; kind < KINDS; kind++)
        assert_in_range(scratch_of(10 * (size_t)LARGE), 0, 10 * scratch_of(LARGE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_calls_start_no_thread),
        cmocka_unit_test(threads_keep_to_the_allowed_cores),
        cmocka_unit_test(memory_grows_no_faster_than_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
