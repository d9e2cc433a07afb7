/* Joining tokens, and walking lists of them. Device code is built with this same file. */
#ifndef SLEY_DETAIL_LIST_H
#define SLEY_DETAIL_LIST_H

#define SLEY_JOIN_(a, b) SLEY_JOIN_NOW_(a, b)
#define SLEY_JOIN_NOW_(a, b) a##b
#define SLEY_TEXT_(...) #__VA_ARGS__
#define SLEY_OPEN_(...) __VA_ARGS__

/* The number of arguments, from 1 to 9. */
#define SLEY_COUNT_(...) SLEY_TENTH_(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SLEY_TENTH_(a, b, c, d, e, f, g, h, i, tenth, ...) tenth

/* Gives the macro all but the first 32 arguments, unexpanded, and with the prefix pasted to the first of them. */
#define SLEY_AFTER_32_(macro, prefix, nothing, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, \
                       p17, p18, p19, p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32, p33, ...)      \
    macro(prefix##p33, nothing##__VA_ARGS__)

/* Takes a list of 32 tuples (class, ...), and expands to class(job, ...) for each in turn. */
#define SLEY_EACH_(job, parameters) SLEY_EACH_OPENED_(job, SLEY_OPEN_ parameters)
#define SLEY_EACH_OPENED_(...) SLEY_EACH_OF_(__VA_ARGS__)
/* clang-format off */
#define SLEY_EACH_OF_(job, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16,      \
                      p17, p18, p19, p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32)  \
    SLEY_FOUR_(job, p1, p2, p3, p4)     SLEY_FOUR_(job, p5, p6, p7, p8)                                \
    SLEY_FOUR_(job, p9, p10, p11, p12)  SLEY_FOUR_(job, p13, p14, p15, p16)                            \
    SLEY_FOUR_(job, p17, p18, p19, p20) SLEY_FOUR_(job, p21, p22, p23, p24)                            \
    SLEY_FOUR_(job, p25, p26, p27, p28) SLEY_FOUR_(job, p29, p30, p31, p32)
#define SLEY_FOUR_(job, a, b, c, d) SLEY_ONE_(job, a) SLEY_ONE_(job, b) SLEY_ONE_(job, c) SLEY_ONE_(job, d)
/* clang-format on */
#define SLEY_ONE_(job, tuple) SLEY_ONE_OPENED_(job, SLEY_OPEN_ tuple)
#define SLEY_ONE_OPENED_(...) SLEY_ONE_OF_(__VA_ARGS__)
#define SLEY_ONE_OF_(job, class, ...) class(job, __VA_ARGS__)
#define SLEY_AS_NOTHING_(...)

#endif
