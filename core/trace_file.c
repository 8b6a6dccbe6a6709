#include "trace_file.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/json_quote.h"
#include "os.h"
#include "os_journal.h"
#include "text.h"

#define OPENING "{\"displayTimeUnit\": \"ns\", \"traceEvents\": ["
#define ENDING "\n]}\n"

enum { UNDECIDED, OFF, ON };

static atomic_int state;
static os_lock lock = OS_LOCK_INIT;
static os_journal journal;
static char *path;
static bool is_child;
static unsigned lane_count;

/* Under the lock. */
static void give_up(void) {
    fprintf(stderr, "weft: WEFT_TRACE: %s; the program goes on without it\n", error_pending());
    if (state == ON)
        os_journal_close(&journal);
    state = OFF;
}

/* "run.json" becomes "run.1234.json". */
static weft_status name_for_process(const char *wanted) {
    const char *dot = strrchr(wanted, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - wanted) : strlen(wanted));
    return text_format(&path, "%.*s.%d%s", stem, wanted, os_process_id(), wanted + stem);
}

static weft_status open_file(const char *wanted) {
    bool is_taken = is_child;
    if (!is_taken) {
        TRY(text_format(&path, "%s", wanted));
        TRY(os_journal_open(path, &journal, &is_taken));
    }
    if (is_taken) {
        free(path);
        path = NULL;
        TRY(name_for_process(wanted));
        TRY(os_journal_open(path, &journal, &is_taken));
    }
    if (is_taken)
        return FAIL(WEFT_INVALID_ARGUMENT, "another process is writing %s", path);
    weft_status status = os_journal_add(&journal, path, OPENING ENDING, ENDING);
    if (status != WEFT_OK)
        os_journal_close(&journal);
    return status;
}

static void decide(void) {
    error_kept kept;
    error_set_aside(&kept);
    const char *wanted = os_variable("WEFT_TRACE");
    if (text_is_blank(wanted))
        state = OFF;
    else if (open_file(wanted) == WEFT_OK)
        state = ON;
    else
        give_up();
    error_bring_back(&kept);
}

bool trace_file_is_on(void) {
    if (state == UNDECIDED) {
        bool could_cancel = os_thread_allow_cancel(false);
        os_lock_take(&lock);
        if (state == UNDECIDED)
            decide();
        os_lock_drop(&lock);
        os_thread_allow_cancel(could_cancel);
    }
    return state == ON;
}

/* In microseconds. Not by %f, whose decimal point is the locale's. */
static void write_time(FILE *out, const char *key, int64_t nanoseconds) {
    fprintf(out, "\"%s\": %" PRId64 ".%03d, ", key, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

static void write_lane(FILE *out, trace_lane *lane) {
    int process = os_process_id();
    fputs(journal.length > strlen(OPENING) ? ",\n" : "\n", out);
    if (lane->named_in != process) {
        lane->named_in = process;
        lane->id = ++lane_count;
        fprintf(out,
                "{\"ph\": \"M\", \"pid\": %d, \"tid\": %u, \"name\": \"thread_name\", \"args\": {\"name\": ",
                process, lane->id);
        json_quote(out, lane->name);
        fputs("}},\n", out);
    }
    fprintf(out, "{\"ph\": \"X\", \"pid\": %d, \"tid\": %u, ", process, lane->id);
}

static weft_status add(trace_lane *lane, const char *label, int64_t start, int64_t end, const char *clock,
                       const char *status) {
    text_writer entry;
    char *text = NULL;
    TRY(text_begin(&entry));
    write_lane(entry.file, lane);
    write_time(entry.file, "ts", start);
    write_time(entry.file, "dur", end - start);
    fprintf(entry.file, "%s\"clock\": \"%s\"", label, clock);
    if (status)
        fprintf(entry.file, ", \"status\": \"%s\"", status);
    fputs("}}" ENDING, entry.file);
    TRY(text_end(&entry, WEFT_OK, &text));
    weft_status added = os_journal_add(&journal, path, text, ENDING);
    free(text);
    return added;
}

void trace_file_add(trace_lane *lane, const char *label, int64_t start, int64_t end, const char *clock,
                    const char *status) {
    bool could_cancel = os_thread_allow_cancel(false);
    os_lock_take(&lock);
    if (state == ON && add(lane, label, start, end, clock, status) != WEFT_OK)
        give_up();
    os_lock_drop(&lock);
    os_thread_allow_cancel(could_cancel);
}

void trace_file_reset_after_fork(void) {
    os_lock_reset(&lock);
    is_child = true;
    if (state == ON) {
        os_journal_close(&journal);
        state = UNDECIDED;
    }
}
