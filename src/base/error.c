#include "base/error.h"

#include "base/os/lock.h"
#include "base/os/process.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct {
    char cause[SLY_MESSAGE_SIZE];
    char message[SLY_MESSAGE_SIZE];
    bool cause_is_old;
    bool in_handler;
    sley_handler handler;
    int compound_depth;
    bool has_first_cause, first_cause_is_old; /* of a compound call */
    char first_cause[SLY_MESSAGE_SIZE];
} self;

atomic_bool sly_is_giving_up;
static atomic_bool has_failed_at_exit;

static sly_mutex default_lock;
static sley_handler default_handler;

SLY_PRINTF(2, 0) static void format_message(char message[SLY_MESSAGE_SIZE], const char *format, va_list arguments)
{
    static const char cut[] = " [...]";
    char text[SLY_MESSAGE_SIZE]; /* an argument may be the old message */
    if (vsnprintf(text, sizeof text, format, arguments) >= (int)sizeof text)
        memcpy(text + sizeof text - sizeof cut, cut, sizeof cut);
    memcpy(message, text, strlen(text) + 1);
}

SLY_PRINTF(2, 3) static void set_message(char message[SLY_MESSAGE_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
}

void sly_set_cause(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_message(self.cause, format, arguments);
    va_end(arguments);
    self.cause_is_old = false;
}

void sly_set_old_cause(const char *message)
{
    set_message(self.cause, "%s", message);
    self.cause_is_old = true;
}

const char *sly_cause(void)
{
    return self.cause;
}

static sley_handler current_handler(void)
{
    if (self.handler.function)
        return self.handler;
    sly_lock_mutex(&default_lock);
    const sley_handler handler = default_handler;
    sly_unlock_mutex(&default_lock);
    return handler;
}

/* An error inside the handler is printed, since telling the handler could go on for ever. */
static void tell_handler(sley_status status, const char *message)
{
    const sley_handler handler = current_handler();
    if (handler.function && !self.in_handler) {
        const int compound_depth = self.compound_depth; /* a warning may come in the middle of one */
        self.compound_depth = 0;
        self.in_handler = true;
        handler.function(status, message, handler.context);
        self.compound_depth = compound_depth;
        self.in_handler = false;
    } else {
        (void)fprintf(stderr, "sley: %s: %s\n", status == SLEY_OK ? "warning" : "error", message);
    }
}

void sly_announce(const char *call, sley_status status)
{
    if (self.compound_depth > 0 && !self.has_first_cause) {
        set_message(self.first_cause, "%s", self.cause);
        self.first_cause_is_old = self.cause_is_old;
        self.has_first_cause = true;
    }
    if (self.cause_is_old || self.compound_depth > 0) {
        set_message(self.message, "%s", self.cause);
        return;
    }
    char message[SLY_MESSAGE_SIZE];
    set_message(message, "%s: %s", call, self.cause);
    tell_handler(status, memcpy(self.message, message, sizeof message));
    memcpy(self.message, message, sizeof message); /* the handler's own calls may have failed */
}

void sly_begin_compound_call(void)
{
    if (self.compound_depth++ == 0)
        self.has_first_cause = false;
}

sley_status sly_end_compound_call(const char *call, sley_status status)
{
    if (--self.compound_depth == 0 && status != SLEY_OK && self.has_first_cause) {
        set_message(self.cause, "%s", self.first_cause);
        self.cause_is_old = self.first_cause_is_old;
    }
    return sly_report(call, status);
}

void sly_warn(const char *format, ...)
{
    char message[SLY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
    tell_handler(SLEY_OK, message);
}

void sly_fail_at_exit(void)
{
    (void)fprintf(stderr, "sley: error: at exit: %s\n", sly_cause());
    has_failed_at_exit = true;
}

/* C has no way to change the status that exit was given, but to end the process again. So this comes last, after the
 * program's exit handlers and destructors, and Sley's own. */
SLY_AT_END(101, set_exit_status)
{
    if (!has_failed_at_exit || sly_is_giving_up)
        return;
    (void)fflush(NULL);
    _Exit(EXIT_FAILURE);
}

const char *sley_error(void)
{
    return self.message;
}

const char *sley_status_text(sley_status status)
{
#define CASE(name, number, text) \
    case name:                   \
        return text;
    switch (status) {
        SLEY_STATUSES_(CASE)
    }
    return "unknown status";
}

sley_handler sley_use_handler(sley_handler handler)
{
    const sley_handler old = self.handler;
    self.handler = handler;
    return old;
}

sley_handler sley_set_default_handler(sley_handler handler)
{
    sly_lock_mutex(&default_lock);
    const sley_handler old = default_handler;
    default_handler = handler;
    sly_unlock_mutex(&default_lock);
    return old;
}

void sley_explain_exit_(sley_status status, const char *file, int line)
{
    sly_is_giving_up = true;
    const bool already_printed = !current_handler().function || !self.message[0];
    (void)fprintf(stderr, "%s:%d: stopping: %s\n", file, line,
                  already_printed ? sley_status_text(status) : self.message);
}
