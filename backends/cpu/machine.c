#include "backends/cpu/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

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

/* The first or second number in a file of one line, or 0. */
static long long group_number(const char *folder, const char *file, bool second) {
    char path[PATH_MAX], text[64], *end = NULL;
    if (snprintf(path, sizeof path, "%s/%s", folder, file) >= (int)sizeof path ||
        !line_find(path, "", text, sizeof text))
        return 0;
    long long first = strtoll(text, &end, 10);
    return second ? strtoll(end, NULL, 10) : first;
}

static size_t quota_cores(long long quota, long long period) {
    return quota > 0 && period > 0 ? size_divide_up((size_t)quota, (size_t)period) : SIZE_MAX;
}

size_t machine_quota_cores(const char *root, const char *group) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", root, group) >= (int)sizeof folder)
        return SIZE_MAX;
    size_t cores = SIZE_MAX;
    for (;;) {
        size_t version_2 =
            quota_cores(group_number(folder, "cpu.max", false), group_number(folder, "cpu.max", true));
        size_t version_1 = quota_cores(group_number(folder, "cpu.cfs_quota_us", false),
                                       group_number(folder, "cpu.cfs_period_us", false));
        cores = size_min(cores, size_min(version_1, version_2));
        char *slash = strrchr(folder + strlen(root), '/');
        if (!slash)
            return cores;
        *slash = '\0';
    }
}

size_t machine_group_cores(const char *list, const char *root) {
    FILE *file = fopen(list, "re");
    if (!file)
        return SIZE_MAX;
    size_t cores = SIZE_MAX;
    /* Each line is "number:controllers:group". Version 2 names no controller, and version 1 mounts each in a
     * folder of its name. A container may see its own group at the root, where the walk upwards ends. */
    char line[PATH_MAX], folder[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        group[strcspn(group, "\n")] = '\0';
        for (const char *name; (name = strsep(&controllers, ","));)
            if ((!*name || strcmp(name, "cpu") == 0) &&
                snprintf(folder, sizeof folder, "%s/%s", root, name) < (int)sizeof folder)
                cores = size_min(cores, machine_quota_cores(folder, group));
    }
    fclose(file);
    return cores;
}

/* sched_getaffinity fails if the kernel's mask is the larger, and one cpu_set_t holds only 1024 cores. */
typedef cpu_set_t core_mask[8];

size_t machine_cores(void) {
    core_mask allowed;
    long cores = sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed)
                                                                    : sysconf(_SC_NPROCESSORS_ONLN);
    return size_min(cores > 0 ? (size_t)cores : 1,
                    machine_group_cores("/proc/self/cgroup", "/sys/fs/cgroup"));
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
