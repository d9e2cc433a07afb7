/* How a file's elements become the host's, or the host's a file's: which numbers go where, and in what byte order. */
#ifndef SLY_INTEROP_NPY_RECIPE_H
#define SLY_INTEROP_NPY_RECIPE_H

#include "base/text.h"

#include <sley/types.h>

/* Numbers of one type that follow one another in both elements. */
typedef struct sly_npy_run {
    sley_index to, from, count;
    sley_scalar scalar;
    bool big_endian;
} sly_npy_run;

typedef struct sly_npy_recipe {
    sley_index to_size, from_size; /* of an element */
    sly_text runs;                 /* holds sly_npy_run */
} sly_npy_recipe;

/* Adds `count` copies of a part's runs, which lie end to end from these offsets on. */
void sly_add_npy_part(sly_npy_recipe *recipe, const sly_npy_recipe *part, sley_index to, sley_index from,
                      sley_index count);

/* Starts the recipe of one number. */
sley_status sly_start_npy_recipe(sly_npy_recipe *recipe, sley_scalar scalar, bool big_endian);

/* The recipe that copies a record's or a vector's numbers, and not its padding. */
sley_status sly_plain_npy_recipe(sly_npy_recipe *recipe, sley_type type);

/* Whether a recipe would only copy every byte. */
bool sly_is_verbatim(const sly_npy_recipe *recipe);

/* Leaves the destination's padding as it was. */
void sly_follow_npy_recipe(void *to, const void *from, sley_index count, const sly_npy_recipe *recipe);

#endif
