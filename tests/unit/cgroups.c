/* Reading a control group's caps, from folders laid out as each version of the kernel's. */
#include "base/os/memory.h"
#include "base/util.h"
#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct file {
    const char *path, *text;
} file;

static char root[32];

static void write_file(file entry)
{
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", root, entry.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        (void)mkdir(path, 0700);
    }
    FILE *const stream = fopen(path, "w");
    assert_non_null(stream);
    assert_true(fputs(entry.text, stream) >= 0);
    assert_int_equal(fclose(stream), 0);
}

static sly_cgroup read_tree(const file *files, int count)
{
    char membership[64];
    strcpy(root, "/tmp/sley-cgroup-XXXXXX"); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
    assert_non_null(mkdtemp(root));
    for (int k = 0; k < count; k++)
        write_file(files[k]);
    (void)snprintf(membership, sizeof membership, "%s/self", root);
    sly_cgroup group;
    sly_read_cgroup(&group, membership, root);
    return group;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(void)
{
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

TEST(the_tightest_ancestor_caps_a_group_of_version_2)
{
    const file files[] = {{"self", "0::/job/step\n"},
                          {"job/step/memory.max", "max\n"},
                          {"job/step/cpu.max", "250000 100000\n"},
                          {"job/cpu.max", "max 100000\n"},
                          {"job/memory.max", "1073741824\n"},
                          {"job/memory.swap.max", "0\n"},
                          {"job/memory.stat", "anon 536870912\nfile 400000000\n"},
                          {"memory.max", "2147483648\n"}};
    const sly_cgroup group = read_tree(files, SLY_LENGTH(files));
    assert_int_equal(group.cpus, 3);
    assert_int_equal(group.memory_bytes, 1024 * SLY_MIB);
    assert_true(sly_fits_cgroup(&group, 0, 500 * SLY_MIB));
    assert_false(sly_fits_cgroup(&group, 0, 520 * SLY_MIB));
    assert_false(sly_fits_cgroup(&group, 900 * SLY_MIB, 200 * SLY_MIB)); /* arrays that are not touched yet */
    remove_tree();
}

TEST(a_container_of_version_1_has_its_group_at_the_top)
{
    const file files[] = {{"self", "5:pids:/box\n4:cpu,cpuacct:/box\n3:memory:/box\n"},
                          {"cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                          {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                          {"memory/memory.limit_in_bytes", "4194304\n"},
                          {"memory/memory.memsw.limit_in_bytes", "5242880\n"},
                          {"memory/memory.stat", "rss 1\ntotal_rss 8192\n"}};
    const sly_cgroup group = read_tree(files, SLY_LENGTH(files));
    assert_int_equal(group.cpus, 1);
    assert_int_equal(group.memory_bytes, 4 * SLY_MIB);
    assert_int_equal(group.swap_bytes, SLY_MIB);
    assert_int_equal(sly_cgroup_used_bytes(&group), 8192);
    remove_tree();
}

TEST(a_group_without_caps_has_room_for_anything)
{
    const file files[] = {{"self", "4:cpu:/\n3:memory:/\nnonsense\n"},
                          {"cpu/cpu.cfs_quota_us", "-1\n"},
                          {"cpu/cpu.cfs_period_us", "100000\n"},
                          {"memory/memory.limit_in_bytes", "9223372036854771712\n"}};
    const sly_cgroup group = read_tree(files, SLY_LENGTH(files));
    assert_int_equal(group.cpus, SLY_NO_CAP);
    assert_true(sly_fits_cgroup(&group, 0, INT64_MAX / 2));
    remove_tree();
}

RUN_TESTS(CASE(the_tightest_ancestor_caps_a_group_of_version_2),
          CASE(a_container_of_version_1_has_its_group_at_the_top), CASE(a_group_without_caps_has_room_for_anything))
