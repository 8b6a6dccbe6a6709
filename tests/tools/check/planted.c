/* The plugin's table, and the faults that end or stop its process. */
#include "planted.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

const weft_host *planted_host;
const weft_backend *planted_example;

bool planted(const char *fault) {
    const char *words = getenv("WEFT_PLANTED");
    return words && strstr(words, fault);
}

static bool planted_at(const char *fault, const char *place) {
    char word[64];
    snprintf(word, sizeof word, "%s-in-%s", fault, place);
    return planted(word);
}

/* Leaves a child that hangs too, as a driver's helper might, and tells the test of both. */
static void hang(void) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    pid_t helper = planted("alone") ? getpid() : fork();
    FILE *file = helper ? fopen(getenv("PLANTED_PIDS"), "a") : NULL;
    if (file) {
        fprintf(file, "%d %d\n", getpid(), helper);
        fclose(file);
    }
    for (;;)
        pause();
}

void planted_mishap(const char *place) {
    if (planted_at("noise", place)) {
        printf("%*s\"}\xff printed in %s\n", 100000, "", place);
        fprintf(stderr, "complained in %s\n", place);
    }
    if (planted_at("crash", place)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (planted_at("quit", place))
        _exit(strcmp(place, "exit") == 0 ? 3 : 0);
    if (planted_at("hang", place))
        hang();
}

static weft_status offer(weft_discovery *discovery, const weft_offer *whole) {
    weft_offer part = *whole;
    if (planted("few-types")) {
        part.features = 0;
        part.add_dtypes = part.matmul_dtypes = WEFT_DTYPE_BIT(WEFT_F32);
        part.scan_dtypes = WEFT_DTYPE_BIT(WEFT_I32);
        part.reduce_dtypes = WEFT_DTYPE_BIT(WEFT_U64) | WEFT_DTYPE_BIT(WEFT_F32);
    }
    if (planted("little-memory"))
        part.memory_bytes = part.max_buffer_bytes = 1 << 20;
    planted_mishap("discovery");
    return planted_host->offer(discovery, &part);
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    return planted_example->memory_alloc(device, bytes + PLANTED_SLACK_BYTES, out);
}

static void at_exit(void) {
    planted_mishap("exit");
}

const weft_backend *example_entry(const weft_host *host);

const weft_backend *weft_backend_entry(const weft_host *host) {
    static weft_host between;
    static weft_backend table;
    planted_mishap("loading");
    atexit(at_exit);
    planted_host = host;
    between = *host;
    between.offer = offer;
    planted_example = example_entry(&between);
    table = *planted_example;
    table.name = planted("named-cpu") ? "cpu" : "planted";
    table.memory_alloc = memory_alloc;
    queue_install(&table);
    if (planted("no-builtins")) {
        table.add = NULL;
        table.scan = NULL;
        table.reduce = NULL;
        table.matmul = NULL;
    }
    return &table;
}
