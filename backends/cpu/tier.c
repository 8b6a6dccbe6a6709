#include "backends/cpu/tier.h"

/* The build makes these from kernels/cpu/kernels.c and convert.c. */
#define TIER_DECLARE(name)                                                                                   \
    convert_kernel name##_convert;                                                                           \
    extern const kernel_set name##_i32, name##_u32, name##_i64, name##_u64, name##_f32, name##_f64
#define TIER_KERNELS(name)                                                                                   \
    {                                                                                                        \
        [WEFT_I32] = &name##_i32, [WEFT_U32] = &name##_u32, [WEFT_I64] = &name##_i64,                        \
        [WEFT_U64] = &name##_u64, [WEFT_F32] = &name##_f32, [WEFT_F64] = &name##_f64                         \
    }

TIER_DECLARE(portable);

static bool runs_everywhere(void) {
    return true;
}

#ifdef HAS_X86_TIERS
TIER_DECLARE(avx2);
TIER_DECLARE(avx512);

/* __builtin_cpu_supports also checks that the operating system saves the registers. */
static bool avx2_runs_here(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool avx512_runs_here(void) {
    return avx2_runs_here() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}
#else
static bool runs_nowhere(void) {
    return false;
}
#endif

const tier tiers[TIER_COUNT] = {
#ifdef HAS_X86_TIERS
    {"avx512", avx512_runs_here, TIER_KERNELS(avx512), avx512_convert},
    {"avx2", avx2_runs_here, TIER_KERNELS(avx2), avx2_convert},
#else
    {"avx512", runs_nowhere, {NULL}, NULL},
    {"avx2", runs_nowhere, {NULL}, NULL},
#endif
    {"portable", runs_everywhere, TIER_KERNELS(portable), portable_convert},
};
