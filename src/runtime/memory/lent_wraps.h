/* Views of plain wraps whose address on a device another library has, from sley_access or DLPack. That library works
 * after the call has returned, and the program may write its own memory meanwhile. So each such view keeps a baseline,
 * a copy of what the device last got, and the elements that have since changed on the device are merged into the
 * program's memory: at each wait, and before each call that uses the wrap. */
#ifndef SLY_RUNTIME_LENT_WRAPS_H
#define SLY_RUNTIME_LENT_WRAPS_H

#include "runtime/memory/use.h"

/* For a use of a plain wrap, without blocks, that has just been staged on a device. */
sley_status sly_lend_wrap(const sly_use *use);

/* For the use's buffer. */
sley_status sly_merge_lent_views(const sly_use *use);

/* For every buffer that is lent on this device. The caller holds no lock. */
sley_status sly_merge_lent_views_on(const sly_device *device, const char *call);

/* After a call that has used the wrap. That ends the life of an address from sley_access, but a DLPack tensor's view
 * gets the program's latest values. */
sley_status sly_renew_lent_views(const sly_use *use);

void sly_forget_lent_views(sly_buffer *buffer);

#endif
