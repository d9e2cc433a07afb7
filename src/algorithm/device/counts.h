// In the place of operators.h, for a kernel that only adds up counts.
typedef sley_count sley_total;
#define sley_neutral() ((sley_total)0)
#define sley_join(a, b) ((a) + (b))
