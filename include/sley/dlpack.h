/* Sharing arrays with NumPy, PyTorch, CuPy and the like through DLPack, with no copy. The structs are those of DLPack's
 * own dlpack.h, which a program needs only to look inside them. docs/interop.md is the guide. */
#ifndef SLEY_DLPACK_H
#define SLEY_DLPACK_H

#include <sley/array.h>

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/** An array over the tensor's elements, on the device that the tensor names or, for CUDA's managed memory, on the
 * current GPU. Host memory acts as that of sley_wrap, and
 * a GPU's as that of sley_wrap_span: its values must be there for the thread's queue on that GPU, so give the producer
 * sley_current_stream(). The array owns the tensor, and sley_destroy calls its deleter. On error it stays the caller's.
 */
SLEY_API_ sley_array sley_from_dlpack(struct DLManagedTensorVersioned *tensor);
SLEY_API_ sley_array sley_from_legacy_dlpack(struct DLManagedTensor *tensor);

/** Brings a view of numbers to the current device and lends it; a short vector's lanes become a last axis. `use` is
 * SLEY_READ, which marks the tensor read-only, or SLEY_READ | SLEY_WRITE. The consumer's stream is put behind the
 * queued work as by sley_stream_after_queue, unless it is (void *)-1.
 *
 * The caller owns the tensor, and any thread may call its deleter. Until then the array can't grow, and Sley keeps its
 * memory even if it is destroyed. On error *tensor is NULL. */
SLEY_API_ sley_status sley_to_dlpack(struct DLManagedTensorVersioned **tensor, sley_array array, int use, void *stream);

/** The legacy struct can't say that it is read-only, so the view must be writable. */
SLEY_API_ sley_status sley_to_legacy_dlpack(struct DLManagedTensor **tensor, sley_array array, void *stream);

#endif
