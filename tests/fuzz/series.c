/* .pvd files. What is accepted must also be accepted once it has been rewound, and has been given a step. */
#include "input_file.h"

#include "interop/vtk/series.h"

static sley_status read_and_rewind(sly_vtk_series *series, double time)
{
    const sley_status status = sly_read_vtk_series(series, input_path);
    return status == SLEY_OK ? sly_rewind_vtk_series(series, time) : status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const double time = 0.1 * (double)(size % 16);
    sly_vtk_series series, again;
    set_file(data, size);
    const sley_status status = sly_report("fuzz", read_and_rewind(&series, time));
    if (status == SLEY_OK) {
        require(series.last_time < time && series.next_number >= 0);
        require(memcmp(series.xml.data, data, series.xml.size) == 0);
        sly_add_vtk_step(&series, time, "a_\"\n_000007.vti");
        require(sly_end_vtk_series(&series) == SLEY_OK);
        set_file(series.xml.data, series.xml.size);
        require(sly_read_vtk_series(&again, input_path) == SLEY_OK);
        require(again.last_time == time && again.next_number == 8);
        sly_text_free(&again.xml);
    } else {
        check_refusal(status);
    }
    sly_text_free(&series.xml);
    return 0;
}
