/* Calls of weft_for and weft_aggregate that must be refused, and change nothing. */
#include "user.h"

#define COUNT 16

/* Either compiler's way of writing a place will do. */
static void expect_log(weft_status status, const char *part, int line, const char *word) {
    const char *log = weft_last_error();
    EXPECT_THAT(status == WEFT_COMPILE_FAILED && strstr(log, word) &&
                    (strstr(log, folder_text("%s:%d:", part, line)) ||
                     strstr(log, folder_text("%s(%d)", part, line))),
                "a fault at \"%s\" in line %d of %s gave %s: %s", word, line, part, weft_status_name(status),
                log);
}

static void a_log_has_the_part_and_the_line(void) {
    weft_view x = user_bits(WEFT_U32, COUNT), out = user_output(WEFT_U32, 1);
    weft_arg in = weft_in(x), inout = weft_inout(x);
    weft_queue *queue = suite.queue;
    scene_upload("refused expressions", NULL, 0);
    expect_log(weft_for(queue, COUNT, "x", "x[i] = 1;\r\n\r\nx[i] = oops;", &inout, 1), "body", 3, "oops");
    expect_log(weft_for(queue, 0, "x", "x[i] = oops;", &inout, 1), "body", 1, "oops");
    expect_log(weft_for(queue, COUNT, "x", "\nx[i] = 1;", &in, 1), "body", 2, "error");
    expect_log(weft_aggregate(queue, COUNT, "x", "x[i] +\noops", "a + b", "0", &in, 1, out), "term", 2,
               "oops");
    expect_log(weft_aggregate(queue, COUNT, "x", "x[i]", "a + oops", "0", &in, 1, out), "combine", 1, "oops");
    expect_log(weft_aggregate(queue, COUNT, "x", "x[i]", "a + b", "oops", &in, 1, out), "identity", 1,
               "oops");
    scene_verify(SAME_BITS);
}

static weft_status run(const char *names, const weft_arg *args, size_t arg_count) {
    return weft_for(suite.queue, COUNT, names, "x[i] = 1;", args, arg_count);
}

static void bad_names_and_arguments(void) {
    weft_view words = user_bits(WEFT_U32, COUNT + 1);
    weft_arg x = weft_inout(weft_slice(words, 0, 0, COUNT)), one = user_u32(1);
    scene_upload("refused expressions", NULL, 0);
    EXPECT_INVALID(run("x, extra", ARGS(x)), "1", "2");
    EXPECT_INVALID(run("x", ARGS(x, one)), "1", "2");
    EXPECT_INVALID(run("x, twice, twice", ARGS(x, one, one)), "twice");
    EXPECT_INVALID(run("x, i", ARGS(x, one)), "i");
    EXPECT_INVALID(run("x, 2nd", ARGS(x, one)), "2nd");
    EXPECT_INVALID(run("x, float y", ARGS(x, one)), "float");
    EXPECT_INVALID(run("x,, y", ARGS(x, one, one)), "name");
    EXPECT_INVALID(run("x, blob", ARGS(x, weft_bytes(&words, 8))), "blob");
    EXPECT_INVALID(run("x, scratch", ARGS(x, weft_local(64))), "scratch");
    EXPECT_INVALID(run("x, vast", ARGS(x, weft_in(weft_vector(words.buffer, WEFT_U32, 1 << 20)))), "vast");
    EXPECT_INVALID(run("x, shifted", ARGS(x, weft_out(weft_slice(words, 0, 1, COUNT)))), "shifted");
    EXPECT_INVALID(run(NULL, ARGS(x)), "names");
    EXPECT_INVALID(run("x", NULL, 1), "NULL");
    EXPECT_INVALID(weft_for(suite.queue, COUNT, "x", NULL, &x, 1), "body");
    EXPECT_INVALID(weft_for(NULL, COUNT, "x", "x[i] = 1;", &x, 1), "queue");
    EXPECT_INVALID(weft_for(suite.queue, COUNT, "x", folder_text("%*s", (16 << 20) + 1, ";"), &x, 1),
                   "16 MiB");
    scene_verify(SAME_BITS);
}

static weft_status sum_into(weft_view out) {
    return weft_aggregate(suite.queue, COUNT, "", "i", "a + b", "0", NULL, 0, out);
}

static void bad_aggregates(void) {
    weft_view pair = user_output(WEFT_U32, 2), half = user_output(WEFT_F16, 1), out = weft_index(pair, 0, 0);
    scene_upload("refused expressions", NULL, 0);
    EXPECT_INVALID(sum_into(pair), "out");
    EXPECT_INVALID(sum_into(weft_slice(pair, 0, 0, 0)), "out");
    EXPECT_INVALID(sum_into(weft_index(pair, 0, 2)), "out");
    weft_status status = sum_into(half);
    EXPECT_THAT((status == WEFT_INVALID_ARGUMENT || status == WEFT_UNSUPPORTED) &&
                    strstr(weft_last_error(), "f16"),
                "a result of f16 gave %s: %s", weft_status_name(status), weft_last_error());
    EXPECT_INVALID(weft_aggregate(suite.queue, COUNT, "", NULL, "a + b", "0", NULL, 0, out), "term");
    EXPECT_INVALID(weft_aggregate(suite.queue, COUNT, "", "i", NULL, "0", NULL, 0, out), "combine");
    EXPECT_INVALID(weft_aggregate(suite.queue, COUNT, "", "i", "a + b", NULL, NULL, 0, out), "identity");
    expect_log(weft_aggregate(suite.queue, COUNT, "", "i; 2 * i", "a + b", "0", NULL, 0, out), "term", 1,
               "expected");
    scene_verify(SAME_BITS);
}

static void a_helper_refuses_an_input_or_another_type(void) {
    weft_arg args[] = {weft_in(user_bits(WEFT_U32, COUNT)), weft_in(user_bits(WEFT_F16, COUNT)),
                       weft_inout(user_bits(WEFT_BF16, COUNT))};
    const char *const bodies[] = {"weft_atomic_add(&x[0], 1);", "weft_store_f16(h, i, 1);",
                                  "weft_store_f16(b, i, 1);", "weft_store_bf16(b, i, weft_load_f16(b, i));",
                                  "weft_store_bf16(b, i, weft_load_bf16(h, i));"};
    scene_upload("refused expressions", NULL, 0);
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        expect_log(weft_for(suite.queue, COUNT, "x, h, b", bodies[i], args, COUNT_OF(args)), "body", 1,
                   "the text does not compile");
    scene_verify(SAME_BITS);
}

const check_case mistake_cases[] = {
    CASE(a_log_has_the_part_and_the_line),
    CASE(bad_names_and_arguments),
    CASE(bad_aggregates),
    CASE(a_helper_refuses_an_input_or_another_type),
    {0},
};
