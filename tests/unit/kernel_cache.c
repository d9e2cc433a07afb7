/* The kernel cache's files. tests/scripts/cache.sh has it between real processes. */
#include "failing_disk.h"

#include "compile/toolchain/cache.h"
#include "compile/toolchain/cache_files.h"
#include "support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { ENTRY_BYTES = 100 << 10 };

static char folder[32];

typedef struct listing {
    int count;
    sley_index bytes;
    char last[128];
} listing;

static void list_file(const sly_cache_file *file, void *context)
{
    listing *const seen = context;
    seen->count++;
    seen->bytes += file->bytes;
    (void)snprintf(seen->last, sizeof seen->last, "%s/%s", folder, file->name);
}

static listing list(void)
{
    listing seen = {0};
    assert_ok(sly_visit_cache(folder, list_file, &seen));
    return seen;
}

static int make_folder(__attribute__((unused)) void **state)
{
    (void)snprintf(folder, sizeof folder, "cache-XXXXXX");
    return !mkdtemp(folder) || setenv("SLEY_CACHE_DIR", folder, 1) || setenv("SLEY_CACHE_MIB", "1", 1);
}

static int remove_folder(__attribute__((unused)) void **state)
{
    while (list().count > 0 && remove(list().last) == 0)
        continue;
    return rmdir(folder);
}

static sly_text key_of(int number)
{
    sly_text key = {0};
    sly_text_format(&key, "source %d", number);
    return key;
}

static void store(int number, size_t size)
{
    sly_text key = key_of(number), binary = {0};
    memset(sly_text_extend(&binary, size), number, size);
    sly_cache_store(&key, "a compiler", &binary);
    sly_text_free(&key);
    sly_text_free(&binary);
}

static bool finds_for(int number, const char *compiler)
{
    sly_text key = key_of(number), binary = {0};
    const bool found = sly_cache_find(SLY_OWN_CACHE, &binary, &key, compiler);
    assert_true(found ? binary.data[0] == number && binary.data[binary.size - 1] == number : binary.size == 0);
    sly_text_free(&key);
    sly_text_free(&binary);
    return found;
}

static bool finds(int number)
{
    return finds_for(number, "a compiler");
}

TEST(an_entry_needs_its_whole_key_and_no_other_writer)
{
    store(1, 10);
    const listing first = list();
    assert_true(finds(1) && !finds(2) && !finds_for(1, "its next version"));
    assert_true(chmod(first.last, 0620) == 0 && !finds(1));
    store(1, 10);
    assert_true(finds(1) && remove(first.last) == 0);

    store(2, 10); /* as if the two keys had one hash */
    assert_true(rename(list().last, first.last) == 0 && !finds(1));
}

TEST(damage_to_any_byte_is_a_miss)
{
    store(1, 10);
    const listing entry = list();
    const int file = open(entry.last, O_RDWR);
    for (off_t at = 0; at < entry.bytes; at++) {
        char byte = 0;
        assert_true(pread(file, &byte, 1, at) == 1 && pwrite(file, &(char){(char)(byte ^ 4)}, 1, at) == 1);
        assert_false(finds(1));
        assert_true(pwrite(file, &byte, 1, at) == 1 && finds(1));
    }
    for (off_t size = entry.bytes - 1; size >= 0; size--)
        assert_true(ftruncate(file, size) == 0 && !finds(1));
    assert_int_equal(close(file), 0);
}

TEST(a_full_disk_or_a_kill_leaves_no_entry)
{
    enum { WRITES = 4 };
    for (int k = 0; k < 2 * WRITES; k++) {
        int status;
        lacks_unnamed_files = k >= WRITES;
        doomed = calls + 1 + k % WRITES;
        const int before = list().count;
        store(1, 200);
        assert_true(!finds(1) && list().count == before);

        const pid_t child = fork();
        if (child == 0) {
            dies_when_doomed = true;
            doomed = calls + 1 + k % WRITES;
            store(1, 200);
            _exit(0);
        }
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && !finds(1));
    }
    lacks_unnamed_files = false;
    store(1, 200);
    assert_true(finds(1));
}

static void make_older(const sly_cache_file *file, __attribute__((unused)) void *context)
{
    char path[128];
    const struct timespec earlier = {file->last_use / 1000000000 - 10, 0};
    (void)snprintf(path, sizeof path, "%s/%s", folder, file->name);
    assert_int_equal(utimensat(AT_FDCWD, path, (const struct timespec[]){earlier, earlier}, 0), 0);
}

TEST(the_entries_that_were_used_longest_ago_make_room)
{
    for (int number = 1; number <= 30; number++) {
        store(number, ENTRY_BYTES);
        assert_true(finds(1) && list().bytes <= 1 << 20);
        assert_ok(sly_visit_cache(folder, make_older, NULL));
    }
    assert_true(finds(30) && finds(25) && !finds(2) && !finds(20));
    store(31, 1 << 20);
    assert_true(!finds(31) && finds(30));
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)
RUN_TESTS(IN_FOLDER(an_entry_needs_its_whole_key_and_no_other_writer), IN_FOLDER(damage_to_any_byte_is_a_miss),
          IN_FOLDER(a_full_disk_or_a_kill_leaves_no_entry), IN_FOLDER(the_entries_that_were_used_longest_ago_make_room))
