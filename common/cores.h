/* The two limits on how many cores a process can keep busy. Each is at least 1. */
#ifndef COMMON_CORES_H
#define COMMON_CORES_H

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One cpu_set_t holds only 1024 cores, and the kernel refuses a mask shorter than its own. */
typedef cpu_set_t core_mask[8];

static inline size_t cores_by_affinity(void) {
    core_mask sets;
    if (sched_getaffinity(0, sizeof sets, sets) == 0)
        return (size_t)CPU_COUNT_S(sizeof sets, sets);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

/* Appends a short file of the folder to `text`, if there is one. */
static inline void cores_append_file(const char *folder, const char *name, char *text, size_t room) {
    char path[PATH_MAX];
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return;
    size_t length = strlen(text);
    text[length + fread(text + length, 1, room - length - 1, file)] = '\0';
    fclose(file);
}

/* The tightest quota, in cores rounded up, of the control group `group` ("/a/b") under `root` and of its
 * ancestors; SIZE_MAX if there is none. */
static inline size_t cores_of_group(const char *root, const char *group) {
    size_t cores = SIZE_MAX;
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", root, group) >= PATH_MAX)
        return cores;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + strlen(root), '/')) {
        *end = '\0';
        /* Version 2 has the quota and its period in one file, and version 1 in two. */
        char text[64] = "", *rest = NULL;
        cores_append_file(folder, "cpu.max", text, sizeof text);
        cores_append_file(folder, "cpu.cfs_quota_us", text, sizeof text);
        cores_append_file(folder, "cpu.cfs_period_us", text, sizeof text);
        long long quota = strtoll(text, &rest, 10), period = strtoll(rest, NULL, 10);
        if (quota > 0 && period > 0 && (size_t)((quota - 1) / period) < cores)
            cores = (size_t)((quota - 1) / period) + 1;
    }
    return cores;
}

/* The tightest over the groups that the file `list` names, in lines of "number:controllers:group". Version 2
 * has no controllers there, and version 1 mounts "cpu" in a folder of that name. A container may see its
 * own group at the root, where the walk upwards ends. */
static inline size_t cores_of_groups(const char *list, const char *root) {
    size_t cores = SIZE_MAX;
    char old_root[PATH_MAX], line[PATH_MAX];
    FILE *file = snprintf(old_root, sizeof old_root, "%s/cpu", root) < PATH_MAX ? fopen(list, "re") : NULL;
    if (!file)
        return cores;
    while (fgets(line, sizeof line, file)) {
        char *before = strchr(line, ':'), *after = before ? strchr(before + 1, ':') : NULL;
        if (!after)
            continue;
        line[strcspn(line, "\n")] = '\0';
        *before = *after = ',';
        bool is_old = memmem(before, (size_t)(after + 1 - before), ",cpu,", strlen(",cpu,"));
        size_t allowed =
            is_old || after == before + 1 ? cores_of_group(is_old ? old_root : root, after + 1) : SIZE_MAX;
        cores = allowed < cores ? allowed : cores;
    }
    fclose(file);
    return cores;
}

static inline size_t cores_by_quota(void) {
    return cores_of_groups("/proc/self/cgroup", "/sys/fs/cgroup");
}

#endif
