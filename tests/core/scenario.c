#include "scenario.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void scenario_copy(const char *from, const char *to) {
    char block[PATH_MAX];
    const char *slash = strrchr(to, '/');
    if (slash) {
        snprintf(block, sizeof block, "%.*s", (int)(slash - to), to);
        mkdir(block, S_IRWXU);
    }
    FILE *source = fopen(from, "rb"), *target = fopen(to, "wb");
    CHECK_THAT(source && target, "cannot copy %s to %s", from, to);
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, source)) > 0;)
        CHECK(fwrite(block, 1, bytes, target) == bytes);
    CHECK(fclose(source) == 0 && fclose(target) == 0);
}

void *scenario_symbol(const char *path, const char *name) {
    char resolved[PATH_MAX];
    CHECK_THAT(realpath(path, resolved), "there is no %s", path);
    void *library = dlopen(resolved, RTLD_NOW);
    void *symbol = library ? dlsym(library, name) : NULL;
    CHECK_THAT(symbol, "%s", dlerror());
    return symbol;
}

minimal_control *scenario_plugin(const char *name, uint32_t rank) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "plugins/%s.so", name);
    scenario_copy(PLUGIN_FOLDER "/minimal.so", path);
    minimal_control *plugin = scenario_symbol(path, "minimal");
    plugin->table.name = name;
    plugin->table.best_rank = plugin->offers[0].rank = rank;
    CHECK(realpath("plugins", path) && setenv("WEFT_BACKEND_PATH", path, 1) == 0);
    return plugin;
}

const char *scenario_choice(const char *selector, uint32_t needs) {
    weft_device *device;
    CHECK_OK(weft_device_open(selector, needs, &device));
    const weft_device_info *info = weft_device_describe(device);
    weft_device_release(device);
    return info->selector;
}

const weft_backend_info *scenario_backend(const char *name) {
    const weft_backend_info *info;
    for (size_t i = 0; (info = weft_backend_at(i)); i++)
        if (strcmp(info->name, name) == 0)
            break;
    return info;
}
