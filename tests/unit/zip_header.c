/* Sley declares the part of libzip that it calls, so that building it needs no libzip. They must match. */
#include "interop/npz/libzip.h"
#include "same_declarations.h"

#if __has_include(<zip.h>)
#include <zip.h>

#define SAME_MEMBER(ours, our_member, theirs, their_member)                       \
    assert_int_equal(offsetof(ours, our_member), offsetof(theirs, their_member)); \
    assert_int_equal(sizeof((ours){0}.our_member), sizeof((theirs){0}.their_member))
#define SAME_FACT(member) SAME_MEMBER(sly_zip_stat, member, zip_stat_t, member)

TEST(declarations_match_the_real_header){SLY_ZIP_FUNCTIONS(SAME_FUNCTION) SLY_ZIP_CONSTANTS(SAME_CONSTANT)}

TEST(layouts_match_the_real_header)
{
    assert_int_equal(sizeof(sly_zip_stat), sizeof(zip_stat_t));
    SAME_FACT(valid);
    SAME_FACT(name);
    SAME_FACT(index);
    SAME_FACT(size);
    SAME_FACT(comp_size);
    SAME_FACT(comp_method);
    SAME_FACT(encryption_method);
    assert_int_equal(sizeof(sly_zip_error), sizeof(zip_error_t));
    SAME_MEMBER(sly_zip_error, code, zip_error_t, zip_err);
    SAME_MEMBER(sly_zip_error, system_code, zip_error_t, sys_err);
    SAME_MEMBER(sly_zip_seek, offset, zip_source_args_seek_t, offset);
    SAME_MEMBER(sly_zip_seek, whence, zip_source_args_seek_t, whence);
}

RUN_TESTS(CASE(declarations_match_the_real_header), CASE(layouts_match_the_real_header))
#else
int main(void)
{
    skip_all("libzip's headers are not installed");
}
#endif
