/* Errors. A public function runs between sly_mpi_enter and sly_mpi_leave. Meanwhile the first cause is kept, whether it
 * is stated here or by one of libsley's calls, and on leaving the handler hears it once, under the function's name. */
#ifndef SLY_MPI_CALL_H
#define SLY_MPI_CALL_H

#include <sley/detail/companion.h>
#include <sley/mpi.h>
#include <sley/sley.h>

#define SLY_MPI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

void sly_mpi_enter(void);
sley_status sly_mpi_leave(const char *call, sley_status status);

/* A public function's whole body, given the expression that does its work. */
#define SLY_MPI_CALL(...) (sly_mpi_enter(), sly_mpi_leave(__func__, (__VA_ARGS__)))

/* A macro, so that analysers see which status comes back. */
#define sly_mpi_fail(status, ...) (sly_mpi_set_cause(__VA_ARGS__), (sley_status)(status))
#define sly_mpi_out_of_memory() sly_mpi_fail(SLEY_ERROR_MEMORY, "out of host memory")
#define sly_mpi_missing(what) sly_mpi_fail(SLEY_ERROR_ARGUMENT, "the %s is NULL", what)
SLY_MPI_PRINTF(1) void sly_mpi_set_cause(const char *format, ...);

/* Lets a later cause take the place of the first. */
void sly_mpi_forget_cause(void);

/* For one of MPI's results. `doing` completes "MPI failed ...". */
sley_status sly_mpi_check(int result, const char *doing);

static inline sley_status sly_mpi_first(sley_status earlier, sley_status later)
{
    return earlier != SLEY_OK ? earlier : later;
}

/* A status and its cause, in a form that can be kept or sent. */
typedef struct sly_mpi_verdict {
    sley_status status;
    char cause[1020];
} sly_mpi_verdict;

void sly_mpi_note(sly_mpi_verdict *verdict, sley_status status);

/* Fails as the verdict did, naming the rank that it came from. */
sley_status sly_mpi_adopt(const sly_mpi_verdict *verdict, int rank);

/* Collective: a rank that has no error takes that of the lowest that has. Without any, it fails unless the terms are
 * the same on all. They are the arguments that must match, in words that complete "rank 1 has ...". */
SLY_MPI_PRINTF(3) sley_status sly_mpi_agree_on(MPI_Comm communicator, sley_status status, const char *terms, ...);

static inline sley_status sly_mpi_agree(MPI_Comm communicator, sley_status status)
{
    return sly_mpi_first(status, sly_mpi_agree_on(communicator, status, "%s", ""));
}

#endif
