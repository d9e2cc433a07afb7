/* Errors. A call that fails tells the handler once, and returns a status or a failed array. It changes nothing, but a
 * kernel in which a check finds a mistake has run in part. */
#ifndef SLEY_STATUS_H
#define SLEY_STATUS_H

#include <sley/detail/macros.h>

#include <stdlib.h>

#define SLEY_STATUSES_(X)                                                    \
    X(SLEY_OK, 0, "success")                                                 \
    X(SLEY_ERROR_ARGUMENT, 1, "invalid argument")                            \
    X(SLEY_ERROR_TYPE, 2, "wrong element type")                              \
    X(SLEY_ERROR_RANK, 3, "wrong rank")                                      \
    X(SLEY_ERROR_SIZE, 4, "negative, overflowing or mismatched size")        \
    X(SLEY_ERROR_RANGE, 5, "index or view out of range")                     \
    X(SLEY_ERROR_LAYOUT, 6, "the array's layout does not allow this")        \
    X(SLEY_ERROR_DESTROYED, 7, "it was destroyed or never created")          \
    X(SLEY_ERROR_NOT_OWNER, 8, "only the array's owner may do this")         \
    X(SLEY_ERROR_READ_ONLY, 9, "the array is read-only")                     \
    X(SLEY_ERROR_OVERLAP, 10, "the memory is already wrapped")               \
    X(SLEY_ERROR_MEMORY, 11, "out of memory")                                \
    X(SLEY_ERROR_NO_DEVICE, 12, "the device is not available")               \
    X(SLEY_ERROR_DEVICE, 13, "the device or its driver failed")              \
    X(SLEY_ERROR_COMPILE, 14, "the kernel does not compile for the device")  \
    X(SLEY_ERROR_IO, 15, "a file could not be read or written")              \
    X(SLEY_ERROR_FORMAT, 16, "the file is malformed")                        \
    X(SLEY_ERROR_UNSUPPORTED, 17, "not supported")                           \
    X(SLEY_ERROR_CHECK, 18, "a check found a mistake in the program")        \
    X(SLEY_ERROR_OVERFLOW, 19, "the log is full")                            \
    X(SLEY_ERROR_TRANSFER, 20, "transfers are forbidden here")               \
    X(SLEY_ERROR_SEQUENCE, 21, "the sequence can't be recorded or replayed") \
    X(SLEY_ERROR_LOST, 22, "this process can't use the device any more")     \
    X(SLEY_ERROR_MPI, 23, "MPI failed")

#define SLEY_STATUS_CONSTANT_(name, number, text) name = (number),

/** Later releases may add errors. */
typedef enum sley_status { SLEY_STATUSES_(SLEY_STATUS_CONSTANT_) } sley_status;

/** A few fixed words for a status. */
SLEY_API_ const char *sley_status_text(sley_status status);

/** This thread's last error message, or "". It stays until the thread's next error. */
SLEY_API_ const char *sley_error(void);

/** Hears of each error once, on the thread that met it, and of warnings, whose status is SLEY_OK. It may call Sley. */
typedef struct sley_handler {
    void (*function)(sley_status status, const char *message, void *context);
    void *context;
} sley_handler;

/** Sets this thread's handler and returns the one it had. With a null function, the thread follows the default. */
SLEY_API_ sley_handler sley_use_handler(sley_handler handler);

/** Sets the handler of threads that have none, and returns the old one. A null function means: print to stderr. */
SLEY_API_ sley_handler sley_set_default_handler(sley_handler handler);

/** Ends the program with EXIT_FAILURE, naming this line, unless the status is SLEY_OK. Sley itself never ends a
 * program, but one that exits with a failed assertion that no call has returned gets that status too. */
#define sley_must(...) sley_must_((__VA_ARGS__), __FILE__, __LINE__)

SLEY_API_ void sley_explain_exit_(sley_status status, const char *file, int line);

static inline void sley_must_(sley_status status, const char *file, int line)
{
    if (status != SLEY_OK) {
        sley_explain_exit_(status, file, line);
        exit(EXIT_FAILURE);
    }
}

#endif
