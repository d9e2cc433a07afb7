/* Sley declares the functions of libpng that it calls, so that building it needs no libpng. They must match. */
#include "interop/png/libpng.h"
#include "same_declarations.h"

#if __has_include(<png.h>)
#include <png.h>

TEST(declarations_match_the_real_header)
{
    SLY_PNG_FUNCTIONS(SAME_FUNCTION)
    SLY_PNG_CONSTANTS(SAME_CONSTANT)
    assert_int_equal(sizeof(png_color), 3);
}

RUN_TESTS(CASE(declarations_match_the_real_header))
#else
int main(void)
{
    skip_all("libpng's headers are not installed");
}
#endif
