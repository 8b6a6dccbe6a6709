#include "backends/cuda/unit_bind.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/writer.h"

typedef struct binding {
    const ptx_variable *variable;
    cu_address address;
    struct binding *next;
} binding;

/* Strings, tables and virtual tables that the compiler made. Nothing writes them, and one name may mean
 * different ones in two modules. */
static bool is_compilers(ptx_token name) {
    static const char *const prefixes[] = {"$str",      "weft_$_", "_$_",  "__unnamed_", "__const_$",
                                           "__cudart_", "_ZTV",    "_ZTT", "_ZTC"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name.start, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static const ptx_variable *held_by(const ptx *code, ptx_token name) {
    for (const ptx_variable *each = code->variables; each; each = each->next)
        if (ptx_token_equals(each->name, name))
            return each->is_global && each->is_used ? each : NULL;
    return NULL;
}

/* A function's address means nothing to another module's code. */
static bool points_to_code(const ptx *code, const ptx_variable *variable) {
    for (const ptx_body *body = code->bodies; body; body = body->next)
        if (ptx_token_count(variable->initialiser, variable->end, body->name))
            return true;
    return false;
}

static bool calls_through_pointers(const ptx *code) {
    return strstr(code->text, ".callprototype") || strstr(code->text, ".calltargets");
}

/* From the name to the initialiser is the size. The value may differ, in the number of a string's name. */
static bool same_shape(const ptx_variable *a, const ptx_variable *b) {
    size_t length = (size_t)(a->initialiser - a->name.start);
    return ptx_token_equals((ptx_token){a->name.start, length},
                            (ptx_token){b->name.start, (size_t)(b->initialiser - b->name.start)});
}

static weft_status refuse(const ptx *code, ptx_token name, const char *reason) {
    return host->fail(WEFT_UNSUPPORTED,
                      "in %s, a template's instance that is compiled later cannot share the __device__ "
                      "variable %.*s, %s; instantiate it in the source, as in \"template __global__ void "
                      "scan<int>(int *);\"",
                      code->origin, (int)name.length, name.start, reason);
}

/* Leaves *address 0 if no earlier unit holds the variable. */
static weft_status find_address(weft_backend_device *device, ptx *code, const ptx_variable *variable,
                                const unit *earlier, cu_address *address) {
    const ptx_variable *first = NULL;
    while (earlier && !(first = held_by(&earlier->code, variable->name)))
        earlier = earlier->next;
    if (!first)
        return WEFT_OK;
    if (!same_shape(variable, first))
        return refuse(code, variable->name, "whose size has changed");
    if (points_to_code(code, variable) || calls_through_pointers(code))
        return refuse(code, variable->name, "since the code calls functions through pointers");
    const char *name = ptx_copy(code, variable->name.start, variable->name.length);
    size_t bytes = 0;
    return name ? DRIVER_CALL(device, cuModuleGetGlobal_v2, address, &bytes, earlier->module, name)
                : WEFT_OUT_OF_MEMORY;
}

static const binding *binding_of(const binding *bindings, ptx_token name) {
    while (bindings && !ptx_token_equals(bindings->variable->name, name))
        bindings = bindings->next;
    return bindings;
}

/* Writes the text from *done up to `start`, and leaves out what lies from there to `end`. */
static void write_without(const char **done, const char *start, const char *end, FILE *out) {
    fwrite(*done, 1, (size_t)(start - *done), out);
    *done = end;
}

/* A global address is its own generic one, so generic(x) and x are the same number. */
static void write_variable(const ptx_variable *variable, const binding *bindings, const char **done,
                           FILE *out) {
    if (binding_of(bindings, variable->name)) {
        write_without(done, variable->start, variable->end, out);
        return;
    }
    for (ptx_token at = ptx_token_at(variable->initialiser); at.length && at.start < variable->end;
         at = ptx_token_after(at)) {
        const char *start = at.start;
        bool is_generic = ptx_token_is(at, "generic");
        ptx_token name = is_generic ? ptx_token_after(ptx_token_after(at)) : at;
        const binding *bound = binding_of(bindings, name);
        if (!bound)
            continue;
        at = is_generic ? ptx_token_after(name) : name;
        write_without(done, start, at.start + at.length, out);
        fprintf(out, "0x%llx", bound->address);
    }
}

static void write_body(const ptx_body *body, const binding *bindings, const char **done, FILE *out) {
    write_without(done, body->start, body->start, out);
    for (const binding *each = bindings; each; each = each->next) {
        ptx_token name = each->variable->name;
        if (ptx_token_count(body->start, body->end, name))
            fprintf(out, " .reg .b64 %.*s; mov.b64 %.*s, 0x%llx;", (int)name.length, name.start,
                    (int)name.length, name.start, each->address);
    }
}

/* A driver takes the cubins of a later minor release of NVRTC, but not its PTX, which is marked with the
 * newest version whatever it uses. The assembler still refuses any instruction that it does not know. */
static void write_version(const ptx *code, const char **done, FILE *out) {
    /* PTX 8.0 came with CUDA 12.0, and CUDA 12.6 brought no new one. */
    int major = driver.major - 4, minor = driver.minor - (driver.major == 12 && driver.minor >= 6);
    char *end = NULL;
    if (strtol(code->version.start, &end, 10) != major || *end != '.' || strtol(end + 1, NULL, 10) <= minor)
        return;
    write_without(done, code->version.start, code->version.start + code->version.length, out);
    fprintf(out, "%d.%d", major, minor);
}

static weft_status write_bound(const ptx *code, const binding *bindings, char **out) {
    text_writer stream;
    TRY(writer_open(&stream));
    const char *done = code->text;
    write_version(code, &done, stream.file);
    const ptx_variable *variable = code->variables;
    for (const ptx_body *body = code->bodies; body || variable;) {
        if (variable && (!body || variable->start < body->start)) {
            write_variable(variable, bindings, &done, stream.file);
            variable = variable->next;
        } else {
            write_body(body, bindings, &done, stream.file);
            body = body->next;
        }
    }
    fputs(done, stream.file);
    return writer_close(&stream, out);
}

weft_status unit_bind(weft_backend_device *device, unit *self, unit *earlier, char **out) {
    ptx *code = &self->code;
    TRY(ptx_mark_used(code));
    /* The units after the first were marked as they came through here. */
    if (!earlier->next)
        TRY(ptx_mark_used(&earlier->code));
    binding *bindings = NULL;
    /* Constant memory is left alone: no kernel can write it, so its copies never differ. */
    for (const ptx_variable *each = code->variables; each; each = each->next) {
        cu_address address = 0;
        if (each->is_global && each->is_used && !is_compilers(each->name))
            TRY(find_address(device, code, each, earlier, &address));
        if (!address)
            continue;
        binding *bound = ptx_allocate(code, sizeof *bound);
        if (!bound)
            return WEFT_OUT_OF_MEMORY;
        *bound = (binding){each, address, bindings};
        bindings = bound;
    }
    return bindings ? write_bound(code, bindings, out) : WEFT_OK;
}
