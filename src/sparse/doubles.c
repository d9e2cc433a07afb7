#include "sparse/products.h"

#include <sley/kernel.h>

SLEY_CODE(typedef double real;)

#include "sparse/real_kernels.h"

SLY_DEFINE_SPARSE_PRODUCT(sly_multiply_sparse_doubles)
