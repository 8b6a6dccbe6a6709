/* The two limits on how many cores a process can keep busy. Each is at least 1. */
#ifndef CORE_CORES_H
#define CORE_CORES_H

#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline size_t cores_by_affinity(void) {
    /* One cpu_set_t holds only 1024 cores, and the kernel refuses a mask shorter than its own. */
    cpu_set_t sets[8];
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

static inline size_t cores_by_quota(void) {
    char groups[4096] = "\n";
    cores_append_file("/proc/self", "cgroup", groups, sizeof groups);
    char *line = strstr(groups, "\n0::"), *group = line ? line + strlen("\n0::") : groups;
    group[strcspn(group, "\n")] = '\0';
    /* A version 1 container sees its own group at the root of the controller. */
    size_t unified = cores_of_group("/sys/fs/cgroup", group), old = cores_of_group("/sys/fs/cgroup/cpu", "");
    return unified < old ? unified : old;
}

#endif
