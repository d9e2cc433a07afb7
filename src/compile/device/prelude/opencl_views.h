/* The accesses that views.cl spells out. emit.c gives each sley_site a number that stands for its file and line. */
#define sley_at(...) SLEY_AT_8_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define SLEY_AT_8_(view, i0, i1, i2, i3, i4, i5, i6, i7, ...) SLEY_AT(sley_site, view, i0, i1, i2, i3, i4, i5, i6, i7)
#define sley_record(records, index) SLEY_RECORD_AT(SLEY_CHECKER, sley_site, records, index)
