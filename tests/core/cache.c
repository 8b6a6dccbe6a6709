/* The cache's folder. Builds run in children, so that none is served from this process's memory. */
#include "recorder.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((off_t)1 << 20)
#define OTHER_USER 65534

static const char *text = "kernel";

static pid_t start_build(void) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        recorder_open();
        _exit(recorder_build(text, NULL) ? 10 : 20);
    }
    return child;
}

static bool was_compiled(pid_t child) {
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    CHECK(WEXITSTATUS(status) == 10 || WEXITSTATUS(status) == 20);
    return WEXITSTATUS(status) == 10;
}

static bool compiles(void) {
    return was_compiled(start_build());
}

/* Gives how many files match, and the first of them. */
static size_t find(const char *pattern, char path[256]) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    snprintf(path, 256, "%s", count ? found.gl_pathv[0] : "");
    globfree(&found);
    return count;
}

static struct stat facts_of(const char *path) {
    struct stat facts;
    CHECK_THAT(stat(path, &facts) == 0, "there is no %s", path);
    return facts;
}

static void an_entry_serves_the_next_process_and_is_private(void) {
    recorder_prepare();
    char entry[256];
    CHECK(compiles() && !compiles());
    CHECK_EQUAL(find("cache/*", entry), 1);
    CHECK_EQUAL(facts_of("cache").st_mode & 077, 0);
    CHECK_EQUAL(facts_of(entry).st_mode & 077, 0);
}

static void an_entry_that_is_cut_or_has_a_byte_changed_is_rebuilt(void) {
    recorder_prepare();
    char entry[256];
    CHECK(compiles() && find("cache/*", entry) == 1);
    for (off_t at = 0, bytes = facts_of(entry).st_size; at < bytes; at++) {
        check_context("byte %d", (int)at);
        int file = open(entry, O_RDWR);
        unsigned char byte = 0;
        CHECK(pread(file, &byte, 1, at) == 1);
        byte ^= (unsigned char)(1 << at % 8);
        CHECK(pwrite(file, &byte, 1, at) == 1 && close(file) == 0);
        CHECK(compiles());
        CHECK(truncate(entry, at) == 0);
        CHECK(compiles());
    }
    CHECK(!compiles());
}

static void an_entry_under_anothers_name_is_rebuilt(void) {
    recorder_prepare();
    char first[256], second[256];
    CHECK(compiles() && find("cache/*", first) == 1 && rename(first, "saved") == 0);
    text = "other";
    CHECK(compiles() && find("cache/*", second) == 1 && rename("saved", second) == 0);
    CHECK(compiles());
}

static void a_new_plugin_file_misses(void) {
    recorder_prepare();
    CHECK(compiles());
    int file = open("plugins/recorder.so", O_WRONLY | O_APPEND);
    CHECK(write(file, "", 1) == 1 && close(file) == 0);
    CHECK(compiles());
}

static void a_plugin_that_outlives_its_file_keeps_to_its_own_entries(void) {
    recorder_open();
    char entry[256];
    CHECK(recorder_build(text, NULL));
    recorder_write("newer.so", "the next release");
    CHECK(rename("newer.so", "plugins/recorder.so") == 0);
    CHECK(!recorder_build(text, NULL));
    CHECK_EQUAL(find("cache/*", entry), 1);
}

static void the_folder_follows_the_variables(void) {
    recorder_prepare();
    char here[200], path[256];
    CHECK(getcwd(here, sizeof here));
    unsetenv("WEFT_CACHE_DIR");
    setenv("HOME", here, 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    CHECK(compiles() && find(".cache/weft/*", path) == 1);
    snprintf(path, sizeof path, "%s/x d/g", here);
    setenv("XDG_CACHE_HOME", path, 1);
    CHECK(compiles() && find("x d/g/weft/*", path) == 1);
}

static void without_a_usable_folder_builds_go_on(void) {
    recorder_prepare();
    char path[256];
    recorder_write("file", "");
    setenv("WEFT_CACHE_DIR", "file/cache", 1);
    CHECK(compiles() && compiles());

    setenv("WEFT_CACHE_DIR", "full", 1);
    struct rlimit before;
    CHECK(getrlimit(RLIMIT_FSIZE, &before) == 0);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, before.rlim_max}) == 0);
    bool first = compiles(), second = compiles();
    CHECK(setrlimit(RLIMIT_FSIZE, &before) == 0 && first && second);
    CHECK_EQUAL(find("full/*", path), 0);

    unsetenv("WEFT_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    CHECK(compiles() && compiles());
    recorder_open();
    CHECK(recorder_build(text, NULL) && !recorder_build(text, NULL));
}

static void what_others_can_write_is_not_trusted(void) {
    recorder_prepare();
    char entry[256];
    CHECK(compiles() && find("cache/*", entry) == 1);
    static const mode_t others[] = {S_IWGRP, S_IWOTH};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        CHECK(chmod(entry, S_IRUSR | others[i]) == 0 && compiles() && !compiles());
        CHECK(chmod("cache", S_IRWXU | S_ISVTX | others[i]) == 0 && compiles());
        CHECK(unlink(entry) == 0 && compiles() && access(entry, F_OK) != 0);
        CHECK(chmod("cache", 0755) == 0 && compiles() && !compiles());
    }
}

static void what_another_user_owns_is_not_trusted(void) {
    recorder_prepare();
    char entry[256];
    CHECK(compiles() && find("cache/*", entry) == 1);
    if (geteuid() != 0 || chown(entry, OTHER_USER, OTHER_USER) != 0)
        check_skip("only root can give a file away");
    CHECK(compiles() && !compiles());
    CHECK(chown("cache", OTHER_USER, OTHER_USER) == 0 && compiles());
    CHECK(unlink(entry) == 0 && compiles() && access(entry, F_OK) != 0);
}

static void new_folders_are_private_whatever_the_umask(void) {
    recorder_prepare();
    char entry[256];
    umask(0);
    setenv("WEFT_CACHE_DIR", "outer/inner", 1);
    CHECK(compiles() && find("outer/inner/*", entry) == 1);
    CHECK_EQUAL((facts_of("outer").st_mode | facts_of("outer/inner").st_mode | facts_of(entry).st_mode) & 077,
                0);
}

static void a_read_only_folder_serves_what_it_has(void) {
    recorder_prepare();
    char entry[256];
    CHECK(compiles() && chmod("cache", S_IRUSR | S_IXUSR) == 0);
    /* Without its capabilities, root is bound by modes too. */
    struct __user_cap_header_struct process = {.version = _LINUX_CAPABILITY_VERSION_3};
    CHECK(syscall(SYS_capset, &process, (struct __user_cap_data_struct[2]){{0}}) == 0);
    CHECK(!compiles());
    text = "other";
    CHECK(compiles() && compiles() && find("cache/*", entry) == 1);
    CHECK(chmod("cache", S_IRWXU) == 0);
}

static void many_processes_build_one_kernel_and_one_is_killed(void) {
    recorder_prepare();
    char *large = check_calloc(1 << 18, 1);
    text = memset(large, 'x', (1 << 18) - 1);
    pid_t children[32];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        children[i] = start_build();
        if (i == 1)
            kill(children[0], SIGKILL);
    }
    CHECK(waitpid(children[0], NULL, 0) == children[0]);
    for (size_t i = 1; i < COUNT_OF(children); i++)
        was_compiled(children[i]);
    CHECK(!compiles());
    free(large);
}

static void plant(const char *path, off_t bytes, time_t modified) {
    recorder_write(path, "");
    CHECK(truncate(path, bytes) == 0);
    CHECK(utimensat(AT_FDCWD, path, (struct timespec[]){{modified, 0}, {modified, 0}}, 0) == 0);
}

static void the_least_recently_used_entries_go_past_256_mib(void) {
    recorder_prepare();
    char used[256], paths[5][256];
    CHECK(compiles() && find("cache/*", used) == 1);
    CHECK(utimensat(AT_FDCWD, used, (struct timespec[]){{1, 0}, {1, 0}}, 0) == 0);
    plant("cache/notes.weft", 300 * MIB, 1);
    for (int i = 0; i < 5; i++) {
        snprintf(paths[i], sizeof paths[i], "cache/%064d.weft%s", i, i == 0 ? ".1.1" : "");
        plant(paths[i], (i < 4 ? 60 : 0) * MIB, 100 + i);
    }
    CHECK(!compiles());
    text = "second";
    CHECK(compiles() && access(paths[0], F_OK) == 0);

    plant(paths[4], 60 * MIB, 104);
    text = "third";
    CHECK(compiles());
    for (int i = 0; i < 5; i++)
        CHECK_EQUAL(access(paths[i], F_OK) == 0, i >= 2);
    CHECK(access(used, F_OK) == 0 && access("cache/notes.weft", F_OK) == 0);
}

static void memory_keeps_only_the_latest_32_mib(void) {
    recorder_open();
    setenv("WEFT_CACHE_DIR", "plugins/recorder.so/none", 1);
    const weft_host *host = recorder.plugin->host;
    const char *const names[][2] = {{"a"}, {"b"}, {"c"}};
    size_t bytes = 12 << 20;
    char *data = check_calloc(bytes, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        host->cache_store(&recorder.plugin->table, NULL, names[i], data, bytes);
    free(data);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        data = host->cache_load(&recorder.plugin->table, NULL, names[i], &bytes);
        CHECK_EQUAL(data != NULL, i > 0);
        free(data);
    }
}

const check_case cache_cases[] = {
    CASE(an_entry_serves_the_next_process_and_is_private),
    CASE(an_entry_that_is_cut_or_has_a_byte_changed_is_rebuilt),
    CASE(an_entry_under_anothers_name_is_rebuilt),
    CASE(a_new_plugin_file_misses),
    CASE(a_plugin_that_outlives_its_file_keeps_to_its_own_entries),
    CASE(the_folder_follows_the_variables),
    CASE(without_a_usable_folder_builds_go_on),
    CASE(what_others_can_write_is_not_trusted),
    CASE(what_another_user_owns_is_not_trusted),
    CASE(new_folders_are_private_whatever_the_umask),
    CASE(a_read_only_folder_serves_what_it_has),
    CASE(many_processes_build_one_kernel_and_one_is_killed),
    CASE(the_least_recently_used_entries_go_past_256_mib),
    CASE(memory_keeps_only_the_latest_32_mib),
    {0},
};
