/* The stand-in's view of a user's module. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

static cu_result refuse(const char *ptx, const char *at, const char *fault, char *log, size_t log_bytes) {
    unsigned line = 1;
    for (; ptx < at; ptx++)
        line += *ptx == '\n';
    snprintf(log, log_bytes, "ptxas application ptx input, line %u; error   : %s", line, fault);
    return RESULT_INVALID_PTX;
}

cu_result stand_in_assemble(const char *ptx, char *log, size_t log_bytes) {
    for (const char *at = ptx; *at; at++)
        if ((unsigned char)*at > '~')
            return refuse(ptx, at, "Unexpected non-ASCII character", log, log_bytes);
    /* PTX 8 came with CUDA 12, and PTX 9 with CUDA 13. */
    const char *version = strstr(ptx, ".version");
    if (version && strtol(version + strlen(".version"), NULL, 10) > stand_in.version / 1000 - 4)
        return RESULT_PTX_TOO_NEW;
    const char *unknown = strstr(ptx, "frobnicate");
    return unknown ? refuse(ptx, unknown, "Not a name of any known instruction", log, log_bytes) : RESULT_OK;
}

size_t stand_in_image_bytes(const void *image) {
    if (strncmp(image, ELFMAG, SELFMAG) != 0)
        return strlen(image) + 1;
    const Elf64_Ehdr *header = image;
    return header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
}
