#include "tools/check/summary.h"

#include "tools/bench/json.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const outcome_names[] = {
    [CHECK_PASSED] = "passed", [CHECK_FAILED] = "failed", [CHECK_SKIPPED] = "unsupported"};

static void write_word(FILE *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+";
    const char *quote = word[0] && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, out);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", out) : fputc(*word, out);
    fputs(quote, out);
}

static void write_option(FILE *out, const char *name, const char *value) {
    if (value) {
        fprintf(out, " --%s ", name);
        write_word(out, value);
    }
}

/* They choose the plugins and their kernels, and may have been set for this one command. */
static void write_variables(FILE *out) {
    for (char **variable = environ; *variable; variable++) {
        int length = (int)strspn(*variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (strncmp(*variable, "WEFT_", strlen("WEFT_")) != 0 || (*variable)[length] != '=')
            continue;
        fprintf(out, "%.*s=", length, *variable);
        write_word(out, *variable + length + 1);
        fputc(' ', out);
    }
}

/* The shell command that repeats a failed step, for the caller to free. */
static char *repeat_command(const run_record *record, size_t index) {
    const run_options *options = &record->options;
    const char *name = record->results[index].name;
    bool stands_alone = strchr(name, '/') && !record->needs_others[index];
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        err(EXIT_FAILURE, "cannot keep a command");
    write_variables(out);
    write_word(out, program_invocation_name);
    fputs(" check", out);
    write_option(out, "plugin", options->plugin);
    write_option(out, "device", record->device.selector[0] ? record->device.selector : options->device);
    fprintf(out, " --seed %" PRIu64, suite.seed);
    write_option(out, "size", suite.size == SUITE_NORMAL ? NULL : catalog_size_name());
    if (options->timeout)
        fprintf(out, " --timeout %" PRIu64, options->timeout);
    write_option(out, "only", stands_alone ? name : options->only);
    write_option(out, "except", stands_alone ? NULL : options->except);
    fclose(out);
    return text;
}

bool summary_is_success(const run_record *record) {
    return !record->was_interrupted && !record->outcomes[CHECK_FAILED] && record->outcomes[CHECK_PASSED];
}

void summary_heading(FILE *out, const run_record *record) {
    const worker_device *device = &record->device;
    fprintf(out, "Weft %s on %s, %s\n", weft_version(), device->selector, device->name);
    if (device->driver[0])
        fprintf(out, "driver: %s\n", device->driver);
    fprintf(out, "seed %" PRIu64 ", size %s\n\n", suite.seed, catalog_size_name());
}

void summary_line(FILE *out, const step_result *result) {
    if (result->outcome == CHECK_SKIPPED)
        fprintf(out, "unsupported: %s\n", result->message);
    else
        fputs(result->outcome == CHECK_PASSED ? "passed\n" : "FAILED\n", out);
}

static void print_lines(const char *margin, const char *text) {
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        printf("%s%.*s\n", margin, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void summary_text(const run_record *record) {
    for (size_t i = 0; i < record->count; i++) {
        const step_result *result = &record->results[i];
        if (result->outcome != CHECK_FAILED)
            continue;
        printf("\nFAILED %s\n", result->name);
        print_lines("  ", result->message);
        print_lines("  | ", result->output);
        if (record->needs_others[i])
            puts("  It passed by itself, so the fault comes and goes, or an earlier case did the damage.");
        char *command = repeat_command(record, i);
        printf("  repeat with: %s\n", command);
        free(command);
    }
    const size_t *outcomes = record->outcomes;
    printf("\n%zu passed, %zu failed, %zu unsupported", outcomes[CHECK_PASSED], outcomes[CHECK_FAILED],
           outcomes[CHECK_SKIPPED]);
    puts(record->was_interrupted                    ? "; interrupted"
         : outcomes[CHECK_SKIPPED] == record->count ? "; nothing was checked"
                                                    : "");
}

static void write_result(json_writer *json, const run_record *record, size_t index) {
    const step_result *result = &record->results[index];
    bool failed = result->outcome == CHECK_FAILED;
    char *command = failed ? repeat_command(record, index) : NULL;
    json_begin_object(json, NULL);
    json_string(json, "name", result->name);
    json_string(json, "status", outcome_names[result->outcome]);
    json_number(json, "seconds", result->seconds);
    json_string(json, "message", result->outcome == CHECK_PASSED ? NULL : result->message);
    json_string(json, "output", failed ? result->output : NULL);
    json_string(json, "repeat", command);
    json_end_object(json);
    free(command);
}

void summary_json(const run_record *record) {
    json_writer json = {.out = stdout};
    json_begin_object(&json, NULL);
    json_string(&json, "version", weft_version());
    if (record->device.selector[0]) {
        json_begin_object(&json, "device");
        json_string(&json, "selector", record->device.selector);
        json_string(&json, "name", record->device.name);
        json_string(&json, "driver", record->device.driver);
        json_end_object(&json);
    } else {
        json_null(&json, "device");
    }
    json_string(&json, "plugin", record->options.plugin);
    json_integer(&json, "seed", suite.seed);
    json_string(&json, "size", catalog_size_name());
    json_bool(&json, "success", summary_is_success(record));
    json_bool(&json, "interrupted", record->was_interrupted);
    for (size_t outcome = 0; outcome < COUNT_OF(outcome_names); outcome++)
        json_integer(&json, outcome_names[outcome], record->outcomes[outcome]);
    json_begin_array(&json, "results");
    for (size_t i = 0; i < record->count; i++)
        write_result(&json, record, i);
    json_end_array(&json);
    json_end_object(&json);
}
