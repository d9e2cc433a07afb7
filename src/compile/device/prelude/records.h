/* Records in device code. The token pass reads this after <sley/detail/record_struct.h>; views.* have the types. */
#define SLEY_RECORD(name, width, ...)                                                                                  \
    SLEY_TAG_FIELDS_(name, width, SLEY_MEMBER_##__VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , , , , , , \
                     , , , )
#define SLEY_DEFINE_RECORD_(R, width, has_few_fields, fields) SLEY_DEFINE_STRUCT_(R, fields)
#define SLEY_SITE_PARAMETERS_
#define SLEY_SITE_ARGUMENTS_
#define SLEY_PLACE_TYPE_ sley_place
#define SLEY_PART_AT_ sley_part_at
#define SLEY_LANE_(T, part) (((sley_global T *)part.sley_native_block)[part.sley_native_lane])

#define sley_read(R, ref) SLEY_JOIN_(sley_read_, R)(ref)
#define sley_write(R, ref, ...) SLEY_JOIN_(sley_write_, R)(ref, __VA_ARGS__)
#define sley_unroll sley_native__Pragma("unroll")
