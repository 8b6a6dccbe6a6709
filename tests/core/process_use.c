#include "process_use.h"

#include "check.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static size_t count_entries(const char *folder) {
    DIR *entries = opendir(folder);
    CHECK_THAT(entries, "cannot read %s", folder);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(entries));)
        count += entry->d_name[0] != '.';
    closedir(entries);
    return count;
}

size_t process_descriptors(void) {
    return count_entries("/proc/self/fd");
}

size_t process_threads(void) {
    return count_entries("/proc/self/task");
}

size_t process_resident_bytes(void) {
    char text[100] = "", *rest = NULL;
    malloc_trim(0);
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(text, sizeof text, file) && fclose(file) == 0 && strtoul(text, &rest, 10) > 0);
    return strtoul(rest, NULL, 10) * (size_t)getpagesize();
}
