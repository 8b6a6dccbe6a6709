/* A device refuses the kinds of kernel that its features do not list. */
#include "user.h"

static void languages(void) {
    const struct {
        weft_language language;
        const char *source;
    } all[] = {{WEFT_OPENCL_C, embedded_basic_cl},
               {WEFT_CUDA_C, embedded_basic_cu},
               {WEFT_PTX, embedded_affine_ptx}};
    size_t lacking = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (suite.info->features & all[i].language)
            continue;
        weft_program *program = (weft_program *)&program;
        check_context("a build of %s", user_feature_name(all[i].language));
        CHECK_FAILS(weft_program_build(suite.device, all[i].language, all[i].source, NULL, &program),
                    WEFT_UNSUPPORTED, suite.info->selector);
        CHECK(program == NULL);
        lacking++;
    }
    if (!lacking)
        check_skip("%s has every language", suite.info->selector);
}

static void expressions(void) {
    if (suite.info->features & WEFT_FEATURE_EXPRESSIONS)
        check_skip("%s has expressions", suite.info->selector);
    weft_view x = user_output(WEFT_U32, 1);
    scene_upload("refused expressions", &x, 1);
    CHECK_FAILS(weft_for(suite.queue, 1, "x", "x[i] = 1;", ARGS(weft_out(x))), WEFT_UNSUPPORTED,
                suite.info->selector);
    CHECK_FAILS(weft_aggregate(suite.queue, 1, "", "1", "a + b", "0", NULL, 0, x), WEFT_UNSUPPORTED,
                suite.info->selector);
    scene_verify(SAME_BITS);
}

const check_case lack_cases[] = {CASE(languages), CASE(expressions), {0}};
