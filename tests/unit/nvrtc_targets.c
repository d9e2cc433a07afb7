/* What NVRTC is asked to make for each GPU, with the list of architectures that NVRTC 11.7 has. */
#include "compile/toolchain/nvrtc.h"
#include "support.h"

static const int known[] = {35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87};

static sly_nvrtc_result count_known(int *count)
{
    *count = LENGTH(known);
    return 0;
}

static sly_nvrtc_result list_known(int *list)
{
    memcpy(list, known, sizeof known);
    return 0;
}

TEST(a_gpu_gets_a_cubin_only_if_it_can_run_it)
{
    static const struct {
        int gpu, target;
        bool is_ptx;
    } cases[] = {{86, 86, false}, {87, 87, false}, {89, 86, false}, {88, 86, true},
                 {90, 86, true},  {61, 61, false}, {0, 75, false}};
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_nvrtc nvrtc = {.api = {.nvrtcGetNumSupportedArchs = count_known, .nvrtcGetSupportedArchs = list_known}};
        assert_int_equal(sly_nvrtc_target(&nvrtc, cases[k].gpu), SLEY_OK);
        assert_int_equal(nvrtc.architecture, cases[k].target);
        assert_int_equal(nvrtc.makes_ptx, cases[k].is_ptx);
    }
}

RUN_TESTS(CASE(a_gpu_gets_a_cubin_only_if_it_can_run_it))
