/* SLEY_EXPLAIN: what each launch's schedule is, on stderr. */
#ifndef SLY_RUNTIME_EXPLAIN_H
#define SLY_RUNTIME_EXPLAIN_H

#include "runtime/device/device.h"

/* Prints once for each kernel, device and extent, up to a limit. A failure only costs the text. */
void sly_explain_launch(const sly_device *device, const sly_launch *launch);

#endif
