/* A save replaces a file whole or not at all. */
#include "failing_disk.h"
#include "support.h"

#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>

static char folder[32];
static sley_array older, newer;

static int enter_folder(__attribute__((unused)) void **state)
{
    older = counting(sley_dims(2));
    newer = counting(sley_dims(60));
    (void)snprintf(folder, sizeof folder, "saving-XXXXXX");
    return mkdtemp(folder) && chdir(folder) == 0 ? (int)sley_save_npy("a.npy", older) : -1;
}

/* It fails if anything else is left there. */
static int leave_folder(__attribute__((unused)) void **state)
{
    destroy_all(older, newer);
    return remove("a.npy") || chdir("..") || rmdir(folder);
}

static sley_index count_in(const char *path)
{
    sley_array loaded = sley_load_npy(path);
    const sley_index count = sley_count(loaded);
    assert_ok(sley_destroy(&loaded));
    return count;
}

static struct stat facts_of(const char *path)
{
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts;
}

enum { STEPS = 6 }; /* of a save of `newer`: two writes for the header, three for the data, and the fsync */

TEST(a_disk_that_fills_at_any_step_keeps_the_old_file)
{
    for (int k = 0; k < 2 * STEPS; k++) {
        lacks_unnamed_files = k >= STEPS;
        doomed = calls + 1 + k % STEPS;
        assert_fails(SLEY_ERROR_IO, "can't write 'a.npy': No space left", sley_save_npy("a.npy", newer));
        doomed = calls + 1 + k % STEPS;
        assert_fails(SLEY_ERROR_IO, "No space left", sley_save_npy("b.npy", newer));
        assert_int_equal(count_in("a.npy"), 2);
    }
    assert_ok(sley_save_npy("a.npy", newer));
    assert_int_equal(count_in("a.npy"), 60);
    lacks_unnamed_files = false;
}

static sley_status save_archive(sley_array array)
{
    const sley_named_array arrays[] = {{"first", older}, {"second", array}};
    return sley_save_npz("a.npz", arrays, LENGTH(arrays), NULL);
}

static sley_index count_in_archive(void)
{
    sley_npz *archive;
    assert_ok(sley_open_npz(&archive, "a.npz", NULL));
    sley_array loaded = sley_load_npz(archive, "second");
    const sley_index count = sley_count(loaded);
    sley_close_npz(&archive);
    assert_ok(sley_destroy(&loaded));
    return count;
}

/* libzip goes back over what it has written, so the steps are counted first. The last is the folder's fsync. */
TEST(a_disk_that_fills_at_any_step_keeps_the_old_archive)
{
    const int before = calls;
    skip_without_library(save_archive(newer));
    const int steps = calls - before - 1;
    assert_ok(save_archive(older));
    for (int step = 1; step <= steps; step++) {
        lacks_unnamed_files = step % 2;
        doomed = calls + step;
        assert_fails(SLEY_ERROR_IO, "can't write 'a.npz': No space left", save_archive(newer));
        assert_int_equal(count_in_archive(), 2);
    }
    lacks_unnamed_files = false;
    assert_int_equal(remove("a.npz"), 0);
}

TEST(a_killed_process_leaves_nothing_behind)
{
    const int unnamed = open(".", O_WRONLY | O_TMPFILE, S_IRUSR);
    if (unnamed < 0)
        skip_because("this file system has no unnamed files");
    assert_int_equal(close(unnamed), 0);
    for (int step = 1; step <= STEPS; step++) {
        int status;
        const pid_t child = fork();
        if (child == 0) {
            dies_when_doomed = true;
            doomed = calls + step;
            _exit((int)sley_save_npy("a.npy", newer));
        }
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_int_equal(count_in("a.npy"), 2);
    }
}

TEST(a_limit_on_the_size_is_an_error_and_no_signal)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){367, limit.rlim_max}), 0);
    errors_heard = 0;
    const sley_status status = sley_save_npy("a.npy", newer);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    check_fails(SLEY_ERROR_IO, "it needs 368 bytes, and the limit on a file's size is 367", status, __FILE__, __LINE__);
    assert_int_equal(count_in("a.npy"), 2);
}

TEST(links_are_followed_and_kept)
{
    assert_true(mkdir("in", S_IRWXU) == 0 && symlink("../a.npy", "in/old") == 0 && symlink("in/on", "first") == 0 &&
                symlink("new.npy", "in/on") == 0 && symlink("loop", "loop") == 0);
    assert_ok(sley_save_npy("in/old", newer));
    assert_ok(sley_save_npy("first", newer));
    assert_true(count_in("a.npy") == 60 && count_in("in/new.npy") == 60);
    assert_fails(SLEY_ERROR_IO, "symbolic links", sley_save_npy("loop", newer));
    const char *const links[] = {"in/old", "first", "in/on", "loop"};
    for (int k = 0; k < LENGTH(links); k++)
        assert_true(S_ISLNK(facts_of(links[k]).st_mode) && remove(links[k]) == 0);
    assert_true(remove("in/new.npy") == 0 && rmdir("in") == 0);
}

TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions)
{
    const mode_t mask = umask(027);
    assert_ok(sley_save_npy("b.npy", newer));
    assert_int_equal(facts_of("b.npy").st_mode & ALLPERMS, 0640);
    assert_int_equal(remove("b.npy"), 0);

    assert_int_equal(chmod("a.npy", 0664), 0);
    assert_true(chown("a.npy", 12345, 23456) == 0 || errno == EPERM || errno == EINVAL); /* only root may */
    const struct stat before = facts_of("a.npy");
    assert_ok(sley_save_npy("a.npy", newer));
    const struct stat after = facts_of("a.npy");
    assert_true(after.st_mode == before.st_mode && after.st_uid == before.st_uid && after.st_gid == before.st_gid);
    (void)umask(mask);
}

TEST(an_access_list_is_kept)
{
    /* The version, then each entry's tag, rights and id: the owner, user 777, the group, the mask and the others. */
    static const uint16_t list[] = {2, 0,      1,      6,  0xffff, 0xffff, 2,      4,  777, 0,      4,
                                    0, 0xffff, 0xffff, 16, 4,      0xffff, 0xffff, 32, 0,   0xffff, 0xffff};
    char kept[100];
    if (setxattr("a.npy", "system.posix_acl_access", list, sizeof list, 0) != 0)
        skip_because("this file system has no access lists");
    assert_ok(sley_save_npy("a.npy", newer));
    assert_int_equal(getxattr("a.npy", "system.posix_acl_access", kept, sizeof kept), sizeof list);
    assert_memory_equal(kept, list, sizeof list);
}

TEST(a_file_that_may_not_be_written_is_not_replaced)
{
    const uid_t user = geteuid(); /* root may write anything */
    assert_true(chmod("a.npy", 0444) == 0 && chmod(".", 0777) == 0);
    if (user == 0 && seteuid(12345) != 0)
        skip_because("the test can't stop being root");
    const sley_status status = sley_save_npy("a.npy", newer);
    assert_int_equal(seteuid(user), 0);
    assert_int_equal(status, SLEY_ERROR_IO);
    assert_contains(sley_error(), "can't write 'a.npy': Permission denied");
    assert_int_equal(count_in("a.npy"), 2);
}

TEST(any_name_will_do_but_only_of_a_regular_file)
{
    char longest[NAME_MAX + 1] = "";
    memset(longest, 'n', NAME_MAX);
    assert_ok(sley_save_npy(longest, newer));
    assert_int_equal(remove(longest), 0);
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    assert_fails(SLEY_ERROR_IO, "'pipe': it is not a regular file", sley_save_npy("pipe", newer));
    assert_int_equal(remove("pipe"), 0);
    assert_fails(SLEY_ERROR_IO, "no such folder/a.npy", sley_save_npy("no such folder/a.npy", newer));
    assert_fails(SLEY_ERROR_IO, "can't write ''", sley_save_npy("", newer));
    assert_fails(SLEY_ERROR_ARGUMENT, "the path is NULL", sley_save_npy(NULL, newer));
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
RUN_TESTS(IN_FOLDER(a_disk_that_fills_at_any_step_keeps_the_old_file),
          IN_FOLDER(a_disk_that_fills_at_any_step_keeps_the_old_archive),
          IN_FOLDER(a_killed_process_leaves_nothing_behind), IN_FOLDER(a_limit_on_the_size_is_an_error_and_no_signal),
          IN_FOLDER(links_are_followed_and_kept),
          IN_FOLDER(a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions),
          IN_FOLDER(an_access_list_is_kept), IN_FOLDER(a_file_that_may_not_be_written_is_not_replaced),
          IN_FOLDER(any_name_will_do_but_only_of_a_regular_file))
