/* Each `variables` case shows that a variable is obeyed, unless the process is privileged. The `privileged`
 * case runs them again in a set-id copy of this program. */
#include "recorder.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define OTHER_GROUP 65534
#define IN_THE_COPY "IN_THE_SET_ID_COPY"

/* LeakSanitizer must trace the process, which a set-id one forbids. */
int __lsan_is_turned_off(void);  /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
int __lsan_is_turned_off(void) { /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
    return getauxval(AT_SECURE) != 0;
}

static void check_obeyed(const char *what, bool was_obeyed) {
    bool is_privileged = getauxval(AT_SECURE);
    if (getenv(IN_THE_COPY) && !is_privileged)
        check_skip("the set-id bit has no effect here");
    CHECK_THAT(was_obeyed != is_privileged, "%s is %s", what, was_obeyed ? "obeyed" : "ignored");
}

/* Sets the variable to that path in the working directory. */
static void point(const char *variable, const char *path) {
    char here[PATH_MAX], *whole = NULL;
    CHECK(getcwd(here, sizeof here) && asprintf(&whole, "%s/%s", here, path) > 0);
    CHECK(setenv(variable, whole, 1) == 0);
    free(whole);
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static void open_recorder(void) {
    recorder_prepare();
    CHECK_OK(weft_backend_load("plugins/recorder.so"));
    recorder_open();
}

static void plant_program(const char *path) {
    recorder_write(path, "#!/bin/sh\necho 'error: planted' >&2\nexit 1\n");
    CHECK(chmod(path, S_IRWXU) == 0);
}

static void load_shipped(const char *path) {
    if (!exists(path))
        check_skip("this build has no %s", path);
    CHECK_OK(weft_backend_load(path));
}

static void plugins_and_devices(void) {
    scenario_plugin("planted", WEFT_RANK_NATIVE_GPU);
    CHECK_OK(weft_backend_load(PLUGIN_FOLDER "/minimal.so"));
    check_obeyed("WEFT_BACKEND_PATH", scenario_backend("planted"));
    weft_device *device;
    setenv("WEFT_DEVICE", "nothing", 1);
    check_obeyed("WEFT_DEVICE", weft_device_open(NULL, 0, &device) != WEFT_OK);
    weft_device_release(device);
}

static void cache_folders(void) {
    static const char *const variables[] = {"HOME", "XDG_CACHE_HOME", "WEFT_CACHE_DIR"};
    open_recorder();
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        point(variables[i], variables[i]);
        CHECK(recorder_build(variables[i], NULL));
        check_obeyed(variables[i], exists(variables[i]));
    }
}

static void the_trace_and_the_log(void) {
    point("WEFT_TRACE", "trace.json");
    setenv("WEFT_LOG", "1", 1);
    CHECK(freopen("log", "w", stderr));
    open_recorder();
    CHECK(fflush(stderr) == 0);
    check_obeyed("WEFT_TRACE", exists("trace.json"));
    check_obeyed("WEFT_LOG", ftell(stderr) > 0);
}

static void headers_in_the_working_directory(void) {
    open_recorder();
    CHECK(recorder_build("#include <math.h>", NULL));
    check_obeyed("the working directory", strstr(recorder.folders, "weft-test-"));
}

static bool is_found(const char *name, weft_file_kind kind) {
    char *path, *stamp;
    weft_status status = recorder.plugin->host->file_find(name, kind, &path, &stamp);
    free(path);
    free(stamp);
    return status == WEFT_OK;
}

static void paths_and_what_a_compiler_inherits(void) {
    open_recorder();
    plant_program("folder/planted");
    point("PATH", "folder");
    point("LD_LIBRARY_PATH", "folder");
    point("TMPDIR", "folder");
    check_obeyed("PATH", is_found("planted", WEFT_FILE_PROGRAM));
    check_obeyed("LD_LIBRARY_PATH", is_found("planted", WEFT_FILE_LIBRARY));
    weft_process_result result;
    CHECK_OK(recorder.plugin->host->process_run((const char *[]){"/usr/bin/env", NULL}, "/", "", &result));
    CHECK(result.succeeded);
    check_obeyed("the environment", result.output[0]);
    free(result.output);
    free(result.errors);
}

static void settings_of_cpu(void) {
    load_shipped(SHIPPED_FOLDER "/cpu.so");
    setenv("WEFT_CPU_TIER", "nothing", 1);
    setenv("WEFT_CPU_THREADS", "nothing", 1);
    check_obeyed("WEFT_CPU_TIER or WEFT_CPU_THREADS", scenario_backend("cpu")->reason);
}

/* The source is refused before any compiler has read much. */
static void check_compiler(const char *source, const char *variable, const char *path) {
    point(variable, path);
    recorder_write(source, "#error the real compiler\n");
    CHECK(weft_compile(source, NULL, NULL, "sm_80", NULL) != WEFT_OK);
    check_obeyed(variable, strstr(weft_last_error(), "planted"));
    unsetenv(variable);
}

static void compilers_of_cuda(void) {
    static const char *const variables[] = {"WEFT_CLANG", "WEFT_LIBCLC", "WEFT_NVRTC", "CUDA_HOME",
                                            "CUDA_PATH"};
    load_shipped(SHIPPED_FOLDER "/cuda.so");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    check_compiler("kernel.cl", "WEFT_CLANG", "planted");
    setenv("WEFT_CLANG", "/bin/false", 1);
    check_compiler("kernel.cl", "WEFT_LIBCLC", "planted");
    check_compiler("kernel.cu", "WEFT_NVRTC", "planted");
    /* These two come after the loader's own folders. */
    open_recorder();
    if (is_found("libnvrtc.so.13", WEFT_FILE_LIBRARY))
        return;
    recorder_write("planted/lib/libnvrtc.so.13", "");
    check_compiler("kernel.cu", "CUDA_HOME", "planted");
    check_compiler("kernel.cu", "CUDA_PATH", "planted");
}

/* OpenCL's loader and drivers read variables of their own, so they must not start at all. */
static void those_of_the_opencl_loader(void) {
    load_shipped(SHIPPED_FOLDER "/opencl.so");
    CHECK(mkdir("vendors", S_IRWXU) == 0);
    point("OCL_ICD_VENDORS", "vendors/");
    unsetenv("OCL_ICD_FILENAMES");
    const char *reason = scenario_backend("opencl")->reason;
    CHECK(reason);
    check_obeyed("OCL_ICD_VENDORS", !strstr(reason, "setuid"));
    CHECK(!getauxval(AT_SECURE) || !dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD));
}

/* It takes on a group with no rights, in a folder that only root can enter. It stays root, so that it could
 * obey every variable. */
static void a_set_id_copy_obeys_none(void) {
    scenario_copy("/proc/self/exe", "copy");
    if (geteuid() != 0 || getgid() == OTHER_GROUP || chown("copy", 0, OTHER_GROUP) != 0)
        check_skip("only root can make a set-id program here");
    CHECK(chmod("copy", S_ISGID | S_IRWXU | S_IXGRP) == 0 && setenv(IN_THE_COPY, "1", 1) == 0);
    execl("./copy", "copy", "variables/", NULL);
    CHECK_THAT(false, "cannot run the copy");
}

static const check_case variables_cases[] = {
    CASE(plugins_and_devices),
    CASE(cache_folders),
    CASE(the_trace_and_the_log),
    CASE(headers_in_the_working_directory),
    CASE(paths_and_what_a_compiler_inherits),
    CASE(settings_of_cpu),
    CASE(compilers_of_cuda),
    CASE(those_of_the_opencl_loader),
    {0},
};
static const check_case privileged_cases[] = {CASE(a_set_id_copy_obeys_none), {0}};

const scenario_subject subjects[] = {{"variables", variables_cases}, {"privileged", privileged_cases}, {0}};
