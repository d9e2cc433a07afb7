#include "runtime/diagnostics/finding.h"

#include "runtime/memory/buffer.h"

#include <string.h>

sly_phrase sly_describe_index(const sley_index *index, int rank)
{
    sley_extent tuple = {rank, {0}};
    memcpy(tuple.size, index, (size_t)rank * sizeof *index);
    return rank == 1 ? sly_phrase_of("%jd", index[0]) : sly_describe_extent(&tuple);
}

sly_phrase sly_describe_indices(const sley_kernel_ *kernel, const sley_index *index)
{
    return sly_phrase_of("%s %s", kernel->tile[0] > 0 ? "tile" : "index", sly_describe_index(index, kernel->rank).text);
}

sly_phrase sly_describe_argument(const sly_launch *launch, int parameter)
{
    return sly_describe_array(launch->arguments[parameter].array, launch->kernel->parameters[parameter].name);
}

void sly_state_out_of_bounds(const char *site, sly_phrase whose, sly_phrase argument, int axis, sley_index wanted,
                             sley_index size)
{
    sly_set_cause("%s%s%s goes to %jd, outside axis %d of %s (size %jd)", site ? site : "", site ? ": " : "",
                  whose.text, wanted, axis, argument.text, size);
}

void sly_state_failed_assertion(const char *site, sly_phrase whose, const char *condition)
{
    sly_set_cause("%s%s%s fails the assertion `%s`", site ? site : "", site ? ": " : "", whose.text, condition);
}
