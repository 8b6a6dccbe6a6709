#include "programs.h"

#include <dlfcn.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static char folder[256], paths[32][512];
static size_t used;

gpu gpu_open_with(uint32_t feature) {
    stand_in.version = 13000;
    gpu self = gpu_open("cuda");
    if ((weft_device_describe(self.device)->features & feature) != feature)
        check_skip("%s is not installed", feature == WEFT_FEATURE_CUDA_C ? "NVRTC" : "clang or libclc");
    return self;
}

/* Answers Weft's two runs as clang would for a kernel plain(__global int *) that asks for the rank. */
static const char clang[] =
    "#!/bin/sh\nwhile read -r _; do :; done\ncase \"$*\" in *-emit-llvm*) echo '"
    "define spir_kernel void @plain(ptr addrspace(1) %0) !kernel_arg_addr_space !0 !kernel_arg_base_type !1 "
    "!kernel_arg_type_qual !2 !kernel_arg_name !3 {\n}\n"
    "!0 = !{i32 1}\n!1 = !{!\"int*\"}\n!2 = !{!\"\"}\n!3 = !{!\"p\"}' ;;\n"
    "*) echo '" PTX_START ".visible .entry plain(\n\t.param .u64 plain_param_0\n)\n{\n"
    "\tmov.u32 %r1, 1; // weft rank\n}' ;;\nesac\n";

void use_stand_in_compilers(void) {
    const char *script = scratch_write("clang", clang);
    CHECK(chmod(script, 0700) == 0);
    setenv("WEFT_CLANG", script, 1);
    setenv("WEFT_LIBCLC", script, 1);
    setenv("WEFT_NVRTC", STAND_IN_NVRTC, 1);
    /* The demangler. glibc ends a process that runs out of memory while it loads a C++ library. */
    CHECK(dlopen("libstdc++.so.6", RTLD_NOW));
}

static weft_kernel *kernel_of(weft_program *program, const char *name) {
    weft_kernel *kernel;
    CHECK_OK(weft_kernel_get(program, name, &kernel));
    weft_program_release(program);
    return kernel;
}

weft_kernel *kernel_from_text(gpu self, weft_language language, const char *text, const char *name) {
    weft_program *program;
    CHECK_OK(weft_program_build(self.device, language, text, NULL, &program));
    return kernel_of(program, name);
}

weft_kernel *kernel_from_file(gpu self, const char *path, const char *name) {
    weft_program *program;
    CHECK_OK(weft_program_load(self.device, path, NULL, &program));
    return kernel_of(program, name);
}

weft_arg gpu_out(gpu self, weft_dtype dtype) {
    return weft_out(gpu_matrix(self, 0, dtype, 1, 64));
}

weft_arg gpu_in(gpu self, weft_dtype dtype) {
    return weft_in(gpu_matrix(self, 1, dtype, 1, 64));
}

const char *scratch_path(const char *name) {
    CHECK(used < COUNT_OF(paths));
    snprintf(paths[used], sizeof *paths, "%s/%s", folder, name);
    return paths[used++];
}

const char *scratch_write(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    CHECK_THAT(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

void scratch_begin(void) {
    const char *root = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/weft cuda XXXXXX", root ? root : P_tmpdir);
    CHECK(mkdtemp(folder));
    used = 0;
}

static int remove_one(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)kind, (void)walk;
    return remove(path);
}

void scratch_end(void) {
    nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

char *file_read(const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t room = 0;
    CHECK_THAT(file && getdelim(&text, &room, 0, file) > 0 && fclose(file) == 0, "cannot read %s", path);
    return text;
}
