/* The steps that read clang's text, on samples of it and on seeded damage to those. They need no clang. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/opencl_c_steps.h"
#include "check.h"
#include "random.h"

static const char ir[] =
    "@.str = private addrspace(4) constant [20 x i8] c\"%v2hhx\\\\%c%%|%s %d\\0A\\00\", align 1\n"
    "define available_externally dso_local float @half_of(float noundef %0) #0 {\n"
    "define dso_local spir_kernel void @inner() #1 !kernel_arg_addr_space !0 !kernel_arg_name !0 {\n"
    "define dso_local spir_kernel void @outer(ptr addrspace(4) %0, ptr addrspace(3) %1) #1 "
    "!kernel_arg_addr_space !1 !kernel_arg_base_type !2 !kernel_arg_type_qual !3 !kernel_arg_name !4 "
    "!reqd_work_group_size !5 {\n"
    "  call spir_kernel void @inner() #2\n"
    "  %3 = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) noundef @.str, <2 x i8> noundef %2, "
    "i32 noundef 65, ptr addrspace(4) noundef %0) #2\n"
    "  %4 = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) noundef %0, double noundef %5) #2\n"
    "  call void @__clang_ocl_kern_imp_inner() #2\n"
    "define dso_local ptx_kernel void @__clang_ocl_kern_imp_inner() #1 !kernel_arg_addr_space !0 {\n"
    "!0 = !{}\n!1 = !{i32 2, i32 3}\n"
    "!2 = !{!\"struct point*\", !\"uint __attribute__((ext_vector_type(4)))*\"}\n"
    "!3 = !{!\"const\", !\"volatile\"}\n!4 = !{!\"points\", !\"tile\"}\n!5 = !{i32 8, i32 4, i32 1}\n";

static const char header[] = "// weft-ptx 1\n// weft language opencl-c\n// weft kernel inner 0 0 0 inner\n"
                             "// weft kernel outer 8 4 1 outer\n"
                             "// weft parameter constant const points struct point\n"
                             "// weft parameter local - tile uint4\n// weft end\n";

static const char ptx[] =
    ".address_size 64\n.extern .func  (.param .b32 func_retval0) vprintf\n"
    ".const .align 4 .b8 table[4] = {1, 0, 0, 0};\n"
    ".visible .entry outer(\n\t.param .u64 .ptr .const .align 4 outer_param_0,\n"
    "\t.param .u64 .ptr .shared .align 16 outer_param_1\n)\n{\n"
    "\tld.param.u64 \t%rd1, [outer_param_0];\n\tld.param.u32 \t%r1, [outer_param_1+4];\n"
    "\tld.const.u32 \t%r2, [%rd1];\n"
    "\tshl.b64 \t%lhs, %rd1, %r2;\n\tsub.u32 \t%amt2, 64, %r2;\n}\n";

__attribute__((format(printf, 2, 3))) static weft_status fail(weft_status status, const char *format, ...) {
    char message[512];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    return status;
}

const weft_host *host = &(const weft_host){.fail = fail};

typedef weft_status step(const char *name, const text_lines *lines, FILE *out);

static const char *described = header;

static weft_status write_ptx(const char *name, const text_lines *lines, FILE *out) {
    return opencl_c_write_ptx(name, described, lines, out);
}

/* Gives NULL for a refusal. Each line gets an allocation of its own, so that ASan sees a read past any. */
static char *apply(step *write, const char *input) {
    char *whole = strdup(input), *output = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&output, &bytes);
    text_lines lines = {0};
    CHECK(whole && stream && text_split(whole, &lines) == WEFT_OK);
    for (size_t i = 0; i < lines.count; i++)
        CHECK(lines.line[i] = strdup(lines.line[i]));
    weft_status status = text_close(stream, write("sample.cl", &lines, stream), &output);
    for (size_t i = 0; i < lines.count; i++)
        free(lines.line[i]);
    free(lines.line);
    free(whole);
    CHECK(status == WEFT_OK || status == WEFT_UNSUPPORTED || status == WEFT_COMPILE_FAILED);
    CHECK(!output == (status != WEFT_OK));
    CHECK(!output || strlen(output) == bytes);
    return output;
}

static void check_has(char *text, const char *const *parts) {
    CHECK(text);
    for (; *parts; parts++)
        CHECK_THAT(strstr(text, *parts), "no \"%s\" in:\n%s", *parts, text);
    free(text);
}

static void the_header_comes_from_the_metadata(void) {
    char *text = apply(opencl_c_write_header, ir);
    CHECK(text);
    CHECK_TEXT(text, header);
    free(text);
}

static void the_ir_has_no_call_that_ptx_lacks(void) {
    check_has(apply(opencl_c_write_ir, ir),
              (const char *[]){"define internal dso_local float @half_of", "@inner() alwaysinline #2",
                               "imp_inner() alwaysinline", "define internal void @__clang_ocl_kern_imp_inner",
                               "%3 = call i32 @weft.printf.5(",
                               "[23 x i8] c\"%llx,%llx\\\\%c%%|%s %%d\\0A\\00\"", NULL});
}

static void the_ptx_has_no_local_or_constant_pointer(void) {
    check_has(apply(write_ptx, ptx),
              (const char *[]){".extern .shared .align 128", "\n.global .align 4 .b8 table",
                               ".ptr .global .align 4 outer_param_0",
                               ".u64 outer_param_1\n)\n.reqntid 8, 4, 1\n{", "%rd1, [outer_param_0];",
                               "%address, 32;\n\tcvt.u32.u64 %r1, %address;", "ld.global.nc.u32",
                               "and.b32 %amt2, %r2, 63;", NULL});
}

static char *damaged(const char *text) {
    static const char marks[] = "\n\"\\%@!(){}<>[], *.0123456789v";
    size_t length = strlen(text);
    char *copy = strdup(text);
    CHECK(copy);
    for (size_t edits = random_size(6); edits > 0; edits--) {
        size_t at = random_below(length), count = random_size(length - at);
        if (random_one_in(4) && count < length) {
            memmove(copy + at, copy + at + count, length - at - count + 1);
            length -= count;
        } else if (random_one_in(4)) {
            memmove(copy + at, copy + random_below(length - count), count);
        } else {
            copy[at] = marks[random_below(sizeof marks - 1)];
        }
    }
    return copy;
}

static void damaged_text_is_rewritten_or_refused(void) {
    enum { ROUNDS = 10000 };
    random_seed(1, __func__);
    size_t refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        check_context("round %d", round);
        char *bad_ir = damaged(ir), *bad_ptx = damaged(ptx), *bad_header = damaged(header);
        described = random_one_in(4) ? bad_header : header;
        char *outputs[] = {apply(opencl_c_write_header, bad_ir), apply(opencl_c_write_ir, bad_ir),
                           apply(write_ptx, bad_ptx)};
        described = header;
        for (size_t i = 0; i < COUNT_OF(outputs); i++) {
            refused += !outputs[i];
            free(outputs[i]);
        }
        free(bad_header);
        free(bad_ptx);
        free(bad_ir);
    }
    CHECK(refused > ROUNDS / 10 && refused < (size_t)2 * ROUNDS);
}

static void run(const check_case *each) {
    each->run();
}

int main(void) {
    const check_case cases[] = {
        CASE(the_header_comes_from_the_metadata), CASE(the_ir_has_no_call_that_ptx_lacks),
        CASE(the_ptx_has_no_local_or_constant_pointer), CASE(damaged_text_is_rewritten_or_refused)};
    return check_run(cases, COUNT_OF(cases), run, NULL);
}
