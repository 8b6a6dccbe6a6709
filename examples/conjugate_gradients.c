/* Solves Poisson's equation on a square grid, A x = b, by conjugate gradients. The dot products stay on the
 * device, where the next loop reads them, so the host waits only when it asks whether to stop. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { SIDE = 64, COUNT = SIDE * SIDE, MAX_STEPS = 1000, STEPS_PER_LOOK = 10 };
static const float TOLERANCE = 1e-6f; /* of |r| / |b| */

/* q = A p, where A is the five-point Laplacian. */
static const char APPLY[] = "size_t row = i / side, col = i % side;\n"
                            "q[i] = 4 * p[i] - (row > 0 ? p[i - side] : 0) - (col > 0 ? p[i - 1] : 0)\n"
                            "     - (row + 1 < side ? p[i + side] : 0) - (col + 1 < side ? p[i + 1] : 0);\n";

static const char ADVANCE[] = "float alpha = *rr / *pq;\n"
                              "x[i] += alpha * p[i];\n"
                              "r[i] -= alpha * q[i];\n";

static const char TURN[] = "p[i] = r[i] + *rr / *old_rr * p[i];\n";

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static weft_view create_vector(weft_device *device, size_t count) {
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, count * sizeof(float), &buffer));
    return weft_vector(buffer, WEFT_F32, count);
}

/* A term for each i, how to combine two results a and b, and the result of no terms. */
static void dot(weft_queue *queue, weft_view u, weft_view v, weft_view out) {
    weft_arg args[] = {weft_in(u), weft_in(v)};
    check(weft_aggregate(queue, COUNT, "u, v", "u[i] * v[i]", "a + b", "0", args, 2, out));
}

static float fetch(weft_queue *queue, weft_view scalar) {
    float value = 0;
    check(weft_copy(queue, scalar, weft_host_scalar(&value, WEFT_F32)));
    return value;
}

/* Returns the number of steps that it took. */
static int solve(weft_device *device, weft_queue *queue, const float b[COUNT], float solution[COUNT]) {
    weft_view x = create_vector(device, COUNT), r = create_vector(device, COUNT);
    weft_view p = create_vector(device, COUNT), q = create_vector(device, COUNT);
    weft_view pq = create_vector(device, 1), rr = create_vector(device, 1), old_rr = create_vector(device, 1);

    const float zero = 0;
    check(weft_fill(queue, weft_host_scalar(&zero, WEFT_F32), x));
    check(weft_copy(queue, weft_host_vector(b, WEFT_F32, COUNT), r));
    check(weft_copy(queue, r, p));
    dot(queue, r, r, rr);
    const float goal = TOLERANCE * TOLERANCE * fetch(queue, rr);

    const uint32_t side = SIDE;
    weft_arg apply[] = {weft_out(q), weft_in(p), weft_value(&side, WEFT_U32)};
    weft_arg advance[] = {weft_inout(x), weft_inout(r), weft_in(p), weft_in(q), weft_in(rr), weft_in(pq)};
    weft_arg turn[] = {weft_inout(p), weft_in(r), weft_in(rr), weft_in(old_rr)};
    int steps = 0;
    for (; steps < MAX_STEPS; steps++) {
        if (steps % STEPS_PER_LOOK == 0 && fetch(queue, rr) <= goal)
            break;
        check(weft_for(queue, COUNT, "q, p, side", APPLY, apply, 3));
        dot(queue, p, q, pq);
        check(weft_for(queue, COUNT, "x, r, p, q, rr, pq", ADVANCE, advance, 6));
        check(weft_copy(queue, rr, old_rr));
        dot(queue, r, r, rr);
        check(weft_for(queue, COUNT, "p, r, rr, old_rr", TURN, turn, 4));
    }
    check(weft_copy(queue, x, weft_host_vector(solution, WEFT_F32, COUNT)));

    weft_view created[] = {x, r, p, q, pq, rr, old_rr};
    for (size_t i = 0; i < sizeof created / sizeof *created; i++)
        weft_buffer_release(created[i].buffer);
    return steps;
}

/* The answer, from which b is made. It is 0 outside the grid. */
static float known(int row, int col) {
    return row < 0 || row >= SIDE || col < 0 || col >= SIDE ? 0 : (float)((row * row + 3 * col) % 17) / 8;
}

int main(void) {
    static float b[COUNT], x[COUNT];
    for (int row = 0; row < SIDE; row++)
        for (int col = 0; col < SIDE; col++)
            b[row * SIDE + col] = 4 * known(row, col) - known(row - 1, col) - known(row + 1, col) -
                                  known(row, col - 1) - known(row, col + 1);

    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, WEFT_FEATURE_EXPRESSIONS, &device));
    check(weft_queue_create(device, &queue));
    int steps = solve(device, queue, b, x);

    size_t wrong = 0;
    for (int i = 0; i < COUNT; i++)
        wrong += !(fabsf(x[i] - known(i / SIDE, i % SIDE)) < 1e-3f);
    printf("Solved for %d unknowns in %d steps on %s: %zu wrong.\n", COUNT, steps,
           weft_device_describe(device)->selector, wrong);

    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 && steps < MAX_STEPS ? EXIT_SUCCESS : EXIT_FAILURE;
}
