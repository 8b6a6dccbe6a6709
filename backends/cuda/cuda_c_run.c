#include "backends/cuda/cuda_c_run.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/cuda_c_headers.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/writer.h"

typedef struct run {
    const nvrtc *compiler;
    const cuda_c_task *task;
    char *name, *option_text, *redirected, *log;
    const char **options;
    int option_count;
    cuda_c_headers headers;
    nvrtc_program program;
    nvrtc_result result;
} run;

static bool names_target(const weft_source *source) {
    for (const char *const *flag = source->flags; *flag; flag++)
        if (strncmp(*flag, "-arch", 5) == 0 || strncmp(*flag, "--gpu-architecture", 18) == 0)
            return true;
    return false;
}

/* Each ends with a NUL. */
static void write_options(const run *self, int nearest, FILE *out) {
    const weft_source *source = self->task->source;
    ptx_target target = self->task->target;
    const nvrtc *compiler = self->compiler;
    /* sm_90a came with NVRTC 12. Machine code for another architecture would not run, and PTX does. */
    if (!names_target(source) && nearest == target.architecture)
        fprintf(out, "-arch=sm_%d%.*s%c", nearest, compiler->major >= 12, &target.suffix, 0);
    else if (!names_target(source))
        fprintf(out, "-arch=compute_%d%c", nearest, 0);
    /* As in later releases. The user's own choice comes after it, and wins. */
    if (compiler->major < 12)
        fprintf(out, "-std=c++17%c", 0);
    /* For a cache of its own, which would only repeat ours, NVRTC starts the driver. */
    if (compiler->major * 100 + compiler->minor >= 1209)
        fprintf(out, "--no-cache%c", 0);
    /* NVRTC refuses a function with no qualifier, and in a file of kernels that is mostly a small helper. */
    fprintf(out, "-default-device%c--pre-include=" CUDA_C_PRELUDE "%c", 0, 0);
    for (const char *const *folder = source->folders; *folder; folder++)
        fprintf(out, "-I%s%c", *folder, 0);
    if (compiler->headers)
        fprintf(out, "-I%s%c-I%s/cccl%c", compiler->headers, 0, compiler->headers, 0);
    for (const char *const *flag = source->flags; *flag; flag++)
        fprintf(out, "%s%c", *flag, 0);
}

static weft_status prepare(run *self) {
    const weft_source *source = self->task->source;
    int nearest = 0;
    TRY(nvrtc_nearest(self->compiler, self->task->target.architecture, &nearest));
    text_writer stream;
    TRY(writer_open(&stream));
    write_options(self, nearest, stream.file);
    TRY(writer_close(&stream, &self->option_text));
    self->options = calloc(stream.length, sizeof *self->options);
    if (!self->options)
        return no_memory("NVRTC's options");
    for (const char *at = self->option_text; at < self->option_text + stream.length; at += strlen(at) + 1)
        if (*at)
            self->options[self->option_count++] = at;
    /* A quoted #include looks beside the program's name before it looks in any -I folder. */
    TRY(writer_format(&self->name, "%s/%s", source->folders[0], basename(source->name)));
    return cuda_c_headers_add_standard(&self->headers, source, self->compiler->headers);
}

static weft_status compile(run *self, const char *text) {
    const nvrtc *compiler = self->compiler;
    self->result = compiler->nvrtcCreateProgram(&self->program, text, self->name, (int)self->headers.count,
                                                (const char *const *)self->headers.texts,
                                                (const char *const *)self->headers.names);
    for (const char *const *name = self->task->instances; *name && self->result == COMPILER_OK; name++)
        self->result = compiler->nvrtcAddNameExpression(self->program, *name);
    if (self->result == COMPILER_OK)
        self->result = compiler->nvrtcCompileProgram(self->program, self->option_count, self->options);
    size_t bytes = 0;
    (void)compiler->nvrtcGetProgramLogSize(self->program, &bytes);
    self->log = calloc(1, bytes + 1);
    if (!self->log || self->result == COMPILER_OUT_OF_MEMORY)
        return no_memory("NVRTC");
    (void)compiler->nvrtcGetProgramLog(self->program, self->log);
    return WEFT_OK;
}

static const char *remedy(const run *self) {
    if (strstr(self->log, "kernel launch") || strstr(self->log, "identifier \"cuda") ||
        strstr(self->log, "in JIT mode"))
        return " (NVRTC compiles device code alone; put the host's inside #ifndef __CUDACC_RTC__)";
    if (!strstr(self->log, "cannot open source file"))
        return "";
    return self->compiler->headers ? " (add a header's folder with -I, or if only the host needs it, put it "
                                     "inside #ifndef __CUDACC_RTC__)"
                                   : " (add a header's folder with -I; the CUDA toolkit's are not beside "
                                     "NVRTC, so for those install the toolkit)";
}

/* A message has only so much room, and warnings must not crowd the error out of it. */
static const char *from_first_error(const char *log) {
    const char *error = strstr(log, " error: ");
    const char *line = error ? memrchr(log, '\n', (size_t)(error - log)) : NULL;
    return line ? line + 1 : log;
}

/* NVRTC reads an instance's name as a line of a file of its own. An error there is about the template's name,
 * unless it is about the arguments: too few of them, or one that it quotes. */
static bool is_no_template(const char *instance, const char *log) {
    if (strncmp(log, "__nv_name_map", 13) != 0 || strstr(log, "instance of"))
        return false;
    if (strstr(log, "namespace name") || strstr(log, "non-__global__"))
        return true;
    const char *quote = memchr(log, '"', strcspn(log, "\n"));
    ptx_token quoted = ptx_token_at(quote ? quote + 1 : "");
    return quoted.length && ptx_token_count(instance, strchrnul(instance, '<'), quoted);
}

static weft_status refuse(const run *self) {
    const char *name = self->task->source->name, *log = from_first_error(self->log);
    if (self->result == COMPILER_INVALID_OPTION)
        return host->fail(WEFT_INVALID_ARGUMENT, "NVRTC %d.%d does not take the options for %s:\n%s",
                          self->compiler->major, self->compiler->minor, name, self->log);
    const char *instance = self->task->instances[0];
    return host->fail(instance && is_no_template(instance, log) ? WEFT_NOT_FOUND : WEFT_COMPILE_FAILED,
                      "%s does not compile%s%.200s%s%s:\n%s", name, instance ? " with " : "",
                      instance ? instance : "", instance && self->task->instances[1] ? " and the rest" : "",
                      remedy(self), *log ? log : "NVRTC gave no reason");
}

static weft_status run_steps(run *self) {
    TRY(prepare(self));
    TRY(cuda_c_headers_add_included(&self->headers, self->task->source, &self->redirected));
    TRY(compile(self, self->redirected ? self->redirected : self->task->source->text));
    return self->result == COMPILER_OK ? WEFT_OK : refuse(self);
}

weft_status cuda_c_run(const nvrtc *compiler, const cuda_c_task *task, nvrtc_program *out) {
    run self = {.compiler = compiler, .task = task};
    weft_status status = run_steps(&self);
    *out = self.program;
    cuda_c_headers_destroy(&self.headers);
    free(self.options);
    free(self.option_text);
    free(self.name);
    free(self.redirected);
    free(self.log);
    return status;
}
