/* usage: weft-core-tests [TEXT], to run the cases whose SUBJECT/NAME contains the text. */
#include "random.h"
#include "scenario.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_CASES 256

static const struct {
    const char *name;
    const check_case *cases;
} subjects[] = {
    {"view", view_cases},         {"overlap", overlap_cases},
    {"blocking", blocking_cases}, {"pool", pool_cases},
    {"fault", fault_cases},       {"process", process_cases},
    {"selector", selector_cases}, {"discovery", discovery_cases},
    {"plugin", plugin_cases},     {"reuse", reuse_cases},
    {"error", error_cases},       {"widen", widen_cases},
    {"source", source_cases},     {"cache", cache_cases},
    {"launch", launch_cases},     {"expression", expression_cases},
    {"fuzz", fuzz_cases},         {"staging", staging_cases},
    {"cores", cores_cases},
};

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
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        for (const check_case *each = subjects[i].cases; each->name; each++) {
            CHECK(count < MAX_CASES);
            snprintf(names[count], sizeof names[count], "%s/%s", subjects[i].name, each->name);
            cases[count] = (check_case){names[count], each->run};
            count += strstr(names[count], wanted) != NULL;
        }
    }
    CHECK_THAT(count > 0, "no case matches '%s'", wanted);
    unsetenv("WEFT_DEVICE");
    unsetenv("WEFT_BACKEND_PATH");
    return check_run(cases, count, run_case, remove_folder);
}
