#include "sparse/products.h"

#include <sley/kernel.h>

SLEY_CODE(typedef double real; typedef double _Complex number;)

#include "sparse/complex_kernels.h"

SLY_DEFINE_SPARSE_PRODUCT(sly_multiply_sparse_complex_doubles)
