#include "interop/npy/stage.h"

#include "interop/files.h"

sley_status sly_set_npy_stage(sly_npy_stage *stage, const sly_npy_conversion *conversion, sley_index count)
{
    const sley_index to_size = sly_is_verbatim(conversion) ? 0 : conversion->to_size,
                     both = to_size + conversion->from_size;
    *stage = (sly_npy_stage){conversion, sly_max(1, sly_min(count, SLY_PIECE_BYTES / both)), NULL, NULL};
    stage->after = malloc((size_t)(stage->capacity * both));
    if (!stage->after)
        return sly_out_of_memory();
    stage->before = stage->after + stage->capacity * to_size;
    memset(stage->after, 0, (size_t)(stage->capacity * to_size)); /* for the padding */
    return SLEY_OK;
}

void sly_convert_npy_stage(const sly_npy_stage *stage, sley_index count)
{
    if (stage->after != stage->before)
        sly_convert_npy(stage->after, stage->before, count, stage->conversion);
}
