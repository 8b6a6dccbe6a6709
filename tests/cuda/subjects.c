#include "cases.h"

const check_case *const case_lists[] = {
    loading_cases,  failure_cases, launch_cases, product_cases, ptx_cases,  stored_cases, cuda_c_cases,
    variable_cases, fuzz_cases,    native_cases, sweep_cases,   fork_cases, NULL};
