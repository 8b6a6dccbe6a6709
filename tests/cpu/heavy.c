/* Two sizes that the suite reaches only at --size large, here in a form that costs little memory and time. */
#include "check.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SIDE ((size_t)46341)
#define PIECE_BYTES ((size_t)1 << 20)
#define SCAN_COUNT ((size_t)1 << 22)
#define SCAN_RUNS 1000

static weft_queue *open_queue(void) {
    weft_device *device;
    weft_queue *queue;
    CHECK_OK(weft_device_open("cpu", 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    weft_device_release(device);
    return queue;
}

/* All but the last two pieces are one and the same memory. */
static float *map_repeatedly(size_t pieces) {
    char *start = mmap(NULL, pieces * PIECE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int file = memfd_create("pieces", MFD_CLOEXEC);
    CHECK(start != MAP_FAILED && file >= 0 && ftruncate(file, 3 * PIECE_BYTES) == 0);
    for (size_t i = 0; i < pieces; i++)
        CHECK(mmap(start + i * PIECE_BYTES, PIECE_BYTES, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_FIXED | MAP_POPULATE, file,
                   (off_t)((i + 2 < pieces ? 0 : pieces - i) * PIECE_BYTES)) != MAP_FAILED);
    close(file);
    return (float *)start;
}

static void the_last_rows_of_over_2_31_results_are_exact(void) {
    static float a[SIDE], b[SIDE];
    for (size_t i = 0; i < SIDE; i++) {
        a[i] = (float)(1 + i % 4001);
        b[i] = (float)(1 + i * 7 % 3989);
    }
    size_t pieces = SIDE * SIDE * sizeof(float) / PIECE_BYTES + 1;
    float *c = map_repeatedly(pieces);
    weft_queue *queue = open_queue();
    CHECK_OK(weft_matmul(queue, weft_host_matrix(a, WEFT_F32, SIDE, 1),
                         weft_host_matrix(b, WEFT_F32, 1, SIDE), weft_host_matrix(c, WEFT_F32, SIDE, SIDE)));
    for (size_t i = (SIDE - 4) * SIDE; i < SIDE * SIDE; i++)
        CHECK_THAT(c[i] == a[i / SIDE] * b[i % SIDE], "c[%zu][%zu] is %g", i / SIDE, i % SIDE, c[i]);
    weft_queue_release(queue);
    munmap(c, pieces * PIECE_BYTES);
}

static void *scan_repeatedly(void *values) {
    weft_queue *queue = open_queue();
    weft_view x = weft_host_vector(values, WEFT_U32, SCAN_COUNT);
    for (int run = 0; run < SCAN_RUNS; run++)
        CHECK_OK(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, x, x));
    weft_queue_release(queue);
    return NULL;
}

/* Modulo 2^32, by Newton's method. */
static uint32_t inverse_of(uint32_t odd) {
    uint32_t inverse = odd;
    for (int step = 0; step < 4; step++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/* A scan can be undone, so an error in any run lasts to the end. There a single 1 at the front has become the
 * binomial coefficients (i + runs - 1) over i, each of which is kept here as an odd number and a power of
 * two. */
static void two_queues_scan_1000_times_at_once(void) {
    uint32_t *values[2], odd = 1;
    pthread_t threads[2];
    for (size_t t = 0; t < 2; t++) {
        values[t] = check_calloc(SCAN_COUNT, sizeof **values);
        values[t][0] = t == 0 ? 1 : 3;
        CHECK(pthread_create(&threads[t], NULL, scan_repeatedly, values[t]) == 0);
    }
    CHECK(pthread_join(threads[0], NULL) == 0 && pthread_join(threads[1], NULL) == 0);
    int twos = 0;
    for (uint32_t i = 1; i < SCAN_COUNT; i++) {
        uint32_t above = i + SCAN_RUNS - 1;
        twos += __builtin_ctz(above) - __builtin_ctz(i);
        odd *= (above >> __builtin_ctz(above)) * inverse_of(i >> __builtin_ctz(i));
        CHECK_EQUAL(values[0][i], odd << twos);
        CHECK_EQUAL(values[1][i], 3 * odd << twos);
    }
    free(values[0]);
    free(values[1]);
}

static void run_case(const check_case *which) {
    which->run();
}

int main(void) {
    static const check_case cases[] = {
        CASE(the_last_rows_of_over_2_31_results_are_exact),
        CASE(two_queues_scan_1000_times_at_once),
    };
    return check_run(cases, COUNT_OF(cases), run_case, NULL);
}
