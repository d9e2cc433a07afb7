/* Sley: GPU arrays and parallel loops for plain C. This header includes all the others but <sley/mpi.h>.
 *
 * Names that end in an underscore, and everything under detail/, serve the macros and are not for programs. */
#ifndef SLEY_SLEY_H
#define SLEY_SLEY_H

#include <sley/array.h>
#include <sley/atomic.h>
#include <sley/data.h>
#include <sley/device.h>
#include <sley/dlpack.h>
#include <sley/fast_math.h>
#include <sley/fft.h>
#include <sley/foreign.h>
#include <sley/generate.h>
#include <sley/grow.h>
#include <sley/kernel.h>
#include <sley/log.h>
#include <sley/matmul.h>
#include <sley/merge.h>
#include <sley/npy.h>
#include <sley/npz.h>
#include <sley/particles.h>
#include <sley/png.h>
#include <sley/print.h>
#include <sley/queue.h>
#include <sley/random.h>
#include <sley/record.h>
#include <sley/reduce.h>
#include <sley/select.h>
#include <sley/sequence.h>
#include <sley/sort.h>
#include <sley/sparse.h>
#include <sley/status.h>
#include <sley/tile.h>
#include <sley/transfer.h>
#include <sley/types.h>
#include <sley/vector_math.h>
#include <sley/vectors.h>
#include <sley/version.h>
#include <sley/view.h>
#include <sley/vtk.h>
#include <sley/wrap.h>

#endif
