#include "runtime/finding.h"

#include "runtime/buffer.h"

#include <string.h>

sly_phrase sly_describe_index(const sley_index *index, int rank)
{
    sley_extent tuple = {rank, {0}};
    memcpy(tuple.size, index, (size_t)rank * sizeof *index);
    return rank == 1 ? sly_phrase_of("%ld", index[0]) : sly_describe_extent(&tuple);
}

sly_phrase sly_describe_argument(const sly_launch *launch, int parameter)
{
    return sly_describe_array(launch->arguments[parameter].array, launch->kernel->parameters[parameter].name);
}

void sly_state_trespass(const char *site, sly_phrase index, sly_phrase argument, int axis, sley_index wanted,
                        sley_index size)
{
    sly_set_cause("%s%sindex %s goes to %ld, outside axis %d of %s (size %ld)", site ? site : "", site ? ": " : "",
                  index.text, wanted, axis, argument.text, size);
}
