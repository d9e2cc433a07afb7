/* Ordinary C gives the host compiler's answers on every device. */
#include "corpus.h"
#include "support.h"

TEST(each_function_of_the_corpus_agrees_with_the_host)
{
#define NAME_OF(name) #name,
    static const char *const names[] = {CORPUS(NAME_OF)};
    double got[FUNCTIONS][6] = {0};
    int wrong = 0;
    sley_array results = sley_wrap(got, FUNCTIONS, LENGTH(*got));
    assert_ok(run_corpus(results.extent, results));
    assert_ok(sley_destroy(&results));
    for (int which = 0; which < FUNCTIONS; which++) {
        for (int n = 0; n < LENGTH(*got); n++) {
            if (got[which][n] != run_function(which, n)) {
                print_error("%s(%d) is %.17g, and %.17g on the host\n", names[which], n, got[which][n],
                            run_function(which, n));
                wrong++;
            }
        }
    }
    assert_int_equal(wrong, 0);
}

RUN_TESTS(CASE(each_function_of_the_corpus_agrees_with_the_host))
