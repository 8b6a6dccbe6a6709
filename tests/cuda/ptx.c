/* PTX from any producer: what is read from it, and what then reaches the driver. */
#include <stdio.h>
#include <stdlib.h>

#include "programs.h"

static const char odd_ptx[] =
    "\xEF\xBB\xBF// .entry fake(\xC3\xA9\r\n.version\t8.0 /* \xE9\n .entry fake() {} */ .target sm_80,debug\n"
    ".address_size 64\n.file 1 \"//caf\xC3\xA9 {.cu\"\n.global .u32 table[2] = {1, 2};\n"
    ".extern .entry elsewhere(.param .u32 a);\n.func (.param .b32 r) helper(.param .b32 a) { { ret; } }\n"
    ".visible.entry\n\tmix\n(.param.u64.ptr.global.align 16 out,/* , */.param .align 8 .b8 shape [0x18],\n"
    ".param .f32 $x, .param .u8 flag, .param .b64 either).maxntid 16,8 .minnctapersm 2{ret;}\n"
    ".entry bare .reqntid 4, 2 .pragma \"nounroll\"; { ret; }\n.section .debug_str { .b8 1 }";

static void any_spelling_is_read_and_arguments_arrive(void) {
    gpu self = gpu_open("cuda");
    weft_kernel *kernel = kernel_from_text(self, WEFT_PTX, odd_ptx, "mix");
    uint64_t shape[3] = {5, 6, 7};
    weft_view view = gpu_matrix(self, 0, WEFT_I32, 1, 8);
    weft_view later = view;
    later.offset += 9;
    weft_arg args[] = {weft_out(view),
                       weft_bytes(shape, sizeof shape),
                       VALUE(float, WEFT_F32, 2),
                       VALUE(uint8_t, WEFT_U8, 9),
                       weft_in(later),
                       weft_local(100 << 10)};
    weft_range range = {3, {16, 12, 10}, {8, 4, 2}};
    EXPECT_ARGUMENTS(8, 24, 4, 1, 8);
    CHECK_OK(weft_launch(self.queue, kernel, range, args, 6));
    CHECK_TEXT(stand_in.launched.name, "mix");
    CHECK(memcmp(stand_in.launched.grid, (unsigned[]){2, 3, 5}, sizeof stand_in.launched.grid) == 0);
    CHECK(memcmp(stand_in.launched.block, (unsigned[]){8, 4, 2}, sizeof stand_in.launched.block) == 0);
    CHECK(memcmp(stand_in.launched.arguments[1], shape, sizeof shape) == 0);
    CHECK_EQUAL(stand_in.launched.arguments[2][0], 0x40000000);
    CHECK_EQUAL(stand_in.launched.arguments[3][0], 9);
    CHECK_EQUAL(stand_in.launched.arguments[4][0] - stand_in.launched.arguments[0][0], 36);
    CHECK_EQUAL(stand_in.launched.shared_bytes, 100 << 10);

    args[4] = VALUE(int64_t, WEFT_I64, -3);
    CHECK_OK(weft_launch(self.queue, kernel, range, args, 5));
    CHECK_EQUAL(stand_in.launched.arguments[4][0], -3);
    CHECK_EQUAL(stand_in.launched.shared_bytes, 0);
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(256), args, 5), "128");
    args[2] = VALUE(int32_t, WEFT_I32, 2);
    CHECK_INVALID(weft_launch(self.queue, kernel, range, args, 5), "f32");
    args[0] = args[4];
    CHECK_INVALID(weft_launch(self.queue, kernel, range, args, 5), "view");
    weft_kernel_release(kernel);

    kernel = kernel_from_text(self, WEFT_PTX, odd_ptx, "bare");
    EXPECT_ARGUMENTS(0);
    CHECK_OK(weft_launch(self.queue, kernel, (weft_range){2, {8, 8}, {0}}, NULL, 0));
    CHECK(stand_in.launched.block[0] == 4 && stand_in.launched.block[1] == 2);
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void an_unknown_name_lists_the_kernels(void) {
    gpu self = gpu_open("cuda");
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_build(self.device, WEFT_PTX, odd_ptx, NULL, &program));
    const char *absent[] = {"fake", "helper", "elsewhere", "mi", "mix<int>"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        CHECK_FAILS(weft_kernel_get(program, absent[i], &kernel), WEFT_NOT_FOUND, absent[i], "are mix, bare");
    weft_program_release(program);
    gpu_close(self);
}

static void the_functions_own_limits_are_checked(void) {
    stand_in.static_bytes = 27 << 10;
    stand_in.function_threads = 640;
    gpu self = gpu_open("cuda");
    weft_kernel *kernel = kernel_from_text(self, WEFT_PTX, PTX_START ".entry k() { ret; }", "k");
    CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(640), ARGS(weft_local(200 << 10))));
    CHECK_OK(weft_launch(self.queue, kernel, (weft_range){3, {INT32_MAX, 65535, 65535}, {1, 1, 1}}, NULL, 0));
    unsigned launches = stand_in.launches;
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(641), NULL, 0), "640");
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(weft_local((200 << 10) + 1))), "local");
    CHECK_INVALID(weft_launch(self.queue, kernel, (weft_range){2, {1, 65536}, {1, 1}}, NULL, 0), "65535");
    CHECK_INVALID(weft_launch(self.queue, kernel, (weft_range){3, {1, 1, 65}, {1, 1, 65}}, NULL, 0), "64");
    CHECK_EQUAL(stand_in.launches, launches);
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void mangled_symbols_give_names_and_types(void) {
    gpu self = gpu_open("cuda");
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_build(self.device, WEFT_PTX,
                                PTX_START ".entry _Z4tileIfLi16EEvPKT_m(.param .u64 a, .param .u64 b) {}\n"
                                          ".entry _ZN2ns3setEPi(.param .u64 a) {}\n"
                                          ".entry _ZN2ns3setEPd(.param .u64 a) {}\n",
                                NULL, &program));
    CHECK_INVALID(weft_kernel_get(program, "ns::set", &kernel), "ambiguous", "ns::set(int*)",
                  "_ZN2ns3setEPd");
    const char *doubles[] = {"_ZN2ns3setEPd", "ns::set(double *)"};
    for (size_t i = 0; i < COUNT_OF(doubles); i++) {
        CHECK_OK(weft_kernel_get(program, doubles[i], &kernel));
        CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(gpu_out(self, WEFT_F64))));
        CHECK_TEXT(stand_in.launched.name, "_ZN2ns3setEPd");
        weft_kernel_release(kernel);
    }
    CHECK_OK(weft_kernel_get(program, " tile< float,16 >", &kernel));
    weft_arg count = VALUE(uint64_t, WEFT_U64, 1), floats = gpu_in(self, WEFT_F32);
    CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(floats, count)));
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(gpu_in(self, WEFT_I32), count)), "f32");
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(gpu_out(self, WEFT_F32), count)),
                  "const");
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(floats, floats)), "weft_value");
    weft_kernel_release(kernel);
    weft_program_release(program);
    gpu_close(self);
}

static void refused_ptx_says_why_and_leaves_the_device_usable(void) {
    static const struct {
        const char *text;
        weft_status status;
        const char *word, *other_word;
    } files[] = {
        {PTX_START "/* a\nb */ .entry k() {\nfrobnicate; }", WEFT_COMPILE_FAILED, "k.ptx:6",
         "known instruction"},
        {".version 9.0\n.target sm_80\n", WEFT_UNSUPPORTED, "PTX 9.0",
         "CUDA 12.4; install NVIDIA driver 580"},
        {".version 8.0\n.target sm_100\n", WEFT_UNSUPPORTED, "sm_100", "sm_90"},
        {".version 8.0\n.target sm_89a\n", WEFT_UNSUPPORTED, "sm_89a", "sm_90"},
        {PTX_START ".entry k() { ret;", WEFT_COMPILE_FAILED, "k.ptx:4", "cut short"},
        {PTX_START ".entry k(.param .u64", WEFT_COMPILE_FAILED, "k.ptx:4", "cut short"},
        {PTX_START ".entry k(.param .b8 a[99999999999]) {}", WEFT_COMPILE_FAILED, "k.ptx:4", "99999999999"},
        {PTX_START "/* ", WEFT_COMPILE_FAILED, "k.ptx", "comment"},
        {"__global__ void k() {}", WEFT_COMPILE_FAILED, "k.ptx:1", ".version"},
        {"// weft-ptx 2\nanything", WEFT_UNSUPPORTED, "format 2", "update Weft"},
    };
    gpu self = gpu_open("cuda");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        weft_program *program;
        CHECK_FAILS(weft_program_load(self.device, scratch_write("k.ptx", files[i].text), NULL, &program),
                    files[i].status, files[i].word, files[i].other_word);
    }
    weft_kernel *kernel = kernel_from_text(self, WEFT_PTX, ".version 8.0 .target sm_90a .entry k {}", "k");
    CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(1), NULL, 0));
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void a_parameter_that_only_opencl_passes_is_refused(void) {
    gpu self = gpu_open("cuda");
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_build(self.device, WEFT_PTX,
                                PTX_START ".entry k(.param .u64 .ptr .shared .align 4 tile) {}", NULL,
                                &program));
    CHECK_FAILS(weft_kernel_get(program, "k", &kernel), WEFT_UNSUPPORTED, "local", "weft compile");
    weft_program_release(program);
    gpu_close(self);
}

const check_case ptx_cases[] = {
    CASE(any_spelling_is_read_and_arguments_arrive),
    CASE(an_unknown_name_lists_the_kernels),
    CASE(the_functions_own_limits_are_checked),
    CASE(mangled_symbols_give_names_and_types),
    CASE(refused_ptx_says_why_and_leaves_the_device_usable),
    CASE(a_parameter_that_only_opencl_passes_is_refused),
    {0},
};
