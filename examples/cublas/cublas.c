/* Multiplies two of Sley's arrays with cuBLAS, between kernels of its own, with no copy and no wait. */
#include <sley/sley.h>

#include <cublas_v2.h>
#include <stdio.h>

enum { ROWS = 300, INNER = 200, COLUMNS = 100 };

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(compare, (y, x), in(float, 2, a), in(float, 2, b), in(float, 2, product), maximum(float, error))
    {
        float sum = 0;
        for (sley_index k = 0; k < sley_size(a, 1); k++)
            sum += sley_at(a, y, k) * sley_at(b, k, x);
        sley_contribute(error, fabsf(sley_at(product, y, x) / sum - 1));
    }
)
/* clang-format on */

static void must(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS) {
        (void)fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
        exit(EXIT_FAILURE);
    }
}

/* Any views whose rows are adjacent elements. cuBLAS is column-major, so it is asked for the transpose: b^T a^T. */
static void multiply(cublasHandle_t handle, sley_array product, sley_array a, sley_array b)
{
    const float one = 1, zero = 0;
    sley_span left, right, result;
    sley_must(sley_access(&left, a, SLEY_READ));
    sley_must(sley_access(&right, b, SLEY_READ));
    sley_must(sley_access(&result, product, SLEY_WRITE));
    must(cublasSetStream(handle, result.stream));
    must(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, result.extent.size[1], result.extent.size[0],
                     left.extent.size[1], &one, right.data, right.stride[0], left.data, left.stride[0], &zero,
                     result.data, result.stride[0]));
}

int main(void)
{
    cublasHandle_t handle;
    sley_must(sley_use_device("cuda"));
    must(cublasCreate(&handle));

    sley_array wide = sley_create(float, ROWS, 2 * INNER), b = sley_create(float, INNER, COLUMNS);
    sley_array product = sley_create(float, ROWS, COLUMNS), error = sley_create(float);
    const sley_array a = sley_slice(wide, 1, INNER, INNER, 1);
    float largest;
    sley_must(sley_fill_random(wide, 1));
    sley_must(sley_fill_random(b, 2));
    multiply(handle, product, a, b);
    sley_must(compare(product.extent, a, b, product, error));
    sley_must(sley_get(&largest, error));
    printf("largest relative error: %.1e\n", largest);

    must(cublasDestroy(handle));
    sley_destroy(&wide);
    sley_destroy(&b);
    sley_destroy(&product);
    sley_destroy(&error);
    return largest < 1e-5F ? EXIT_SUCCESS : EXIT_FAILURE;
}
