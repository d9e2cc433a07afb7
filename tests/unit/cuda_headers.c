/* Sley declares the CUDA and NVRTC functions that it calls, so that building it needs neither. They must match. */
#include "backend/cuda/conditional_api.h"
#include "backend/cuda/overlap_api.h"
#include "compile/toolchain/nvrtc_api.h"
#include "same_declarations.h"

#ifdef HAS_CUDA_HEADERS
#include <cuda.h>
#include <nvrtc.h>

#define SAME_DRIVER_FUNCTION(name, parameters) SAME_FUNCTION(sly_cu_result, name, parameters)

TEST(declarations_match_the_real_headers)
{
    SLY_CUDA_FUNCTIONS(SAME_DRIVER_FUNCTION)
    SLY_CUDA_CONSTANTS(SAME_CONSTANT)
    assert_int_equal(sizeof(sly_cu_placement), sizeof(CUmemAllocationProp));
    assert_int_equal(offsetof(sly_cu_placement, location), offsetof(CUmemAllocationProp, location));
    assert_int_equal(sizeof(sly_cu_access), sizeof(CUmemAccessDesc));
    assert_int_equal(offsetof(sly_cu_access, flags), offsetof(CUmemAccessDesc, flags));
#if CUDA_VERSION >= 12030
    SLY_CUDA_CONDITIONAL_FUNCTIONS(SAME_DRIVER_FUNCTION)
    SLY_CUDA_CONDITIONAL_CONSTANTS(SAME_CONSTANT)
    assert_int_equal(sizeof(sly_cu_conditional_node), sizeof(CUgraphNodeParams));
    assert_int_equal(offsetof(sly_cu_conditional_node, condition), offsetof(CUgraphNodeParams, conditional.handle));
    assert_int_equal(offsetof(sly_cu_conditional_node, body_count), offsetof(CUgraphNodeParams, conditional.size));
    assert_int_equal(offsetof(sly_cu_conditional_node, context), offsetof(CUgraphNodeParams, conditional.ctx));
    SLY_CUDA_OVERLAP_FUNCTIONS(SAME_DRIVER_FUNCTION)
    SLY_CUDA_OVERLAP_CONSTANTS(SAME_CONSTANT)
    assert_int_equal(sizeof(sly_cu_launch_attribute), sizeof(CUlaunchAttribute));
    assert_int_equal(offsetof(sly_cu_launch_attribute, value), offsetof(CUlaunchAttribute, value));
    assert_int_equal(sizeof(sly_cu_launch_config), sizeof(CUlaunchConfig));
    assert_int_equal(offsetof(sly_cu_launch_config, attribute_count), offsetof(CUlaunchConfig, numAttrs));
#endif
    SLY_NVRTC_FUNCTIONS(SAME_FUNCTION)
    assert_int_equal(NVRTC_ERROR_OUT_OF_MEMORY, SLY_NVRTC_ERROR_OUT_OF_MEMORY);
    assert_int_equal(NVRTC_ERROR_COMPILATION, SLY_NVRTC_ERROR_COMPILATION);
}

RUN_TESTS(CASE(declarations_match_the_real_headers))
#else
int main(void)
{
    skip_all("the CUDA toolkit's headers are not installed");
}
#endif
