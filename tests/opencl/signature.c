/* The signatures that a cache entry holds, whole and damaged. */
#include "backends/opencl/signature.h"
#include "tests/opencl/unit.h"

#include <stdio.h>
#include <stdlib.h>

static weft_parameter parameters[] = {
    {WEFT_PARAMETER_GLOBAL, WEFT_PARAMETER_POINTS_TO_CONST, 0, "x", "float4"},
    {WEFT_PARAMETER_VALUE, 0, 24, "p", "struct point"},
    {WEFT_PARAMETER_LOCAL, 0, 0, "", "unsigned int"},
    {PARAMETER_OPAQUE, 0, 0, "picture", "image2d_t"},
};
static signature kernels[] = {{"first", 3, parameters}, {"bare", 0, NULL}, {"last", 1, parameters + 3}};
static const signature_list sample = {COUNT_OF(kernels), kernels};

static void what_is_printed_is_read_back(void **state) {
    (void)state;
    char *printed = signatures_print(&sample);
    signature_list list;
    assert_true(signatures_parse(printed, &list));
    assert_int_equal(list.count, sample.count);
    for (size_t k = 0; k < sample.count; k++) {
        assert_string_equal(list.kernels[k].name, kernels[k].name);
        assert_int_equal(list.kernels[k].parameter_count, kernels[k].parameter_count);
        for (size_t i = 0; i < kernels[k].parameter_count; i++) {
            const weft_parameter *read = &list.kernels[k].parameters[i], *given = &kernels[k].parameters[i];
            assert_int_equal(read->kind, given->kind);
            assert_int_equal(read->flags, given->flags);
            assert_int_equal(read->bytes, given->bytes);
            assert_string_equal(read->name, given->name);
            assert_string_equal(read->type, given->type);
        }
    }
    signatures_release(&list);

    for (size_t length = strlen(printed); length-- > 0;) {
        printed[length] = '\0';
        assert_false(signatures_parse(printed, &list));
        assert_int_equal(list.count, 0);
    }
    free(printed);
}

static size_t random_below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(*seed >> 33) % limit;
}

static void list_check(const signature_list *list) {
    for (size_t k = 0; k < list->count; k++) {
        assert_non_null(list->kernels[k].name);
        for (size_t i = 0; i < list->kernels[k].parameter_count; i++) {
            const weft_parameter *parameter = &list->kernels[k].parameters[i];
            assert_true(parameter->kind <= WEFT_PARAMETER_LOCAL && parameter->name && parameter->type);
        }
    }
}

static void damage_gives_a_whole_list_or_none(void **state) {
    (void)state;
    static const char *const pieces[] = {"",  "\n", "\n\n", "0",    "1",
                                         "7", "-1", " ",    "\xFF", "99999999999999999999"};
    enum { ROUNDS = 20000, MOST_EDITS = 4 };
    char *printed = signatures_print(&sample);
    uint64_t seed = 1;
    size_t accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char *damaged = strdup(printed);
        for (size_t edits = 1 + random_below(&seed, MOST_EDITS); edits > 0; edits--) {
            size_t at = random_below(&seed, strlen(damaged)), cut = random_below(&seed, 2);
            const char *piece = pieces[random_below(&seed, COUNT_OF(pieces))];
            char *edited = NULL;
            assert_true(asprintf(&edited, "%.*s%s%s", (int)at, damaged, piece, damaged + at + cut) > 0);
            free(damaged);
            damaged = edited;
        }
        signature_list list;
        bool parsed = signatures_parse(damaged, &list);
        assert_true(parsed || list.count == 0);
        list_check(&list);
        accepted += parsed;
        signatures_release(&list);
        free(damaged);
    }
    assert_in_range(accepted, 1, ROUNDS / 2);
    free(printed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_printed_is_read_back),
        cmocka_unit_test(damage_gives_a_whole_list_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
