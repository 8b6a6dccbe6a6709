/* The build puts each kernel file beside its program, which finds it there from any working directory. */
#ifndef EXAMPLES_BESIDE_H
#define EXAMPLES_BESIDE_H

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The path is valid until the next call. */
static inline const char *beside_program(const char *name) {
    static char path[PATH_MAX + NAME_MAX];
    if (!realpath("/proc/self/exe", path)) {
        perror("cannot find the program's folder");
        exit(EXIT_FAILURE);
    }
    snprintf(strrchr(path, '/'), NAME_MAX, "/%s", name);
    return path;
}

#endif
