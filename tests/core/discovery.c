/* Where plugins are found, and that a broken one is skipped with its reason. */
#include "scenario.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MINIMAL_PLUGIN PLUGIN_FOLDER "/minimal.so"

/* plugins/FILE.so is listed with the reason, loading it by name fails likewise, and others work. */
static void check_skipped(const char *file, const char *word) {
    check_context("loading %s", file);
    const weft_backend_info *info = scenario_backend(file);
    CHECK(info && info->status != WEFT_OK && info->reason);
    CHECK_THAT(strstr(info->reason, word), "the reason does not mention \"%s\": %s", word, info->reason);
    CHECK_FAILS(weft_backend_load(info->path), info->status, file, word);
    weft_device *device;
    CHECK_FAILS(weft_device_open(file, 0, &device), WEFT_NOT_FOUND, word);
    CHECK_TEXT(scenario_choice(NULL, 0), "working:0");
}

static weft_backend *table_of(const char *name) {
    return &scenario_plugin(name, WEFT_RANK_NATIVE_GPU)->table;
}

static void broken_tables_are_skipped(void) {
    scenario_plugin("working", 0);
    scenario_plugin("silent", 0)->gives_no_table = true;
    table_of("newer")->abi = 77;
    table_of("short")->size = offsetof(weft_backend, copy);
    table_of("empty")->size = 0;
    table_of("ragged")->size = offsetof(weft_backend, add) + 4;
    table_of("lacking")->memory_free = NULL;
    check_skipped("silent", "no table");
    check_skipped("newer", "version 77");
    check_skipped("short", "too short");
    check_skipped("empty", "too short");
    check_skipped("ragged", "inside a slot");
    check_skipped("lacking", "memory_free");
}

static void half_a_group_of_slots_is_skipped(void) {
    static const struct {
        const char *slot;
        size_t at;
    } halves[] = {
#define SLOT(name) {#name, offsetof(weft_backend, name)}
        SLOT(device_open),  SLOT(device_close), SLOT(queue_create), SLOT(queue_destroy),
        SLOT(pinned_alloc), SLOT(pinned_free),  SLOT(queue_finish), SLOT(event_destroy),
#undef SLOT
    };
    void (*never_called)(void) = abort;
    scenario_plugin("working", 0);
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        memcpy((char *)table_of(halves[i].slot) + halves[i].at, &never_called, sizeof never_called);
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        check_skipped(halves[i].slot, "needs");
}

static void bad_and_duplicate_names_are_skipped(void) {
    static const char *const files[] = {"a", "b", "c", "d", "e", "f", "g"};
    static const char *const names[] = {
        NULL, "", "gpu", "Upper", "with:colon", "a b", "a-name-of-thirty-two-characters_"};
    scenario_plugin("working", WEFT_RANK_HOST);
    scenario_plugin("a-name-of-thirty-one-characters", 0);
    table_of("zealous")->name = "working";
    for (size_t i = 0; i < COUNT_OF(files); i++)
        table_of(files[i])->name = names[i];
    for (size_t i = 0; i < COUNT_OF(files); i++)
        check_skipped(files[i], "needs a name");
    check_skipped("zealous", "working.so");
    CHECK_TEXT(scenario_choice("a-name-of-thirty-one-characters:0", 0), "a-name-of-thirty-one-characters:0");
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void files_that_are_no_plugin_are_skipped(void) {
    scenario_plugin("working", 0);
    scenario_copy(PLUGIN_FOLDER "/libunrelated.lib", "plugins/plain.so");
    scenario_copy(MINIMAL_PLUGIN, "plugins/cut.so");
    write_file("plugins/text.so", "This is long enough to hold an ELF header, but it is only some text.\n");
    write_file("plugins/blank.so", "");
    CHECK(truncate("plugins/cut.so", 3000) == 0);
    CHECK(mkdir("plugins/folder.so", S_IRWXU) == 0 && mkfifo("plugins/pipe.so", S_IRWXU) == 0);
    CHECK(symlink("nowhere", "plugins/dangling.so") == 0);
    check_skipped("plain", "weft_backend_entry");
    check_skipped("cut", "cut short");
    check_skipped("text", "does not load");
    check_skipped("blank", "does not load");
    check_skipped("folder", "not a file");
    check_skipped("pipe", "not a file");
    check_skipped("dangling", "cannot read");
}

static void a_plugin_with_a_missing_library_is_skipped(void) {
    scenario_plugin("working", 0);
    scenario_copy(PLUGIN_FOLDER "/libdependent.lib", "plugins/needy.so");
    check_skipped("needy", "libweft-missing");
}

static bool is_mapped(const char *file) {
    char path[PATH_MAX];
    CHECK(realpath(file, path));
    return dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
}

static void the_current_directory_is_never_searched(void) {
    scenario_copy(MINIMAL_PLUGIN, "minimal.so");
    scenario_copy(MINIMAL_PLUGIN, "weft-backends/minimal.so");
    setenv("WEFT_BACKEND_PATH", "::", 1);
    CHECK(!weft_device_at(0) && !scenario_backend("minimal"));
    CHECK(!is_mapped("minimal.so") && !is_mapped("weft-backends/minimal.so"));
}

static void every_folder_of_the_path_is_searched(void) {
    scenario_plugin("first", 0);
    scenario_copy(MINIMAL_PLUGIN, "more plugins/any name.so");
    scenario_copy(MINIMAL_PLUGIN, "plugins/backup.so.old");
    setenv("WEFT_BACKEND_PATH", "absent:plugins::more plugins/:plugins", 1);
    CHECK_TEXT(scenario_choice("first", 0), "first:0");
    CHECK_TEXT(scenario_choice("minimal", 0), "minimal:0");
    CHECK(!weft_device_at(2) && !is_mapped("plugins/backup.so.old"));
    const weft_backend_info *absent = scenario_backend("absent"), *first = scenario_backend("first");
    CHECK(absent && absent->status == WEFT_NOT_FOUND && strstr(absent->reason, "absent"));
    CHECK(first && first->status == WEFT_OK && !first->reason && strstr(first->path, "/plugins/first.so"));
    CHECK(!weft_backend_at(SIZE_MAX));
}

static void a_plugin_can_be_loaded_later_and_again(void) {
    scenario_plugin("early", 0);
    const weft_device_info *early = weft_device_at(0);
    minimal_control *late = scenario_plugin("late", WEFT_RANK_HOST);
    CHECK(symlink("plugins/late.so", "alias.so") == 0);
    CHECK_OK(weft_backend_load("plugins/late.so"));
    CHECK_OK(weft_backend_load("alias.so"));
    CHECK_EQUAL(late->starts, 0);
    CHECK_TEXT(scenario_choice(NULL, 0), "late:0");
    CHECK_OK(weft_backend_load("./plugins/late.so"));
    CHECK(weft_device_at(1) == early && !weft_device_at(2) && late->starts == 1);

    CHECK_INVALID(weft_backend_load(NULL), "NULL");
    CHECK_FAILS(weft_backend_load("absent.so"), WEFT_NOT_FOUND, "absent.so");
    CHECK(!scenario_backend("absent"));
}

const check_case discovery_cases[] = {
    CASE(broken_tables_are_skipped),
    CASE(half_a_group_of_slots_is_skipped),
    CASE(bad_and_duplicate_names_are_skipped),
    CASE(files_that_are_no_plugin_are_skipped),
    CASE(a_plugin_with_a_missing_library_is_skipped),
    CASE(the_current_directory_is_never_searched),
    CASE(every_folder_of_the_path_is_searched),
    CASE(a_plugin_can_be_loaded_later_and_again),
    {0},
};
