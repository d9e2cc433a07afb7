/* The kernels of a command's files, for a command that needs the CPU open. */
#ifndef TOOL_EACH_KERNEL_H
#define TOOL_EACH_KERNEL_H

#include "check_options.h"

/* It says why it fails. */
typedef bool kernel_job(const check_options *options, const sley_kernel_ *kernel);

/* Reads the command line, and does the job for each kernel that it asks for, in order. Returns an exit status. */
int for_each_kernel(const char *command, char *const *arguments, kernel_job *job);

#endif
