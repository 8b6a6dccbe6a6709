#include "backends/cpu/machine.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/cores.h"
#include "kernels/cpu/kernels.h"

/* Copies the rest of the file's first line that starts with `prefix`. */
static bool line_find(const char *path, const char *prefix, char *rest, size_t capacity) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[1024];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    if (found) {
        const char *text = line + strlen(prefix);
        snprintf(rest, capacity, "%.*s", (int)strcspn(text, "\n"), text);
    }
    return found;
}

size_t machine_cores(void) {
    return size_min(cores_by_affinity(), cores_by_quota());
}

void machine_leave_core(size_t least) {
    core_mask allowed, others;
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0 ||
        (size_t)CPU_COUNT_S(sizeof allowed, allowed) < least)
        return;
    memcpy(others, allowed, sizeof others);
    CPU_CLR_S(sched_getcpu(), sizeof others, others);
    if (sched_setaffinity(0, sizeof others, others) == 0)
        sched_setaffinity(0, sizeof allowed, allowed);
}

bool machine_is_amd(void) {
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

#ifdef _SC_LEVEL2_CACHE_SIZE
#define CACHE_BYTES(level) sysconf(_SC_LEVEL##level##_CACHE_SIZE)
#else
#define CACHE_BYTES(level) 0
#endif

size_t machine_core_cache_bytes(void) {
    long bytes = CACHE_BYTES(2);
    return bytes > 0 ? size_min((size_t)bytes, (size_t)2 << 20) : (size_t)512 << 10;
}

/* A larger cache is split between groups of cores, or shared with other guests. */
size_t machine_shared_cache_bytes(void) {
    long bytes = CACHE_BYTES(3);
    return bytes > 0 ? size_min((size_t)bytes, (size_t)64 << 20) : (size_t)16 << 20;
}

uint64_t machine_memory_bytes(void) {
    long pages = sysconf(_SC_PHYS_PAGES), page_bytes = sysconf(_SC_PAGESIZE);
    return pages > 0 && page_bytes > 0 ? (uint64_t)pages * (uint64_t)page_bytes : UINT64_C(4) << 30;
}

void machine_name(char *name, size_t capacity) {
    struct utsname system;
    if (!line_find("/proc/cpuinfo", "model name\t: ", name, capacity))
        snprintf(name, capacity, "%s processor", uname(&system) == 0 ? system.machine : "unknown");
}
