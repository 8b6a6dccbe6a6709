/* Kernels run in the default floating-point mode whatever their caller's is: rounding to nearest, with
 * subnormals, and without traps. float_mode_reset sets that mode and returns the one to restore. */
#ifndef BACKENDS_CPU_FLOAT_MODE_H
#define BACKENDS_CPU_FLOAT_MODE_H

#ifdef __x86_64__
#include <xmmintrin.h>

/* fegetenv would also save the x87 unit, which takes longer than a small call does. */
typedef unsigned float_mode;
enum { MXCSR_DEFAULT = 0x1f80, MXCSR_FLAGS = 0x3f };

static inline float_mode float_mode_reset(void) {
    float_mode mode = _mm_getcsr();
    if ((mode & ~MXCSR_FLAGS) != MXCSR_DEFAULT)
        _mm_setcsr(MXCSR_DEFAULT);
    return mode;
}

static inline void float_mode_restore(float_mode mode) {
    if (_mm_getcsr() != mode)
        _mm_setcsr(mode);
}
#else
#include <fenv.h>

typedef fenv_t float_mode;

static inline float_mode float_mode_reset(void) {
    float_mode mode;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    return mode;
}

static inline void float_mode_restore(float_mode mode) {
    fesetenv(&mode);
}
#endif

#endif
