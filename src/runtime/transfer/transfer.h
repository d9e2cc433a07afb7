/* Moving a view's elements from one device's memory to another's, the host being one such device. Each device packs or
 * unpacks its own side, so only the elements cross the bus. */
#ifndef SLY_RUNTIME_TRANSFER_H
#define SLY_RUNTIME_TRANSFER_H

#include "runtime/transfer/moves.h"

typedef struct sly_end {
    sly_queue *queue;
    union {
        void *memory;
        const void *readable;
    };
    sley_array view;
} sly_end;

/* What crosses: the host's side's plain elements, or else the source's. */
sley_type sly_type_in_transit(const sly_device *to, sley_type to_type, sley_type from_type);

/* The views are as for sly_queue_copy, and the caller has admitted the transfer. It is done with the host's memory when
 * it returns, unless it `may_linger` and that memory is pinned and row-major: then the device's queue uses it. */
sley_status sly_transfer(const sly_end *to, const sly_end *from, bool may_linger);

#endif
