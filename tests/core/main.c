/* usage: PROGRAM [TEXT], to run the cases whose SUBJECT/NAME contains the text. */
#include "random.h"
#include "scenario.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_CASES 256

static char folder[PATH_MAX];
static const check_case *current;

static void run_in_folder(void) {
    CHECK(chdir(folder) == 0);
    current->run();
}

static void run_case(const check_case *which) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/weft-test-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    CHECK_THAT(mkdtemp(folder), "cannot make %s", folder);
    random_seed(1, which->name);
    current = which;
    check_fork(run_in_folder, true);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place) {
    (void)facts;
    (void)type;
    (void)place;
    return remove(path);
}

static void remove_folder(const check_case *which, check_outcome outcome) {
    (void)which;
    (void)outcome;
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(int argc, char **argv) {
    static char names[MAX_CASES][100];
    static check_case cases[MAX_CASES];
    const char *wanted = argc > 1 ? argv[1] : "";
    size_t count = 0;
    for (const scenario_subject *subject = subjects; subject->name; subject++) {
        for (const check_case *each = subject->cases; each->name; each++) {
            CHECK(count < MAX_CASES);
            snprintf(names[count], sizeof names[count], "%s/%s", subject->name, each->name);
            cases[count] = (check_case){names[count], each->run};
            count += strstr(names[count], wanted) != NULL;
        }
    }
    CHECK_THAT(count > 0, "no case matches '%s'", wanted);
    unsetenv("WEFT_DEVICE");
    unsetenv("WEFT_BACKEND_PATH");
    unsetenv("WEFT_TRACE");
    return check_run(cases, count, run_case, remove_folder);
}
