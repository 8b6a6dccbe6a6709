#include "selector.h"

#include <string.h>

#include "device.h"
#include "error.h"
#include "log.h"
#include "os.h"
#include "registry.h"
#include "text.h"

enum { SELECTOR_MAX = 64, INDEX_DIGITS_MAX = 9 };

typedef struct selector {
    char name[SELECTOR_MAX + 1]; /* "" matches every device */
    bool is_gpu, has_index;
    uint32_t index;
    uint32_t needs;
    bool is_lookup; /* of a device that the caller has chosen already */
} selector;

static bool parse(const char *text, selector *out) {
    text += strspn(text, TEXT_SPACES);
    size_t length = strcspn(text, TEXT_SPACES);
    if (length > SELECTOR_MAX || !text_is_blank(text + length))
        return false;
    for (size_t i = 0; i < length; i++)
        out->name[i] = text_lower(text[i]);

    char *rest = out->name + plugin_name_span(out->name);
    if (*rest == ':' && rest != out->name) {
        *rest++ = '\0';
        size_t digits = strspn(rest, "0123456789");
        if (digits == 0 || digits > INDEX_DIGITS_MAX)
            return false;
        for (out->has_index = true; digits > 0; digits--)
            out->index = out->index * 10 + (uint32_t)(*rest++ - '0');
    }
    out->is_gpu = strcmp(out->name, "gpu") == 0;
    return *rest == '\0';
}

static bool is_same_gpu(const weft_device *a, const weft_device *b) {
    static const uint8_t unknown[sizeof a->info.uuid];
    if (!a->info.is_gpu || !b->info.is_gpu)
        return false;
    return a == b || (memcmp(a->info.uuid, unknown, sizeof unknown) != 0 &&
                      memcmp(a->info.uuid, b->info.uuid, sizeof unknown) == 0);
}

/* The index-th physical GPU, through its best backend. */
static const weft_device *nth_gpu(uint32_t index) {
    for (const weft_device *device = registry_devices(); device; device = device->next) {
        const weft_device *first = registry_devices();
        while (first && !is_same_gpu(first, device))
            first = first->next;
        if (first == device && index-- == 0)
            return device;
    }
    return NULL;
}

static bool matches(const selector *wanted, const weft_device *device) {
    if (wanted->is_gpu && wanted->has_index) {
        const weft_device *gpu = nth_gpu(wanted->index);
        return gpu && is_same_gpu(gpu, device);
    }
    if (wanted->is_gpu)
        return device->info.is_gpu;
    return !wanted->name[0] || (strcmp(wanted->name, device->info.backend) == 0 &&
                                (!wanted->has_index || wanted->index == device->offer.ordinal));
}

static weft_device *best_so_far(const selector *wanted) {
    weft_device *device = registry_devices();
    while (device && (!matches(wanted, device) || (wanted->needs & ~device->info.features)))
        device = device->next;
    return device;
}

static bool concerns(const selector *wanted, const plugin *each) {
    return wanted->is_gpu || !wanted->name[0] || strcmp(wanted->name, each->info.name) == 0;
}

static weft_device *search(const selector *wanted) {
    if (wanted->name[0] && !wanted->is_gpu) {
        for (plugin *each = registry_plugins(); each; each = each->next)
            if (concerns(wanted, each))
                registry_start(each);
        return best_so_far(wanted);
    }
    weft_device *best = NULL;
    do
        best = best_so_far(wanted);
    while (registry_start_rival(best));
    return best;
}

static void list_features(uint32_t features) {
    static const char *const names[] = {"F64", "OPENCL_C", "CUDA_C", "PTX", "EXPRESSIONS"};
    const size_t known = sizeof names / sizeof *names;
    for (size_t bit = 0; bit < known; bit++)
        if (features >> bit & 1)
            error_append(" WEFT_FEATURE_%s", names[bit]);
    if (features >> known)
        error_append(" the unknown features 0x%x", features >> known << known);
}

static void list_lacks(const selector *wanted, const weft_device *device) {
    list_features(wanted->needs & ~device->info.features);
    if (device->info.advice)
        error_append(" (%s)", device->info.advice);
}

/* Says what each backend in question has instead, or why it has nothing. Gives the status to fail with. */
static weft_status explain(const selector *wanted) {
    weft_status status = WEFT_NOT_FOUND;
    bool known = false;
    for (const plugin *each = registry_plugins(); each; each = each->next) {
        if (!concerns(wanted, each))
            continue;
        known = true;
        if (each->info.status == WEFT_OUT_OF_MEMORY || each->info.status == WEFT_DEVICE_LOST)
            status = each->info.status;
        if (each->info.reason)
            error_append("; %s: %s", each->info.name, each->info.reason);
        for (const weft_device *device = registry_devices(); device; device = device->next) {
            if (device->plugin != each)
                continue;
            error_append("; there is %s (%s)", device->info.selector, device->info.name);
            if (wanted->needs & ~device->info.features) {
                error_append(", without");
                list_lacks(wanted, device);
            }
        }
    }
    if (!known) {
        error_append("; use gpu or the name of a backend:");
        for (const plugin *each = registry_plugins(); each; each = each->next)
            error_append(" %s", each->info.name);
    }
    error_append("; `weft devices` lists every device");
    return status;
}

static void log_device(const selector *wanted, const weft_device *device, const weft_device *chosen) {
    error_set("%s (%s): ", device->info.selector, device->info.name);
    if (device == chosen) {
        error_append("chosen, as the best that will do");
    } else if (!matches(wanted, device)) {
        error_append("passed over, since it does not match");
    } else if (wanted->needs & ~device->info.features) {
        error_append("passed over, since it lacks");
        list_lacks(wanted, device);
    } else if (chosen) {
        error_append("passed over, since %s %s", chosen->info.selector,
                     chosen->offer.rank > device->offer.rank ? "ranks higher"
                                                             : "ranks the same and comes first");
    }
    log_pending();
}

static void log_choice(const selector *wanted, const char *origin, const char *text,
                       const weft_device *chosen) {
    if (wanted->name[0])
        error_set("choosing a device for %s\"%s\"", origin, text + strspn(text, TEXT_SPACES));
    else
        error_set("choosing among all devices");
    if (wanted->needs) {
        error_append(", with");
        list_features(wanted->needs);
    }
    log_pending();
    for (const weft_device *device = registry_devices(); device; device = device->next)
        log_device(wanted, device, chosen);
    for (const plugin *each = registry_plugins(); each; each = each->next) {
        if (each->started && !each->info.reason)
            continue;
        error_set("%s (%s): ", each->info.name, each->info.path);
        if (each->info.reason)
            error_append("no device: %s", each->info.reason);
        else
            error_append("not started, since it %s",
                         concerns(wanted, each) ? "can offer nothing better" : "does not match");
        log_pending();
    }
}

static weft_status choose(const selector *wanted, const char *origin, const char *text, weft_device **out) {
    TRY(registry_enter());
    weft_status status = WEFT_OK;
    *out = search(wanted);
    if (!wanted->is_lookup && log_is_on())
        log_choice(wanted, origin, text, *out);
    if (!*out) {
        if (wanted->name[0])
            error_set("no device matches %s\"%.*s\"", origin, SELECTOR_MAX, text + strspn(text, TEXT_SPACES));
        else
            error_set("no device will do");
        status = explain(wanted);
    }
    registry_leave();
    return status;
}

weft_status selector_choose(const char *text, uint32_t needs, weft_device **out) {
    const char *origin = "the selector ";
    if (text_is_blank(text)) {
        text = os_variable("WEFT_DEVICE");
        origin = "WEFT_DEVICE=";
    }
    selector wanted = {.needs = needs};
    if (text && !parse(text, &wanted))
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "%s\"%.*s\" is malformed; write BACKEND[:INDEX] or gpu[:INDEX], such as cuda:0", origin,
                    SELECTOR_MAX, text);
    return choose(&wanted, origin, text, out);
}

weft_status selector_backend(const char *text, const uint32_t *ordinal, weft_device **out) {
    selector wanted = {.is_lookup = true};
    if (!text)
        return FAIL_NULL("backend");
    if (!parse(text, &wanted) || !wanted.name[0] || wanted.is_gpu || wanted.has_index)
        return FAIL(WEFT_INVALID_ARGUMENT, "\"%.*s\" is no backend's name; `weft devices` lists them",
                    SELECTOR_MAX, text);
    wanted.has_index = ordinal != NULL;
    wanted.index = ordinal ? *ordinal : 0;
    return choose(&wanted, "the backend ", text, out);
}
