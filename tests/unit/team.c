/* The CPU's threads cover each item once, whether they are spinning, asleep or more than the cores. */
#include "backend/cpu/threads.h"
#include "support.h"

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 37, ITEMS = 200 };

static int visits[ITEMS];

static void visit(const void *job, sly_range items)
{
    for (sley_index k = items.begin; k < items.end; k++)
        visits[k] += *(const int *)job;
}

TEST(each_item_is_run_once)
{
    int wanted[ITEMS] = {0};
    assert_int_equal(sley_cpu_threads(), THREADS);
    for (int round = 0; round < 1000; round++) {
        const sly_range items = {0, round * 7 % ITEMS};
        if (round % 2)
            sly_share_equally(visit, &round, sizeof round, items);
        else
            sly_share_and_balance(visit, &round, items);
        for (int k = 0; k < items.end; k++)
            wanted[k] += round;
        assert_memory_equal(visits, wanted, sizeof wanted);
        if (round % 100 == 0)
            usleep(5000);
    }
}

static atomic_int arrived;

/* Ends only if all the threads come. */
static void meet(const void *job, sly_range items)
{
    (void)job, (void)items;
    for (arrived++; arrived % THREADS != 0;)
        usleep(100);
}

TEST(sleeping_workers_are_woken)
{
    for (int round = 1; round <= 3; round++) {
        usleep(20000);
        sly_share_equally(meet, "", 1, (sly_range){0, THREADS});
        assert_int_equal(arrived, round * THREADS);
    }
}

static int count_threads(void)
{
    DIR *const tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    if (tasks)
        closedir(tasks);
    return count;
}

static void *share_once(void *threads_seen)
{
    sly_share_equally(meet, "", 1, (sly_range){0, THREADS});
    *(int *)threads_seen = count_threads();
    return NULL;
}

TEST(a_team_ends_with_its_thread)
{
    const int before = count_threads();
    int during;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, share_once, &during), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(during, before + THREADS);
    for (int tries = 0; tries < 1000 && count_threads() > before;
         tries++) /* a joined thread is listed a while longer */
        usleep(1000);
    assert_int_equal(count_threads(), before);
}

__attribute__((constructor)) static void ask_for_threads(void)
{
    setenv("OMP_NUM_THREADS", "37,2", 1);
}

RUN_TESTS(CASE(each_item_is_run_once), CASE(sleeping_workers_are_woken), CASE(a_team_ends_with_its_thread))
