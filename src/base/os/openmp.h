/* The program's OpenMP runtime. Sley links none, as two in one program clash. */
#ifndef SLY_BASE_OS_OPENMP_H
#define SLY_BASE_OS_OPENMP_H

/* Each name lacks its omp_. */
#define SLY_OPENMP_FUNCTIONS(X)              \
    X(int, get_max_threads, (void))          \
    X(int, get_active_level, (void))         \
    X(int, get_max_active_levels, (void))    \
    X(int, get_num_procs, (void))            \
    X(int, get_proc_bind, (void))            \
    X(int, get_num_places, (void))           \
    X(int, get_place_num, (void))            \
    X(int, get_place_num_procs, (int place)) \
    X(void, get_place_proc_ids, (int place, int *ids))

#define SLY_OPENMP_POINTER(result, name, parameters) result(*name) parameters;
typedef struct sly_openmp {
    SLY_OPENMP_FUNCTIONS(SLY_OPENMP_POINTER)
} sly_openmp;

/* Those that the program lacks are null. */
sly_openmp sly_find_openmp(void);

#endif
