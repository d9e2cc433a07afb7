/* Structured .npy files. tests/scripts/numpy_files.py checks their layouts against NumPy. */
#include "npy_records.h"
#include "npy_files.h"

SLEY_RECORD(wide_triple, 32, field(int32_t, a), field(float, b), field(int64_t, c))
SLEY_RECORD(renamed, 8, field(int32_t, x), field(float, b), field(int64_t, c))
SLEY_RECORD(gappy, 1, field(uint8_t, flag), field(int32_t, id), field(uint8_t, last))

static const char zeros[200];

TEST(fields_are_found_by_name)
{
    static const char data[] = "\0\0\0\0\0\0\1\2"
                               "pad"
                               "\0\0\x20\x40"
                               "\7\0\0\0";
    triple element;
    (void)write_npy(1, dict_of("[('c', '>i8'), ('', '|V3'), (u'b', '<f4',), (\"a\", '<i4', ()),]", "()"), data, 19);
    sley_array loaded = removing_file(sley_load_npy_records(triple, path()));
    assert_true(sley_same_type(loaded.type, sley_record_type(triple)));
    assert_ok(sley_get(&element, loaded));
    assert_true(element.a == 7 && element.b == 2.5F && element.c == 258);
    assert_ok(sley_destroy(&loaded));
}

TEST(a_view_of_records_loads_at_any_width_under_its_own_names)
{
    triple host[40], back[11];
    for (int k = 0; k < LENGTH(host); k++)
        host[k] = (triple){k, (float)k / 2, -k};
    sley_array all = sley_wrap(host, LENGTH(host)), records = sley_create_records(triple, LENGTH(host));
    assert_ok(sley_copy(records, all));
    assert_ok(sley_save_npy(path(), sley_slice(records, 0, 37, LENGTH(back), -3)));
    sley_array loaded = sley_load_npy_records(wide_triple, path());
    assert_ok(sley_download(back, LENGTH(back), loaded));
    for (int k = 0; k < LENGTH(back); k++)
        assert_memory_equal(&back[k], &host[37 - 3 * k], sizeof(triple));
    assert_array_fails(SLEY_ERROR_TYPE, "has a field 'a', which record renamed lacks",
                       sley_load_npy_records(renamed, path()));

    assert_ok(sley_save_npy(path(), sley_slice(sley_field_view(records, triple, a), 0, 6, 4, 1)));
    sley_array column = removing_file(sley_load_npy(path()));
    assert_ints(column, 6, 7, 8, 9);
    destroy_all(all, records, loaded, column);
}

TEST(padding_is_saved_as_zeros)
{
    char contents[256];
    sley_array records = sley_create_records(gappy, 1);
    assert_ok(sley_fill(sley_raw_blocks(records), 1));
    assert_ok(sley_save_npy(path(), records));
    FILE *const file = fopen(path(), "rb");
    assert_non_null(file);
    assert_int_equal(fread(contents, 1, sizeof contents, file), 192 + sizeof(gappy));
    assert_memory_equal(contents + 192, "\1\0\0\0\1\1\1\1\1\0\0\0", sizeof(gappy));
    assert_contains(contents + 10, "[('flag', '|u1'), ('', '|V3'), ('id', '<i4'), ('last', '|u1'), ('', '|V3')]");
    assert_true(fclose(file) == 0 && remove(path()) == 0);
    assert_ok(sley_destroy(&records));
}

TEST(a_mismatch_names_the_field)
{
    static const struct {
        sley_status status;
        const char *text, *descr;
    } files[] = {
        {SLEY_ERROR_TYPE, "holds double, but record station needs a structured array", "'<f8'"},
        {SLEY_ERROR_TYPE, "lacks the field 'probes' of record station", "[('flag', '|u1')]"},
        {SLEY_ERROR_TYPE, "lacks the field 'home.x'", "[('home', [])]"},
        {SLEY_ERROR_TYPE, "has a field 'fla', which record station lacks", "[('fla', '|u1')]"},
        {SLEY_ERROR_TYPE, "has a field 'probes.it\\'s'", "[('probes', [('it\\'s', '|u1')], (2,))]"},
        {SLEY_ERROR_TYPE, "the field 'probes.grid' has double in", "[('probes', [('grid', '<f8', (2, 3))], (2,))]"},
        {SLEY_ERROR_TYPE, "'probes.grid' has shape (3, 2) in", "[('probes', [('grid', '<f4', (3, 2))], (2,))]"},
        {SLEY_ERROR_TYPE, "but (1) in record station", "[('home', [('x', '<f8')])]"},
        {SLEY_ERROR_TYPE, "the field 'year' has text of type '<U4'", "[('year', '<U4')]"},
        {SLEY_ERROR_TYPE, "the field 'year' has Python objects", "[('year', '|O')]"},
        {SLEY_ERROR_TYPE, "the field 'year' has fields of its own", "[('year', [('x', '<u2')])]"},
        {SLEY_ERROR_TYPE, "but fields of its own in record station", "[('home', '|V8')]"},
        {SLEY_ERROR_FORMAT, "has the field 'flag' twice", "[('flag', '|u1'), ('flag', '|u1')]"},
        {SLEY_ERROR_FORMAT, "padding such as '|V4'", "[('', '<i4')]"},
        {SLEY_ERROR_FORMAT, "padding such as '|V4'", "[('', '|V-4')]"},
        {SLEY_ERROR_FORMAT, "a comma or a bracket", "[('flag', '|u1') ('year', '<u2')]"},
        {SLEY_ERROR_UNSUPPORTED, "the limit of 1 MiB", "[('', '|V99999999999999999999')]"},
    };
    for (int k = 0; k < LENGTH(files); k++) {
        (void)write_npy(1, dict_of(files[k].descr, "(1,)"), zeros, sizeof zeros);
        assert_array_fails(files[k].status, files[k].text, sley_load_npy_records(station, path()));
    }
    (void)write_npy(1, dict_of("[('x', '<f8', (1,)), ('', '|V93')]", "(2,)"), zeros, sizeof zeros);
    assert_array_fails(SLEY_ERROR_FORMAT, "has 200 bytes of data, but shape (2) of single needs 202",
                       removing_file(sley_load_npy_records(single, path())));
}

TEST(what_no_header_can_describe_is_refused)
{
    sley_array plain = sley_create(triple, 0), deep = sley_create_records(woods, 0);
    assert_fails(SLEY_ERROR_UNSUPPORTED, "copy it to an array of records", sley_save_npy(path(), plain));
    assert_fails(SLEY_ERROR_UNSUPPORTED, "the limit is 1 MiB", sley_save_npy(path(), deep));
    assert_array_fails(SLEY_ERROR_TYPE, "use sley_record_type", sley_load_npy_as(plain.type, path()));
    assert_int_equal(access(path(), F_OK), -1);
    destroy_all(plain, deep);
}

RUN_TESTS(CASE(fields_are_found_by_name), CASE(a_view_of_records_loads_at_any_width_under_its_own_names),
          CASE(padding_is_saved_as_zeros), CASE(a_mismatch_names_the_field),
          CASE(what_no_header_can_describe_is_refused))
