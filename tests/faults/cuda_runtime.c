/* A program that also uses the CUDA runtime, linked statically as nvcc would. */
#include "../conformance/common_kernels.h"
#include "support.h"

#include <cuda_runtime_api.h>

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

TEST(the_runtime_and_sley_use_each_others_memory_and_streams)
{
    int got[2] = {0}, *theirs, *managed;
    cudaStream_t stream;
    sley_span span;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    assert_cuda(cudaMalloc((void **)&theirs, sizeof got));
    assert_cuda(cudaMallocManaged((void **)&managed, sizeof got, cudaMemAttachGlobal));
    sley_array mine = sley_zeros(int, 2), wrapped = sley_wrap_device(theirs, 2), result = sley_wrap_device(managed, 2);

    assert_ok(write_slowly(mine.extent, mine, 7, 200000));
    assert_ok(sley_access(&span, mine, SLEY_READ));
    assert_ok(sley_stream_after_queue(stream));
    assert_cuda(cudaMemcpyAsync(theirs, span.data, sizeof got, cudaMemcpyDeviceToDevice, stream));
    assert_ok(sley_queue_after_stream(stream));
    assert_ok(twice(result.extent, result, wrapped));
    destroy_all(wrapped, result, mine);
    assert_true(managed[0] == 14 && managed[1] == 14);
    assert_cuda(cudaMemcpy(got, theirs, sizeof got, cudaMemcpyDeviceToHost));
    assert_true(got[0] == 7 && got[1] == 7);

    assert_cuda(cudaFree(theirs));
    assert_cuda(cudaFree(managed));
    assert_cuda(cudaStreamDestroy(stream));
    assert_cuda(cudaGetLastError());
}

TEST(the_runtimes_pinned_memory_is_used_as_such)
{
    enum { COUNT = 1 << 20 };
    int *pinned;
    sley_array cells = counting(sley_dims(COUNT));
    assert_cuda(cudaMallocHost((void **)&pinned, COUNT * sizeof *pinned));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "not in a GPU's memory", sley_wrap_device(pinned, COUNT));
    assert_ok(sley_wait_for(sley_download_async(pinned, COUNT, cells)));
    assert_int_equal(pinned[COUNT - 1], COUNT - 1);
    assert_cuda(cudaFreeHost(pinned));
    assert_ok(sley_destroy(&cells));
}

/* Many programs end so, and must then exit well. */
TEST(the_program_may_reset_the_device_when_it_is_done)
{
    assert_cuda(cudaDeviceReset());
}

RUN_TESTS(CASE(the_runtime_and_sley_use_each_others_memory_and_streams),
          CASE(the_runtimes_pinned_memory_is_used_as_such), CASE(the_program_may_reset_the_device_when_it_is_done))
