/* What the systems' C libraries lack or spell differently. On Linux it is all inline, so libsley-mpi shares it. */
#ifndef SLY_BASE_OS_C_LIBRARY_H
#define SLY_BASE_OS_C_LIBRARY_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32

#define SLY_PRINTF(format_at, arguments_at) __attribute__((format(__MINGW_PRINTF_FORMAT, format_at, arguments_at)))

int64_t sly_nanoseconds(void);
const char *sly_variable(const char *name);
void *sly_allocate_aligned(size_t alignment, size_t size);
void sly_free_aligned(void *memory);

/* glibc's, under names that a program's own stand-ins can't clash with. */
#define flockfile _lock_file
#define funlockfile _unlock_file
#define memmem sly_memmem
#define stpcpy sly_stpcpy
#define strcasestr sly_strcasestr
#define strchrnul sly_strchrnul
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *stpcpy(char *to, const char *from);
char *strcasestr(const char *text, const char *part);
char *strchrnul(const char *text, int character);

#else

#define SLY_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* By a clock that never goes back. */
static inline int64_t sly_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

/* An environment variable, in UTF-8; NULL if it is unset or empty, or if the program runs with raised privileges. */
static inline const char *sly_variable(const char *name)
{
    const char *const value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* As aligned_alloc, but only sly_free_aligned can free it. */
static inline void *sly_allocate_aligned(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

static inline void sly_free_aligned(void *memory)
{
    free(memory);
}

#endif

/* The text for an errno value, valid until this thread's next call. */
const char *sly_errno_text(int number);

#endif
