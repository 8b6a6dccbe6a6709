/* Reading a CPU quota from control groups. */
#include "../../common/cores.h"

#include "scenario.h"

#include <sys/stat.h>

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static size_t cores_for(const char *list) {
    write_file("list", list);
    return cores_of_groups("list", ".");
}

static void the_tightest_quota_above_a_group_counts(void) {
    static const char *const folders[] = {"a", "a/free", "a/tight", "cpu", "cpu/job"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        CHECK(mkdir(folders[i], S_IRWXU) == 0);
    write_file("a/cpu.max", "250000 100000\n");
    write_file("a/free/cpu.max", "max 100000\n");
    write_file("a/tight/cpu.max", "1000 100000\n");
    write_file("cpu/cpu.cfs_quota_us", "-1\n");
    write_file("cpu/cpu.cfs_period_us", "100000\n");
    write_file("cpu/job/cpu.cfs_quota_us", "400000\n");
    write_file("cpu/job/cpu.cfs_period_us", "100000\n");
    CHECK_EQUAL(cores_for("0::/a/free\n"), 3);
    CHECK_EQUAL(cores_for("0::/a/tight/gone"), 1);
    CHECK_EQUAL(cores_for("3:cpuacct,cpu:/job\n2:memory:/a\n0::/\n"), 4);
    CHECK_EQUAL(cores_for("3:cpuset:/job\n2:cpu:/\nnonsense\n"), SIZE_MAX);
    CHECK_EQUAL(cores_for("5:cpuset:/job\n3:cpuacct:/job\n\n0::/missing\n"), SIZE_MAX);
    CHECK_EQUAL(cores_of_groups("missing", "."), SIZE_MAX);

    /* A container sees its own group at the root, under a name that is not there. */
    write_file("cpu/cpu.cfs_quota_us", "600000\n");
    write_file("cpu/job/cpu.cfs_period_us", "200000\n");
    CHECK_EQUAL(cores_for("4:cpu,cpuacct:/docker/a:b\n"), 6);
    CHECK_EQUAL(cores_for("5:cpuset:/a/tight\n4:cpuacct,cpu:/job\n0::/\n"), 2);
}

const check_case cores_cases[] = {
    CASE(the_tightest_quota_above_a_group_counts),
    {0},
};
