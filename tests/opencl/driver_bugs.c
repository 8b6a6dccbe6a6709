/* Shows with plain OpenCL, and none of Weft, each bug for which the suite skips a check or the plugin takes
 * care. It says which of them the first platform has.
 *
 * Usage: opencl-driver-bugs [DRIVER_VERSION BUG...], which fails unless that version has exactly those. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_WRONG = 2, EXIT_SKIPPED = 77, MAX_THREADS = 2, TURNS = 100000 };

#define KERNEL(body) "typedef struct { int at[4]; } four; kernel void k(global int *x, four s) {" body "}"

/* A right kernel leaves x[0] at 1. x starts as {0, a NaN, -0.5f, TURNS}, and s is {0, 1, 2, 3}. */
static const struct bug {
    const char *name, *source;
    size_t threads;
    const char *prints;
} bugs[] = {
    {"struct-index", KERNEL("x[0] = s.at[x[0] + 1];"), 1, ""},
    {"percent", KERNEL("printf(\"100%%\\n\"); x[0] = 1;"), 1, "100%\n"},
    {"printf-result", KERNEL("x[0] = printf(\"%d\\n\", 7) == 0;"), 1, "7\n"},
    {"nan-to-int", KERNEL("x[0] = convert_int_sat(as_float(x[1])) == 0;"), 1, ""},
    {"round-up", KERNEL("x[0] = convert_int_rtp(as_float(x[2])) == 0;"), 1, ""},
    {"fma-zero", KERNEL("x[0] = as_int(fma(as_float(x[2]), x[0], x[0])) == 0;"), 1, ""},
    {"long-loop", KERNEL("int i = 0; for (; i < x[3]; i++) x[1] ^= x[1] / 3 + i; x[0] = i == x[3];"), 1, ""},
    {"threads", KERNEL("for (int i = 0; i < 60000; i++) x[1] ^= x[1] / 3 + i; x[0] = 1;"), MAX_THREADS, ""},
};

static cl_device_id device;
static cl_context context;
static pthread_barrier_t start;

static void require(bool holds) {
    if (!holds)
        _exit(EXIT_FAILURE);
}

static void device_find(void) {
    cl_platform_id platform = NULL;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
}

static void *kernel_launch(void *kernel) {
    cl_uint x[] = {0, 0x7fc00000, 0xbf000000, TURNS}, s[] = {0, 1, 2, 3};
    size_t one = 1;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) == CL_SUCCESS &&
            clSetKernelArg(kernel, 1, sizeof s, s) == CL_SUCCESS);
    pthread_barrier_wait(&start);
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) == CL_SUCCESS &&
            clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL) == CL_SUCCESS);
    return x[0] == 1 ? kernel : NULL;
}

static int bug_try(const void *which) {
    const struct bug *bug = which;
    FILE *printed = tmpfile();
    require(printed && dup2(fileno(printed), STDOUT_FILENO) >= 0 && freopen("/dev/null", "w", stderr));
    device_find();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){bug->source}, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS);

    pthread_t threads[MAX_THREADS] = {0};
    pthread_barrier_init(&start, NULL, (unsigned)bug->threads);
    for (size_t i = 0; i < bug->threads; i++)
        require(pthread_create(&threads[i], NULL, kernel_launch, clCreateKernel(program, "k", NULL)) == 0);
    bool right = true;
    for (size_t i = 0; i < bug->threads; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        right &= result != NULL;
    }
    char text[64] = "";
    require(fflush(stdout) == 0 && pread(fileno(printed), text, sizeof text - 1, 0) >= 0);
    return right && strcmp(text, bug->prints) == 0 ? EXIT_SUCCESS : EXIT_WRONG;
}

static int version_match(const void *wanted) {
    char version[256] = "";
    device_find();
    clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version - 1, version, NULL);
    return strstr(version, wanted) ? EXIT_SUCCESS : EXIT_SKIPPED;
}

/* The driver starts only in children, since it may crash. Returns a wait status. */
static int child_run(int (*function)(const void *), const void *argument) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        _exit(function(argument));
    int status = 0;
    require(child > 0 && waitpid(child, &status, 0) == child &&
            !(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE));
    return status;
}

int main(int argc, char **argv) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    mallopt(M_PERTURB, 0x5a); /* so that what a driver leaves unset is not 0 by luck */
    if (argc > 1 && child_run(version_match, argv[1]) != 0) {
        printf("skipped: the driver's version is not %s\n", argv[1]);
        return EXIT_SKIPPED;
    }
    bool as_listed = true;
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        int status = child_run(bug_try, &bugs[i]);
        printf("%-13s  %s\n", bugs[i].name, WIFSIGNALED(status) ? "crashes" : status ? "wrong" : "right");
        bool listed = false;
        for (int arg = 2; arg < argc; arg++)
            listed |= strcmp(argv[arg], bugs[i].name) == 0;
        as_listed &= listed == (status != 0);
    }
    return argc == 1 || as_listed ? EXIT_SUCCESS : EXIT_FAILURE;
}
