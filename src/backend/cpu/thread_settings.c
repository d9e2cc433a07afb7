#include "backend/cpu/thread_settings.h"

#include "base/os/lock.h"
#include "base/os/memory.h"
#include "base/os/openmp.h"
#include "base/os/process.h"
#include "base/os/stack.h"
#include "base/util.h"

#include <ctype.h>

static sly_openmp openmp;

static struct {
    sly_cpu_set allowed;
    int allowed_count;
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
    sly_at_fork(NULL, NULL, note_fork);
}

bool sly_is_forked_child(void)
{
    return is_forked_child;
}

/* The first of a list. As in OpenMP's runtimes, a variable that makes no sense counts as unset, which gives 0. */
static int count_in(const char *variable)
{
    const char *const text = sly_variable(variable);
    return text ? (int)sly_min(sly_max(strtoll(text, NULL, 10), 0), SLY_MOST_THREADS) : 0;
}

static void read_settings(void)
{
    openmp = sly_find_openmp();
    const bool knows_cpus = sly_find_allowed_cpus(&settings.allowed);
    for (int cpu = 0; cpu < SLY_MOST_CPUS; cpu++)
        settings.allowed_count += sly_has_cpu(&settings.allowed, cpu);
    int cpus = knows_cpus ? settings.allowed_count : SLY_MOST_THREADS;
    if (openmp.get_num_procs) /* the runtime may have bound this thread to one */
        cpus = settings.openmp_default = openmp.get_num_procs();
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
    static sly_once once;
    if (is_forked_child)
        return 1;
    sly_call_once(&once, read_settings);
    int count = settings.asked > 0 ? settings.asked : settings.usual;
    if (openmp.get_max_threads && openmp.get_active_level && openmp.get_max_active_levels) {
        const int level = openmp.get_active_level(), told = openmp.get_max_threads();
        if (level > 0 && level >= openmp.get_max_active_levels())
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
        openmp.get_num_places && openmp.get_place_num && openmp.get_place_num_procs && openmp.get_place_proc_ids;
    return has_places && openmp.get_proc_bind && openmp.get_proc_bind() != 0 && openmp.get_num_places() > 0;
}

static bool place_by_openmp(int member, int team_size, sly_cpu_set *cpus)
{
    const int place = place_number((int)sly_max(openmp.get_place_num(), 0), member, team_size, openmp.get_num_places());
    const int count = openmp.get_place_num_procs(place);
    int ids[SLY_MOST_CPUS];
    if (count > SLY_MOST_CPUS)
        return false;
    openmp.get_place_proc_ids(place, ids);
    for (int k = 0; k < count; k++)
        sly_add_cpu(cpus, ids[k]);
    return count > 0;
}

bool sly_place_of_thread(int member, int team_size, sly_cpu_set *cpus)
{
    *cpus = (sly_cpu_set){{0}};
    if (is_bound_by_openmp())
        return place_by_openmp(member, team_size, cpus);
    if (!settings.binds)
        return false;
    int place = place_number(0, member, team_size, settings.allowed_count);
    for (int cpu = 0; cpu < SLY_MOST_CPUS; cpu++)
        if (sly_has_cpu(&settings.allowed, cpu) && place-- == 0)
            sly_add_cpu(cpus, cpu);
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
    const sley_index number = sly_min(sly_max(strtoll(text, &unit, 10), 0), INT32_MAX);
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
