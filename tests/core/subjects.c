#include "scenario.h"

extern const check_case view_cases[], overlap_cases[], blocking_cases[], pool_cases[], fault_cases[],
    process_cases[], selector_cases[], discovery_cases[], plugin_cases[], reuse_cases[], error_cases[],
    widen_cases[], source_cases[], cache_cases[], launch_cases[], expression_cases[], fuzz_cases[],
    staging_cases[], cores_cases[], shortage_cases[], fork_cases[], soak_cases[];

const scenario_subject subjects[] = {
    {"view", view_cases},
    {"overlap", overlap_cases},
    {"blocking", blocking_cases},
    {"pool", pool_cases},
    {"fault", fault_cases},
    {"process", process_cases},
    {"selector", selector_cases},
    {"discovery", discovery_cases},
    {"plugin", plugin_cases},
    {"reuse", reuse_cases},
    {"error", error_cases},
    {"widen", widen_cases},
    {"source", source_cases},
    {"cache", cache_cases},
    {"launch", launch_cases},
    {"expression", expression_cases},
    {"fuzz", fuzz_cases},
    {"staging", staging_cases},
    {"cores", cores_cases},
    {"shortage", shortage_cases},
    {"fork", fork_cases},
    {"soak", soak_cases},
    {0},
};
