/* Laplacian smoothing of a triangle mesh, written as two loop bodies for weft_for. Each step moves every
 * vertex part of the way to the mean of its neighbours. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { SIDE = 64, VERTICES = SIDE * SIDE, TRIANGLES = 2 * VERTICES, STEPS = 10 };
static const float RATE = 0.5f;

static float points[VERTICES][3];
static int32_t triangles[TRIANGLES][3];

/* For triangle i. On a closed mesh each edge runs once each way, so every neighbour is counted once. A row of
 * `sums` holds x, y, z and that count; it is shared between triangles, hence the atomics. */
static const char GATHER[] = "for (int corner = 0; corner < 3; corner++) {\n"
                             "    int from = triangles[3 * i + corner];\n"
                             "    int to = triangles[3 * i + (corner + 1) % 3];\n"
                             "    for (int axis = 0; axis < 3; axis++)\n"
                             "        weft_atomic_add(&sums[4 * from + axis], points[3 * to + axis]);\n"
                             "    weft_atomic_add(&sums[4 * from + 3], 1.0f);\n"
                             "}\n";

/* For vertex i. */
static const char MOVE[] = "for (int axis = 0; axis < 3; axis++) {\n"
                           "    float mean = sums[4 * i + axis] / sums[4 * i + 3];\n"
                           "    points[3 * i + axis] += rate * (mean - points[3 * i + axis]);\n"
                           "}\n";

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static weft_view create_matrix(weft_device *device, weft_dtype dtype, size_t rows, size_t cols) {
    weft_buffer *buffer = NULL;
    check(weft_buffer_create(device, rows * cols * weft_dtype_size(dtype), &buffer));
    return weft_matrix(buffer, dtype, rows, cols);
}

static void smooth(weft_device *device, weft_queue *queue, float result[VERTICES][3]) {
    weft_view mesh = create_matrix(device, WEFT_I32, TRIANGLES, 3);
    weft_view moving = create_matrix(device, WEFT_F32, VERTICES, 3);
    weft_view sums = create_matrix(device, WEFT_F32, VERTICES, 4);
    check(weft_copy(queue, weft_host_matrix(triangles, WEFT_I32, TRIANGLES, 3), mesh));
    check(weft_copy(queue, weft_host_matrix(points, WEFT_F32, VERTICES, 3), moving));

    /* The names go with the arguments in order. Each body is compiled once, at its first use. */
    const float zero = 0;
    weft_arg gather[] = {weft_in(mesh), weft_in(moving), weft_inout(sums)};
    weft_arg move[] = {weft_inout(moving), weft_in(sums), weft_value(&RATE, WEFT_F32)};
    for (int step = 0; step < STEPS; step++) {
        check(weft_fill(queue, weft_host_scalar(&zero, WEFT_F32), sums));
        check(weft_for(queue, TRIANGLES, "triangles, points, sums", GATHER, gather, 3));
        check(weft_for(queue, VERTICES, "points, sums, rate", MOVE, move, 3));
    }
    check(weft_copy(queue, moving, weft_host_matrix(result, WEFT_F32, VERTICES, 3)));

    weft_buffer_release(mesh.buffer);
    weft_buffer_release(moving.buffer);
    weft_buffer_release(sums.buffer);
}

static int32_t vertex_at(int u, int v) {
    return u % SIDE * SIDE + v % SIDE;
}

/* A bumpy torus: a grid that wraps round both ways, with each square cut in two. */
static void make_mesh(void) {
    const double turn = 2 * acos(-1) / SIDE;
    for (int i = 0; i < VERTICES; i++) {
        int u = i / SIDE, v = i % SIDE;
        double tube = 1 + 0.1 * sin(i * i), ring = 3 + tube * cos(v * turn);
        points[i][0] = (float)(ring * cos(u * turn));
        points[i][1] = (float)(ring * sin(u * turn));
        points[i][2] = (float)(tube * sin(v * turn));
        int32_t square[] = {i, vertex_at(u + 1, v), vertex_at(u + 1, v + 1), vertex_at(u, v + 1), i};
        for (int corner = 0; corner < 3; corner++) {
            triangles[i][corner] = square[corner];
            triangles[VERTICES + i][corner] = square[corner + 2];
        }
    }
}

/* The reference for one step. It takes a vertex's six neighbours from the grid, not from the triangles. */
static void step_on_host(int axis) {
    static float means[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        int u = SIDE + i / SIDE, v = SIDE + i % SIDE;
        means[i] = 0;
        for (int du = -1; du <= 1; du++)
            for (int dv = -1; dv <= 1; dv++)
                if (du + dv != 0)
                    means[i] += points[vertex_at(u + du, v + dv)][axis] / 6;
    }
    for (int i = 0; i < VERTICES; i++)
        points[i][axis] += RATE * (means[i] - points[i][axis]);
}

int main(void) {
    weft_device *device = NULL;
    weft_queue *queue = NULL;
    check(weft_device_open(NULL, WEFT_FEATURE_EXPRESSIONS, &device));
    check(weft_queue_create(device, &queue));

    static float smoothed[VERTICES][3];
    make_mesh();
    smooth(device, queue, smoothed);

    /* Atomics add in no fixed order, so the last bits may differ. */
    size_t wrong = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int step = 0; step < STEPS; step++)
            step_on_host(axis);
        for (int i = 0; i < VERTICES; i++)
            wrong += !(fabsf(smoothed[i][axis] - points[i][axis]) < 2e-5f);
    }
    printf("Smoothed %d triangles %d times on %s: %zu wrong.\n", TRIANGLES, STEPS,
           weft_device_describe(device)->selector, wrong);

    weft_queue_release(queue);
    weft_device_release(device);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
