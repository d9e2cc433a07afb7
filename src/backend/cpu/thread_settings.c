#include "backend/cpu/thread_settings.h"

#include "base/os/memory.h"
#include "base/os/stack.h"
#include "base/util.h"

#include <ctype.h>
#include <pthread.h>
#include <strings.h>
#include <unistd.h>

/* These are null unless the program has an OpenMP runtime. Sley links none, as two in one program clash. */
#define OPTIONAL extern __attribute__((weak, visibility("default")))
OPTIONAL int omp_get_max_threads(void);
OPTIONAL int omp_get_active_level(void);
OPTIONAL int omp_get_max_active_levels(void);
OPTIONAL int omp_get_num_procs(void);
OPTIONAL int omp_get_proc_bind(void);
OPTIONAL int omp_get_num_places(void);
OPTIONAL int omp_get_place_num(void);
OPTIONAL int omp_get_place_num_procs(int place);
OPTIONAL void omp_get_place_proc_ids(int place, int *ids);

static struct {
    cpu_set_t allowed;
    int asked; /* by OMP_NUM_THREADS, or 0 */
    int usual; /* without that: the CPUs that the process may use, and has the quota for */
    int most;
    int openmp_default; /* what the program's runtime gives until it is told otherwise */
    bool binds, spreads, is_passive;
} settings;

static bool is_forked_child;

static void note_fork(void)
{
    is_forked_child = true;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

bool sly_is_forked_child(void)
{
    return is_forked_child;
}

/* The first of a list. As in OpenMP's runtimes, a variable that makes no sense counts as unset, which gives 0. */
static int count_in(const char *variable)
{
    const char *const text = sly_variable(variable);
    return text ? (int)sly_min(sly_max(strtol(text, NULL, 10), 0), SLY_MOST_THREADS) : 0;
}

static void read_settings(void)
{
    const bool knows_cpus = sched_getaffinity(getpid(), sizeof settings.allowed, &settings.allowed) == 0;
    int cpus = knows_cpus ? CPU_COUNT(&settings.allowed) : SLY_MOST_THREADS; /* it fails on a larger machine */
    if (omp_get_num_procs) /* the runtime may have bound this thread to one */
        cpus = settings.openmp_default = omp_get_num_procs();
    settings.usual = (int)sly_min(cpus, sly_own_cgroup()->cpus);
    settings.asked = count_in("OMP_NUM_THREADS");
    const int limit = count_in("OMP_THREAD_LIMIT");
    settings.most = limit > 0 ? limit : SLY_MOST_THREADS;

    const char *const bind = sly_variable("OMP_PROC_BIND");
    settings.binds = knows_cpus && (bind ? strcasecmp(bind, "false") != 0 : sly_variable("OMP_PLACES") != NULL);
    settings.spreads = bind && strncasecmp(bind, "spread", strlen("spread")) == 0;
    const char *const policy = sly_variable("OMP_WAIT_POLICY");
    settings.is_passive = policy && strcasecmp(policy, "passive") == 0;
}

int sly_wanted_threads(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_forked_child)
        return 1;
    pthread_once(&once, read_settings);
    int count = settings.asked > 0 ? settings.asked : settings.usual;
    if (omp_get_max_threads && omp_get_active_level && omp_get_max_active_levels) {
        const int level = omp_get_active_level(), told = omp_get_max_threads();
        if (level > 0 && level >= omp_get_max_active_levels())
            return 1;
        if (settings.asked > 0 || told != settings.openmp_default)
            count = told;
    }
    return (int)sly_min(count, settings.most);
}

bool sly_waits_passively(void)
{
    return settings.is_passive;
}

static int place_number(int first, int member, int team_size, int places)
{
    const bool is_sparse = settings.spreads || team_size > places;
    return (first + (is_sparse ? member * places / team_size : member)) % places;
}

static bool is_bound_by_openmp(void)
{
    const bool has_places =
        omp_get_num_places && omp_get_place_num && omp_get_place_num_procs && omp_get_place_proc_ids;
    return has_places && omp_get_proc_bind && omp_get_proc_bind() != 0 && omp_get_num_places() > 0;
}

static bool place_by_openmp(int member, int team_size, cpu_set_t *cpus)
{
    const int place = place_number((int)sly_max(omp_get_place_num(), 0), member, team_size, omp_get_num_places());
    const int count = omp_get_place_num_procs(place);
    int ids[CPU_SETSIZE];
    if (count > CPU_SETSIZE)
        return false;
    omp_get_place_proc_ids(place, ids);
    for (int k = 0; k < count; k++)
        CPU_SET((size_t)ids[k], cpus);
    return count > 0;
}

bool sly_place_of_thread(int member, int team_size, cpu_set_t *cpus)
{
    CPU_ZERO(cpus);
    if (is_bound_by_openmp())
        return place_by_openmp(member, team_size, cpus);
    if (!settings.binds)
        return false;
    int place = place_number(0, member, team_size, CPU_COUNT(&settings.allowed));
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &settings.allowed) && place-- == 0)
            CPU_SET(cpu, cpus);
    return true;
}

/* A number of KiB, or of the unit that follows it. */
static sley_index bytes_in(const char *variable)
{
    static const char units[] = "BKMG";
    const char *const text = sly_variable(variable);
    char *unit;
    if (!text)
        return 0;
    const sley_index number = sly_min(sly_max(strtol(text, &unit, 10), 0), INT32_MAX);
    unit += strspn(unit, " ");
    const char *const found = strchr(units, *unit ? toupper((unsigned char)*unit) : 'K');
    return found ? number << 10 * (found - units) : 0;
}

size_t sly_worker_stack_bytes(void)
{
    const sley_index cap = sly_stack_cap(), asked = bytes_in("OMP_STACKSIZE");
    const sley_index usual = cap == SLY_NO_CAP ? 8L * SLY_STACK_BYTES : cap;
    return (size_t)sly_max(asked > 0 ? asked : usual, SLY_STACK_BYTES);
}
