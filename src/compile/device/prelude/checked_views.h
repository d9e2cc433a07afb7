/* Accesses on CUDA when bounds are checked. emit.c gives each sley_site a number that stands for its file and line. */
#define sley_at(...) sley_checked_at(sley_here, sley_site, __VA_ARGS__)
#define sley_record(records, index) sley_checked_record(sley_here, sley_site, records, index)
