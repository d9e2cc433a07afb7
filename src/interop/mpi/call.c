#include "interop/mpi/call.h"

#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local struct {
    int depth; /* one public function may call another */
    sley_handler callers;
    char cause[SLY_MESSAGE_SIZE], warning[SLY_MESSAGE_SIZE];
} self;

void sly_mpi_set_cause(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!self.cause[0])
        (void)vsnprintf(self.cause, sizeof self.cause, format, arguments);
    va_end(arguments);
}

void sly_mpi_forget_cause(void)
{
    self.cause[0] = '\0';
}

static void overhear(sley_status status, const char *message, void *context)
{
    const char *const after_name = strstr(message, ": ");
    (void)context;
    if (status == SLEY_OK)
        (void)snprintf(self.warning, sizeof self.warning, "%s", message);
    else
        sly_mpi_set_cause("%s", after_name ? after_name + 2 : message);
}

void sly_mpi_enter(void)
{
    if (self.depth++ > 0)
        return;
    self.cause[0] = self.warning[0] = '\0';
    self.callers = sley_use_handler((sley_handler){overhear, NULL});
}

/* An error with no cause is a failed array's, which the handler has heard already. */
sley_status sly_mpi_leave(const char *call, sley_status status)
{
    if (--self.depth > 0)
        return status;
    (void)sley_use_handler(self.callers);
    if (self.warning[0])
        sley_announce_(call, SLEY_OK, self.warning);
    if (status != SLEY_OK && self.cause[0])
        sley_announce_(call, status, self.cause);
    return status;
}

sley_status sly_mpi_check(int result, const char *doing)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    if (result == MPI_SUCCESS)
        return SLEY_OK;
    return sly_mpi_fail(SLEY_ERROR_MPI, "MPI failed %s: %s", doing,
                        MPI_Error_string(result, text, &length) == MPI_SUCCESS ? text : "an unknown error");
}

void sly_mpi_note(sly_mpi_verdict *verdict, sley_status status)
{
    *verdict = (sly_mpi_verdict){status, ""};
    if (status != SLEY_OK)
        (void)snprintf(verdict->cause, sizeof verdict->cause, "%.*s", (int)sizeof verdict->cause - 1,
                       self.cause[0] ? self.cause : sley_error());
}

sley_status sly_mpi_adopt(const sly_mpi_verdict *verdict, int rank)
{
    return verdict->status == SLEY_OK ? SLEY_OK : sly_mpi_fail(verdict->status, "rank %d: %s", rank, verdict->cause);
}

static sley_status spread_failure(MPI_Comm communicator, sley_status status, int culprit)
{
    sly_mpi_verdict verdict;
    sly_mpi_note(&verdict, status);
    status = sly_mpi_first(
        status, sly_mpi_check(MPI_Bcast(&verdict, sizeof verdict, MPI_BYTE, culprit, communicator), "to broadcast"));
    return status == SLEY_OK ? sly_mpi_adopt(&verdict, culprit) : status;
}

enum { TERMS_SIZE = 480 };

static sley_status explain_difference(MPI_Comm communicator, int rank, char terms[TERMS_SIZE])
{
    char firsts[TERMS_SIZE];
    memcpy(firsts, terms, TERMS_SIZE);
    sley_status status = sly_mpi_check(MPI_Bcast(firsts, TERMS_SIZE, MPI_CHAR, 0, communicator), "to broadcast");
    int other = strcmp(firsts, terms) != 0 ? rank : INT32_MAX;
    if (status == SLEY_OK)
        status = sly_mpi_check(MPI_Allreduce(MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, communicator), "to reduce");
    if (status == SLEY_OK)
        status = sly_mpi_check(MPI_Bcast(terms, TERMS_SIZE, MPI_CHAR, other, communicator), "to broadcast");
    if (status != SLEY_OK)
        return status;
    return sly_mpi_fail(SLEY_ERROR_ARGUMENT, "the ranks disagree: rank 0 has %s, but rank %d has %s", firsts, other,
                        terms);
}

sley_status sly_mpi_agree_on(MPI_Comm communicator, sley_status status, const char *terms, ...)
{
    char text[TERMS_SIZE] = "";
    int rank = 0;
    va_list arguments;
    va_start(arguments, terms);
    (void)vsnprintf(text, sizeof text, terms, arguments);
    va_end(arguments);
    (void)MPI_Comm_rank(communicator, &rank);

    /* One reduction finds the first rank to fail, and the least and greatest hash. */
    const int64_t hash = (int64_t)(sly_hash(text, strlen(text)) >> 1);
    int64_t least[] = {status == SLEY_OK ? INT64_MAX : rank, hash, -hash};
    const int result = MPI_Allreduce(MPI_IN_PLACE, least, SLY_LENGTH(least), MPI_INT64_T, MPI_MIN, communicator);
    if (result != MPI_SUCCESS)
        return sly_mpi_first(status, sly_mpi_check(result, "to reduce"));
    if (least[0] != INT64_MAX)
        return spread_failure(communicator, status, (int)least[0]);
    return least[1] == -least[2] ? SLEY_OK : explain_difference(communicator, rank, text);
}
