#include "allocations.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/auxv.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* A sanitizer calls malloc before it can check anything. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

enum { FOLLOWED_MAX = 1 << 16 };

static atomic_size_t count, alive, used;
static _Atomic(void *) followed[FOLLOWED_MAX];
static uintptr_t loader_start, loader_bytes;

static _Thread_local struct {
    void (*interrupt)(void);
    size_t countdown;
    bool lasts, has_refused, follows;
} mine;

size_t allocations_count(void) {
    return count;
}

void allocations_refuse(size_t nth, bool lasts) {
    mine.countdown = nth;
    mine.lasts = lasts;
    mine.has_refused = false;
}

bool allocations_resume(void) {
    mine.countdown = 0;
    return mine.has_refused;
}

void allocations_interrupt(void (*function)(void)) {
    mine.interrupt = function;
}

static int find_loader(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size;
    (void)unused;
    for (int i = 0; library->dlpi_addr == loader_start && i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_flags & PF_X)
            loader_bytes = library->dlpi_phdr[i].p_vaddr + library->dlpi_phdr[i].p_memsz;
    return 0;
}

__attribute__((constructor)) static void locate_loader(void) {
    loader_start = getauxval(AT_BASE);
    dl_iterate_phdr(find_loader, NULL);
}

size_t allocations_alive(void) {
    mine.follows = true;
    return alive;
}

EARLY static bool is_refused(void) {
    count++;
    if (mine.interrupt)
        mine.interrupt();
    if (mine.countdown == 0 || --mine.countdown > 0)
        return false;
    mine.countdown = mine.lasts;
    mine.has_refused = true;
    errno = ENOMEM;
    return true;
}

EARLY static void *follow(void *block, const void *caller) {
    bool is_loaders = (uintptr_t)caller - loader_start < loader_bytes;
#ifdef __SANITIZE_ADDRESS__
    if (block && is_loaders)
        __lsan_ignore_object(block); /* as LeakSanitizer would by itself, if it saw that caller */
#endif
    if (!block || !mine.follows || is_loaders)
        return block;
    size_t at = 0;
    while (at < used && followed[at])
        at++;
    if (at == FOLLOWED_MAX)
        abort();
    followed[at] = block;
    used += at == used;
    alive++;
    return block;
}

EARLY static void forget(const void *block) {
    for (size_t at = used; block && at-- > 0;) {
        if (followed[at] == block) {
            followed[at] = NULL;
            alive--;
            return;
        }
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-parameter-name) */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif

void *REAL(malloc)(size_t bytes);
void *REAL(calloc)(size_t items, size_t bytes);
void *REAL(realloc)(void *block, size_t bytes);
void REAL(free)(void *block);

#define CALLER __builtin_return_address(0)

EARLY void *malloc(size_t bytes) {
    return is_refused() ? NULL : follow(REAL(malloc)(bytes), CALLER);
}

EARLY void *calloc(size_t items, size_t bytes) {
    return is_refused() ? NULL : follow(REAL(calloc)(items, bytes), CALLER);
}

EARLY void *realloc(void *block, size_t bytes) {
    if (is_refused())
        return NULL;
    forget(block);
    return follow(REAL(realloc)(block, bytes), CALLER);
}

EARLY void *reallocarray(void *block, size_t items, size_t bytes) {
    return realloc(block, __builtin_mul_overflow(items, bytes, &bytes) ? PTRDIFF_MAX : bytes);
}

EARLY int posix_memalign(void **out, size_t alignment, size_t bytes) {
    *out = is_refused() ? NULL : follow(memalign(alignment, bytes), CALLER);
    return *out ? 0 : ENOMEM;
}

EARLY void free(void *block) {
    forget(block);
    REAL(free)(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-parameter-name) */
