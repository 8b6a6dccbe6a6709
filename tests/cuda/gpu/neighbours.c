/* On Hopper, Weft's kernels may start before the one ahead has ended, and let the next one do the same. Here
 * those are another library's, and as awkward as the rules allow. */
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "random.h"

enum { WORDS = 1 << 22, BYTES = WORDS * sizeof(uint32_t), SLOW_CYCLES = 2000000 };

/* Lets the next kernel start, awaits the one ahead, idles for some cycles, and only then copies. It has few
 * blocks, which leaves the next one room. */
#define LATE_COPY(target, overlap)                                                                           \
    ".version 8.0\n.target " target "\n.address_size 64\n"                                                   \
    ".visible .entry late_copy(.param .u64 from, .param .u64 to, .param .u64 bytes, .param .u64 cycles) {\n" \
    ".reg .u64 at, end, now, a, b, step;\n.reg .u32 x, y;\n.reg .pred more;\n" overlap                       \
    "ld.param.u64 end, [cycles];\nmov.u64 now, %clock64;\nadd.u64 end, end, now;\n"                          \
    "idle: mov.u64 now, %clock64;\nsetp.lt.u64 more, now, end;\n@more bra idle;\n"                           \
    "mov.u32 x, %ctaid.x;\nmov.u32 y, %tid.x;\nmad.lo.u32 x, x, 256, y;\nmul.wide.u32 at, x, 4;\n"           \
    "mov.u32 x, %nctaid.x;\nmul.wide.u32 step, x, 1024;\nld.param.u64 end, [bytes];\n"                       \
    "copy: ld.param.u64 a, [from];\nld.param.u64 b, [to];\nadd.u64 a, a, at;\nadd.u64 b, b, at;\n"           \
    "ld.global.u32 x, [a];\nst.global.u32 [b], x;\n"                                                         \
    "add.u64 at, at, step;\nsetp.lt.u64 more, at, end;\n@more bra copy;\n}\n"

enum { SOURCE, ZEROS, IN, OUT, WANT, AT_ONCE, LATER, BUFFER_COUNT };

static weft_buffer *buffers[BUFFER_COUNT];
static CUfunction function;
static bool can_overlap;

static void late_copy(int from, int to, uint64_t cycles) {
    uint64_t values[] = {weft_buffer_native(buffers[from]), weft_buffer_native(buffers[to]), BYTES, cycles};
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchConfig grid = {32, 1, 1, 256, 1, 1, 0, (CUstream)weft_queue_native(queue), &early, can_overlap};
    REAL(cuLaunchKernelEx, &grid, function, (void *[]){&values[0], &values[1], &values[2], &values[3]}, NULL);
}

static weft_view words(int buffer) {
    return weft_vector(buffers[buffer], WEFT_U32, WORDS);
}

static void set_up(void) {
    int major;
    CUmodule module;
    REAL(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
    can_overlap = major >= 9;
    REAL(cuModuleLoadData, &module,
         can_overlap ? LATE_COPY("sm_90", "griddepcontrol.launch_dependents;\ngriddepcontrol.wait;\n")
                     : LATE_COPY("sm_50", ""));
    REAL(cuModuleGetFunction, &function, module, "late_copy");
    for (int i = 0; i < BUFFER_COUNT; i++)
        CHECK_OK(weft_buffer_create(device, BYTES, &buffers[i]));
    uint32_t *values = check_calloc(WORDS, sizeof *values);
    CHECK_OK(weft_copy(queue, weft_host_vector(values, WEFT_U32, WORDS), words(ZEROS)));
    for (size_t i = 0; i < WORDS; i++) /* small numbers, as one f32 or as two f16s */
        values[i] = ((uint32_t)random_bits() & 0x83FF83FF) | 0x30003000;
    CHECK_OK(weft_copy(queue, weft_host_vector(values, WEFT_U32, WORDS), words(SOURCE)));
    free(values);
}

typedef struct work {
    const char *name;
    weft_dtype dtype;
    size_t m, n, k; /* k is 0 unless it is a product */
} work;

static void submit(const work *self, int input, int output) {
    weft_view in = weft_vector(buffers[input], self->dtype, self->n),
              out = weft_vector(buffers[output], self->dtype, self->n);
    if (self->k)
        CHECK_OK(weft_matmul(queue, weft_matrix(in.buffer, self->dtype, self->m, self->k),
                             weft_matrix(in.buffer, self->dtype, self->k, self->n),
                             weft_matrix(out.buffer, WEFT_F32, self->m, self->n)));
    else if (strcmp(self->name, "add") == 0)
        CHECK_OK(weft_add(queue, in, in, out));
    else if (strcmp(self->name, "scan") == 0)
        CHECK_OK(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, in, out));
    else
        CHECK_OK(weft_reduce(queue, WEFT_SUM, in, weft_index(out, 0, 0)));
}

static bool is_same(int buffer, int other) {
    static uint32_t values[2][WORDS];
    CHECK_OK(weft_copy(queue, words(buffer), weft_host_vector(values[0], WEFT_U32, WORDS)));
    CHECK_OK(weft_copy(queue, words(other), weft_host_vector(values[1], WEFT_U32, WORDS)));
    return memcmp(values[0], values[1], BYTES) == 0;
}

static void check_between_neighbours(const work *self) {
    for (int buffer = IN; buffer < BUFFER_COUNT; buffer++)
        CHECK_OK(weft_copy(queue, words(ZEROS), words(buffer)));
    submit(self, SOURCE, WANT);
    CHECK(!is_same(WANT, ZEROS));

    late_copy(SOURCE, IN, SLOW_CYCLES);
    submit(self, IN, OUT);
    late_copy(OUT, AT_ONCE, 0);
    late_copy(OUT, LATER, SLOW_CYCLES);
    submit(self, ZEROS, OUT);
    CHECK_THAT(is_same(AT_ONCE, WANT), "it read its input too soon, or its output was late");
    CHECK_THAT(is_same(LATER, WANT), "it wrote its output while the kernel ahead was reading that");
}

static void each_kernel_that_starts_early_keeps_its_turn(void) {
    static const work works[] = {
        {"add", WEFT_F32, 1, 100000, 0},
        {"scan", WEFT_F32, 1, 100000, 0},
        {"reduce", WEFT_F32, 1, 100000, 0},
        {"a short product", WEFT_F32, 1024, 1024, 8},
        {"a gathered product", WEFT_F16, 301, 303, 305},
        {"a product by wgmma", WEFT_F16, 1024, 1024, 1024},
        {"a product in parts", WEFT_F16, 64, 64, 65536},
        {"a split product", WEFT_F32, 2048, 2048, 2048},
    };
    set_up();
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        check_context("%s", works[i].name);
        check_between_neighbours(&works[i]);
    }
    for (int i = 0; i < BUFFER_COUNT; i++)
        weft_buffer_release(buffers[i]);
}

const check_case neighbour_cases[] = {CASE(each_kernel_that_starts_early_keeps_its_turn), {0}};
