#include "sweep.h"

#include "allocations.h"

#include <dlfcn.h>
#include <sys/mman.h>

/* Shared with the children. */
typedef struct sweep {
    void (*prepare)(void);
    weft_status (*program)(void);
    size_t nth; /* 0 for the run that the others are compared with */
    bool lasts, was_refused;
    size_t blocks, descriptors, failures;
} sweep;

static sweep *self;

static void live(void) {
    if (self->prepare)
        self->prepare();
    allocations_alive();
    allocations_refuse(self->nth, self->lasts);
    weft_status status = self->program();
    self->was_refused = allocations_resume();
    if (status != WEFT_OK) {
        CHECK_THAT(self->was_refused, "the program fails with memory to spare: %s", weft_last_error());
        CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, "memory");
        self->failures++;
    }
    CHECK_OK(self->program());

    /* libc keeps the loader's last message until it is asked for the next. */
    while (dlerror())
        continue;
    size_t blocks = allocations_alive(), descriptors = process_descriptors();
    if (self->nth == 0) {
        self->blocks = blocks;
        self->descriptors = descriptors;
    }
    CHECK_THAT(blocks <= self->blocks, "%zu blocks have leaked", blocks - self->blocks);
    CHECK_THAT(descriptors <= self->descriptors, "%zu descriptors have leaked",
               descriptors - self->descriptors);
}

void sweep_allocations(void (*prepare)(void), weft_status (*program)(void)) {
    self = mmap(NULL, sizeof *self, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(self != MAP_FAILED);
    *self = (sweep){.prepare = prepare, .program = program};
    check_fork(live, false);
    for (size_t round = 2; self->nth == 0 || self->was_refused; round++) {
        self->nth = round / 2;
        self->lasts = round % 2;
        check_context("a program whose request %zu for memory is refused%s", self->nth,
                      self->lasts ? ", and all after it" : "");
        check_fork(live, false);
    }
    CHECK(self->failures > 0);
    munmap(self, sizeof *self);
}
