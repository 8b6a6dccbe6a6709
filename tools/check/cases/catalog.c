#include "catalog.h"

#include "quirk.h"
#include "tiled.h"
#include "user.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

static const char *const size_names[] = {"tiny", "normal", "large"};

static const struct subject {
    const char *name;
    const check_case *cases;
    suite_size smallest;
    /* Its cases are skipped without these. */
    uint32_t feature;
    suite_builtin builtin;
} subjects[] = {
    {"device", .cases = device_cases},
    {"copy", .cases = copy_cases},
    {"convert", .cases = convert_cases, .builtin = SUITE_CONVERT},
    {"add", .cases = add_cases, .builtin = SUITE_ADD},
    {"scan", .cases = scan_cases, .builtin = SUITE_SCAN},
    {"reduce", .cases = reduce_cases, .builtin = SUITE_REDUCE},
    {"matmul", .cases = matmul_cases, .builtin = SUITE_MATMUL},
    {"gemm", .cases = gemm_cases, .builtin = SUITE_MATMUL},
    {"accuracy", .cases = accuracy_cases},
    {"queue", .cases = queue_cases},
    {"busy", .cases = busy_cases, .smallest = SUITE_NORMAL},
    {"buffer", .cases = buffer_cases},
    {"thread", .cases = thread_cases},
    {"interop", .cases = interop_cases},
    {"refusal", .cases = refusal_cases},
    {"tensor", .cases = tensor_cases, .builtin = SUITE_MATMUL},
    {"half", .cases = half_cases, .builtin = SUITE_MATMUL},
    {"split", .cases = split_cases, .builtin = SUITE_MATMUL},
    {"rounding", .cases = rounding_cases, .builtin = SUITE_MATMUL},
    {"host", .cases = host_cases, .smallest = SUITE_NORMAL},
    {"host", .cases = host_float_cases, .smallest = SUITE_NORMAL},
    {"large", .cases = large_cases, .smallest = SUITE_LARGE},
    {"workspace", .cases = workspace_cases, .smallest = SUITE_LARGE, .builtin = SUITE_MATMUL},
    {"cl-numeric", .cases = cl_numeric_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cl-local", .cases = cl_local_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cl-language", .cases = cl_language_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cl-launch", .cases = launch_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cl-sharing", .cases = sharing_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cl-misuse", .cases = misuse_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cl-source", .cases = source_cases, .feature = WEFT_FEATURE_OPENCL_C},
    {"cu-language", .cases = cu_language_cases, .feature = WEFT_FEATURE_CUDA_C},
    {"cu-launch", .cases = launch_cases, .feature = WEFT_FEATURE_CUDA_C},
    {"cu-sharing", .cases = sharing_cases, .feature = WEFT_FEATURE_CUDA_C},
    {"cu-misuse", .cases = misuse_cases, .feature = WEFT_FEATURE_CUDA_C},
    {"cu-source", .cases = source_cases, .feature = WEFT_FEATURE_CUDA_C},
    {"ptx", .cases = ptx_cases, .feature = WEFT_FEATURE_PTX},
    {"expression-for", .cases = for_cases, .feature = WEFT_FEATURE_EXPRESSIONS},
    {"expression-vast", .cases = vast_cases, .feature = WEFT_FEATURE_EXPRESSIONS},
    {"expression-body", .cases = body_cases, .feature = WEFT_FEATURE_EXPRESSIONS},
    {"expression-aggregate", .cases = aggregate_cases, .feature = WEFT_FEATURE_EXPRESSIONS},
    {"expression-sharing", .cases = expression_sharing_cases, .feature = WEFT_FEATURE_EXPRESSIONS},
    {"expression-mistake", .cases = mistake_cases, .feature = WEFT_FEATURE_EXPRESSIONS},
    {"lack", .cases = lack_cases},
};

static check_case chosen[CATALOG_MAX_CASES];
static const struct subject *chosen_subjects[CATALOG_MAX_CASES];

const char *catalog_size_name(void) {
    return size_names[suite.size];
}

bool catalog_parse_size(const char *text) {
    for (size_t i = 0; i < COUNT_OF(size_names); i++) {
        suite.size = (suite_size)i;
        if (strcmp(text, size_names[i]) == 0)
            return true;
    }
    return false;
}

bool catalog_parse_number(const char *text, uint64_t *out) {
    char *end;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno;
}

static bool contains(const char *name, const char *part) {
    char *pattern;
    CHECK(asprintf(&pattern, "*%s*", part) >= 0);
    bool found = fnmatch(pattern, name, 0) == 0;
    free(pattern);
    return found;
}

const check_case *catalog_choose(const char *only, const char *except, size_t *count) {
    static char names[CATALOG_MAX_CASES][100];
    *count = 0;
    for (const struct subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        for (const check_case *each = subject->cases; each->name; each++) {
            CHECK(*count < CATALOG_MAX_CASES);
            char *name = names[*count];
            snprintf(name, sizeof names[0], "%s/%s", subject->name, each->name);
            chosen[*count] = (check_case){name, each->run};
            chosen_subjects[*count] = subject;
            *count += suite.size >= subject->smallest && (!only || contains(name, only)) &&
                      !(except && contains(name, except));
        }
    }
    return chosen;
}

void catalog_run(const check_case *which) {
    const struct subject *subject = chosen_subjects[which - chosen];
    user_need(subject->feature);
    suite_use_every_type();
    if (subject->builtin)
        suite_use(subject->builtin);
    quirk_begin(which->name);
    suite.language = (weft_language)subject->feature;
    random_seed(suite.seed, which->name);
    which->run();
    size_t failures = expect_take_failures();
    CHECK_THAT(failures == 0, "%zu of the case's checks failed", failures);
    if (product_had_no_kind())
        check_skip("%s takes none of this case's types", suite.info->selector);
    quirk_end();
}

void catalog_clear(void) {
    expect_take_failures();
    product_had_no_kind();
    scene_clear();
    tiled_clear();
    user_clear();
    folder_clear();
}
