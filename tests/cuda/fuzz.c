/* Damaged PTX and headers, from a fixed seed. Each either loads or is refused cleanly. */
#include <stdio.h>
#include <stdlib.h>

#include "programs.h"
#include "random.h"

enum { ROUNDS = 3000, PIECE_MAX = 40 };

static const char *const words[] = {
    ".entry ",    ".func ",    ".param ",
    ".global ",   ".b8 ",      ".ptr ",
    ".align ",    ".reqntid ", ".maxntid 0",
    "(",          ")",         "{",
    "}",          "[",         "]",
    ",",          ";",         "=",
    "\"",         "\\",        "/*",
    "//",         "\n",        " ",
    "4294967296", "0b",        "sm_9",
    "_Z",         "\xFF",      "// weft ",
    "kernel ",    "end\n",     "parameter local - - -\n",
};

/* Most edits fall where the parser looks: in the header, and just after a kernel's or a variable's start. */
static size_t random_place(const char *text, size_t length) {
    const char *mark = strstr(text + random_below(length), random_one_in(2) ? ".entry" : "\n.");
    size_t near = mark && !random_one_in(3) ? (size_t)(mark - text) : 0;
    return (near + random_below(random_one_in(8) ? length : 400)) % (length + 1);
}

static void damage(char *text) {
    size_t length = strlen(text), at = random_place(text, length);
    size_t cut = random_one_in(20) ? length : random_one_in(2) ? random_size(PIECE_MAX) : 0;
    cut = cut < length - at ? cut : length - at;
    const char *word = random_one_in(3) ? "" : RANDOM_ITEM(words);
    size_t added = strlen(word);
    memmove(text + at + added, text + at + cut, length - at - cut + 1);
    for (size_t i = 0; i < added; i++)
        text[at + i] = word[i];
}

static bool loads(gpu self, const char *text) {
    static const char *const names[] = {"blend", "where", "reverse<int>",
                                        "rows::fill(double*, double, long)"};
    weft_program *program;
    weft_status status = weft_program_build(self.device, WEFT_PTX, text, NULL, &program);
    if (status != WEFT_OK) {
        CHECK_THAT(status == WEFT_COMPILE_FAILED || status == WEFT_UNSUPPORTED, "%s", weft_last_error());
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        weft_kernel *kernel;
        if (weft_kernel_get(program, names[i], &kernel) != WEFT_OK)
            continue;
        /* This either describes every parameter, or loads a variant. */
        status = weft_launch(self.queue, kernel, (weft_range){2, {2, 2}, {0}}, ARGS(gpu_out(self, WEFT_U32)));
        CHECK_THAT(status != WEFT_DRIVER_ERROR && status != WEFT_DEVICE_LOST, "%s", weft_last_error());
        weft_kernel_release(kernel);
    }
    weft_program_release(program);
    return true;
}

static void damaged_files_load_or_are_refused(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_PTX);
    char *files[] = {file_read(CUDA_TESTS "/format_1/blend.ptx"),
                     file_read(CUDA_TESTS "/format_1/reverse.ptx")};
    random_seed(1, __func__);
    size_t loaded = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        check_context("round %zu", round);
        const char *file = RANDOM_ITEM(files);
        file = random_one_in(2) ? file : strstr(file, ".version");
        char *text = check_calloc(strlen(file) + (size_t)4 * PIECE_MAX, 1);
        memcpy(text, file, strlen(file) + 1);
        for (size_t edits = random_size(3); edits > 0; edits--)
            damage(text);
        loaded += loads(self, text);
        free(text);
    }
    CHECK_THAT(loaded > ROUNDS / 10 && loaded < ROUNDS * 9 / 10, "%zu of %d loaded", loaded, ROUNDS);
    free(files[0]);
    free(files[1]);
    gpu_close(self);
}

const check_case fuzz_cases[] = {CASE(damaged_files_load_or_are_refused), {0}};
