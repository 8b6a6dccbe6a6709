/* An NVRTC that gives the same PTX for any source, at once and with no allocation. It has the kernel
 * plain(int *), and after a name expression also instance<int>(int *); both use one variable. */
#include <string.h>

#include "backends/cuda/nvrtc_api.h"
#include "stand_in.h"

#define START ".version 8.0\n.target sm_90a\n.address_size 64\n.global .align 4 .u32 calls;\n"
#define KERNEL(symbol) ".visible .entry " symbol "(.param .u64 p)\n{\n st.global.u32 [calls], 1;\n}\n"
#define INSTANCE "_Z8instanceIiEvPT_"

static const char *ptx;

#define PROTOTYPE(symbol, ...) nvrtc_result symbol(__VA_ARGS__);
NVRTC_FUNCTIONS(PROTOTYPE) /* NOLINT(readability-inconsistent-declaration-parameter-name) */

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
/* clang-format off */
nvrtc_result nvrtcVersion(int *major, int *minor) { *major = 12; *minor = 4; return COMPILER_OK; }
nvrtc_result nvrtcGetNumSupportedArchs(int *out) { *out = 1; return COMPILER_OK; }
nvrtc_result nvrtcGetSupportedArchs(int *out) { *out = 90; return COMPILER_OK; }
nvrtc_result nvrtcCreateProgram(nvrtc_program *out, const char *text, const char *name, int count,
                                const char *const *headers, const char *const *names) {
    ptx = START KERNEL("_Z5plainPi");
    *out = (nvrtc_program)&ptx;
    return COMPILER_OK;
}
nvrtc_result nvrtcDestroyProgram(nvrtc_program *program) { *program = NULL; return COMPILER_OK; }
nvrtc_result nvrtcAddNameExpression(nvrtc_program program, const char *name) {
    ptx = START KERNEL("_Z5plainPi") KERNEL(INSTANCE);
    return COMPILER_OK;
}
nvrtc_result nvrtcCompileProgram(nvrtc_program program, int count, const char *const *options) {
    if (stand_in.while_compiling)
        stand_in.while_compiling();
    return COMPILER_OK;
}
nvrtc_result nvrtcGetLoweredName(nvrtc_program program, const char *name, const char **out) { *out = INSTANCE; return COMPILER_OK; }
nvrtc_result nvrtcGetProgramLogSize(nvrtc_program program, size_t *out) { *out = 1; return COMPILER_OK; }
nvrtc_result nvrtcGetProgramLog(nvrtc_program program, char *out) { *out = '\0'; return COMPILER_OK; }
nvrtc_result nvrtcGetPTXSize(nvrtc_program program, size_t *out) { *out = strlen(ptx) + 1; return COMPILER_OK; }
nvrtc_result nvrtcGetPTX(nvrtc_program program, char *out) { memcpy(out, ptx, strlen(ptx) + 1); return COMPILER_OK; }
nvrtc_result nvrtcGetCUBINSize(nvrtc_program program, size_t *out) { *out = 0; return COMPILER_OK; }
nvrtc_result nvrtcGetCUBIN(nvrtc_program program, char *out) { return COMPILER_OK; }
/* clang-format on */
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
