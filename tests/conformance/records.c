/* Record arrays, against plain structs on the host. */
#include "common_kernels.h"
#include "record_kernels.h"
#include "support.h"

typedef item1 item; /* all four have one plain layout */

enum { MOST = 2200 };

static sley_type item_type(sley_index k)
{
    const sley_type types[] = {sley_record_type(item1), sley_record_type(item8), sley_record_type(item32),
                               sley_record_type(item1024), sley_type_of(item)};
    return types[k];
}

static item random_item(void)
{
    item made = {(uint8_t)random_below(256), (int32_t)random_below(1000000), .weight = (double)random_below(1000)};
    for (int k = 0; k < 12; k++) {
        made.parts[k / 6].code = (int16_t)random_below(30000);
        made.parts[k / 6].grid[k / 3 % 2][k % 3] = (float)random_below(1000);
    }
    return made;
}

static void assert_items(sley_array array, const item *expected)
{
    static item got[2 * MOST];
    assert_ok(sley_download(got, LENGTH(got), array));
    for (sley_index k = 0; k < sley_count(array); k++) {
        assert_true(got[k].flag == expected[k].flag && got[k].id == expected[k].id &&
                    got[k].weight == expected[k].weight);
        for (int p = 0; p < 2; p++) {
            assert_int_equal(got[k].parts[p].code, expected[k].parts[p].code);
            assert_memory_equal(got[k].parts[p].grid, expected[k].parts[p].grid, sizeof got->parts->grid);
        }
    }
}

static sley_array random_items(sley_type type, sley_index count, item *model)
{
    const sley_array array = sley_create_as(type, sley_dims(count));
    for (sley_index k = 0; k < count; k++)
        model[k] = random_item();
    assert_ok(sley_upload(array, model, count));
    return array;
}

TEST(each_scalar_lies_where_the_layout_says)
{
    item model[9];
    static _Alignas(8) uint8_t raw[2][8 * sizeof(item)];
    sley_array items = random_items(item_type(1), 9, model), full = sley_create_records(item8, 16);
    assert_true(sley_block_count(items) == 2 && sley_padded_count(items) == 16 && sley_block_count(full) == 2);
    assert_int_equal(sley_block_count(sley_slice(items, 0, 1, 7, 1)), 1);
    assert_ok(sley_download(raw, sizeof raw, sley_raw_blocks(items)));
    for (size_t k = 0; k < 9; k++) {
        assert_int_equal(raw[k / 8][k % 8], model[k].flag);
        assert_memory_equal(&raw[k / 8][offsetof(item, id) * 8 + k % 8 * 4], &model[k].id, 4);
        assert_memory_equal(&raw[k / 8][offsetof(item, parts[1].grid[1][0]) * 8 + k % 8 * 4],
                            &model[k].parts[1].grid[1][0], 4);
    }

    sley_array wrapped = sley_wrap_records(item8, raw, 9);
    const sley_array ids = sley_field_view(wrapped, item8, id);
    raw[1][offsetof(item, id) * 8 + 4] = 77; /* padding, which nothing may visit */
    assert_ok(increase(ids.extent, ids, 1));
    raw[0][3] = model[3].flag = 200;
    assert_ok(sley_host_changed(sley_field_view(sley_project(wrapped, 3), item8, flag)));
    for (int k = 0; k < 9; k++)
        model[k].id++;
    assert_items(wrapped, model);
    assert_ok(sley_destroy(&wrapped));
    assert_int_equal(raw[1][offsetof(item, id) * 8 + 4], 77);
    assert_ok(sley_destroy(&items));
    assert_ok(sley_destroy(&full));
}

static void work_on_both(sley_array view, item *model)
{
    const sley_index width = view.block_width;
    assert_ok((width == 1    ? work_on_item1
               : width == 8  ? work_on_item8
               : width == 32 ? work_on_item32
                             : work_on_item1024)(view.extent, view));
    for (sley_index i = 0; i < sley_count(view); i++) {
        item *const one = &model[position_of(view, i)];
        part *const turned = &one->parts[i % 2];
        one->id += (int32_t)i + one->flag;
        one->weight = turned->grid[1][2];
        turned->grid[1][2] = turned->grid[0][0];
        turned->grid[0][0] = (float)one->weight;
    }
}

static void change_both(sley_array view, item *model, sley_array other, const item *other_model, sley_index action)
{
    const item one = random_item();
    const sley_array from = random_view(other, view.extent), ids = sley_field_view(view, item1, id);
    if (action == 0)
        work_on_both(view, model);
    else
        assert_ok(action == 1   ? sley_copy(view, from)
                  : action == 2 ? sley_fill_with(view, &one)
                  : action == 3 ? sley_fill(view, 0)
                  : action == 4 ? sley_fill(ids, 258)
                                : increase(ids.extent, ids, 5));
    for (sley_index k = 0; action > 0 && k < sley_count(view); k++) {
        item *const target = &model[position_of(view, k)];
        if (action < 4)
            *target = action == 1 ? other_model[position_of(from, k)] : action == 2 ? one : (item){0};
        else
            target->id = action == 4 ? 258 : target->id + 5;
    }
}

TEST(kernels_copies_and_fills_take_any_view_at_any_width)
{
    static item model[MOST], other_model[MOST];
    static const sley_index sizes[] = {0, 1, 7, 8, 9, 31, 32, 33, 1023, 1025, 2179};
    for (int round = 0; round < 4 * LENGTH(sizes); round++) {
        const sley_index count = sizes[round / 4];
        sley_array items = random_items(item_type(round % 4), count, model);
        sley_array other = random_items(item_type(random_below(5)), count, other_model);
        for (sley_index step = 0; step < 18; step++) {
            change_both(step < 6 ? items : random_view(items, sley_dims(random_below(count + 1))), model, other,
                        other_model, (step * 5 + 1) % 6);
            assert_items(items, model);
        }
        assert_ok(sley_copy(other, items));
        assert_items(other, model);
        assert_ok(sley_destroy(&items));
        assert_ok(sley_destroy(&other));
    }
}

TEST(an_overlapping_copy_erases_a_record)
{
    item model[4];
    for (int form = 0; form < 4; form++) {
        sley_array items = random_items(item_type(form), 4, model);
        assert_ok(sley_copy(sley_slice(items, 0, 0, 3, 1), sley_slice(items, 0, 1, 3, 1)));
        assert_ok(sley_resize(&items, 3));
        assert_items(items, model + 1);
        assert_ok(sley_destroy(&items));
    }
}

TEST(records_grow_and_new_ones_are_zero)
{
    static item model[MOST];
    for (int form = 0; form < 4; form++) {
        sley_array items = random_items(item_type(form), 45, model),
                   more = random_items(item_type(4 - form), 100, model + 70);
        const sley_array beyond = sley_project(items, 36);
        assert_ok(sley_resize(&items, 35));
        assert_fails(SLEY_ERROR_RANGE, "reaches to record 36", sley_fill(beyond, 0));
        assert_int_equal(sley_block_count(beyond), -1);
        assert_ok(sley_resize(&items, 70));
        memset(model + 35, 0, 35 * sizeof *model);
        assert_ok(sley_append(&items, more));
        assert_ok(sley_set(items, &model[0], 169));
        model[169] = model[0];
        assert_items(items, model);
        assert_int_equal(sley_count(items), 170);
        assert_ok(sley_destroy(&items));
        assert_ok(sley_destroy(&more));
    }
}

TEST(kernels_reach_any_record_and_mix_widths)
{
    item from_model[70], to_model[70];
    sley_array from = random_items(item_type(2), 70, from_model), to = random_items(item_type(1), 70, to_model);
    sley_array order = sley_create_records(item1, 70), spread = sley_create_records(item32, 140),
               numbers = counting(sley_dims(70));
    assert_ok(sley_copy(sley_field_view(order, item1, id), numbers));
    assert_ok(sley_launch_at(gather, sley_dims(3), sley_dims(60), sley_slice(to, 0, 2, 68, 1), from, order));
    for (int i = 3; i < 63; i++)
        to_model[i + 2].id = from_model[69 - i].id;
    assert_items(to, to_model);
    assert_ok(scatter(from.extent, spread, from));
    assert_items(sley_project(sley_transpose(sley_reshape(spread, sley_dims(70, 2))), 0), from_model);
    sley_array *const all[] = {&from, &to, &order, &spread, &numbers};
    for (int k = 0; k < LENGTH(all); k++)
        assert_ok(sley_destroy(all[k]));
}

SLEY_RECORD(huge, 2, field(int8_t, tag), field(int32_t, table, 90, 90))
SLEY_RECORD(tiny, 64, field(uint8_t, bytes, 3))

TEST(the_largest_and_smallest_records_convert)
{
    static huge large[2][5];
    static tiny small[2][1000];
    random_bytes(large[0], sizeof large[0]);
    random_bytes(small[0], sizeof small[0]);
    sley_array a = sley_create_records(huge, 5), b = sley_create_records(tiny, 10, 100);
    assert_ok(sley_upload(a, large[0], 5));
    assert_ok(sley_upload(b, small[0], 1000));
    assert_ints(sley_field_view(sley_slice(a, 0, 3, 2, 1), huge, table[89][88]), large[0][3].table[89][88],
                large[0][4].table[89][88]);
    assert_ok(sley_download(large[1], 5, a));
    assert_ok(sley_download(small[1], 1000, sley_transpose(b)));
    for (int k = 0; k < 5; k++)
        assert_true(large[1][k].tag == large[0][k].tag &&
                    memcmp(large[1][k].table, large[0][k].table, sizeof large[0][k].table) == 0);
    for (int k = 0; k < 1000; k++)
        assert_memory_equal(&small[1][k], &small[0][k % 10 * 100 + k / 10], sizeof(tiny));
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&b));
}

TEST(bad_uses_of_records_are_refused)
{
    item model[9];
    sley_span span;
    sley_array items = random_items(item_type(2), 9, model), plain = sley_zeros(item, 9),
               parts = sley_create_records(part, 9);
    const volatile int two = 2;
    assert_fails(SLEY_ERROR_RANGE, "indices 0 to 9, but argument item has 9 records",
                 work_on_item32(sley_dims(10), items));
    assert_fails(SLEY_ERROR_RANGE, "indices -1 to 0",
                 sley_launch_at(work_on_item32, sley_dims(-1), sley_dims(2), items));
    assert_fails(SLEY_ERROR_TYPE, "item32 of width 32, but the parameter is of record item8",
                 work_on_item8(items.extent, items));
    assert_fails(SLEY_ERROR_TYPE, "holds a struct", work_on_item32(plain.extent, plain));
    assert_fails(SLEY_ERROR_TYPE, "must be each() or records()", take_plain(items.extent, items));
    assert_fails(SLEY_ERROR_TYPE, "record part", sley_copy(items, parts));
    assert_fails(SLEY_ERROR_LAYOUT, "sley_raw_blocks", sley_access(&span, items, SLEY_READ));
    assert_array_fails(SLEY_ERROR_TYPE, "not records", sley_field_view(plain, item32, id));
    assert_array_fails(SLEY_ERROR_TYPE, "the field is of record part", sley_field_view(items, part, code));
    assert_array_fails(SLEY_ERROR_RANGE, "no int16_t at byte", sley_field_view(items, item32, parts[two].code));
    assert_items(items, model);
    assert_ok(sley_destroy(&items));
    assert_ok(sley_destroy(&plain));
    assert_ok(sley_destroy(&parts));
}

/* clang-format off */
SLEY_CODE(
    SLEY_RECORD(ion, 4, field(double, mass), field(double, charge))
    SLEY_RECORD(same_ion, 4, field(double, mass), field(double, charge))
    SLEY_RECORD(swapped_ion, 4, field(double, charge), field(double, mass))
    SLEY_RECORD(beam, 4, nested(ion, ions, 2))
    SLEY_RECORD(swapped_beam, 4, nested(swapped_ion, ions, 2))

    SLEY_KERNEL(ionise, (i), each(ion, one))
    {
        sley_field(one, charge) += 1;
    }
)
/* clang-format on */

TEST(records_match_by_their_fields_names)
{
    sley_array ions = sley_create_records(ion, 1), same = sley_create_records(same_ion, 1);
    sley_array swapped = sley_create_records(swapped_ion, 1);
    sley_array beams = sley_create_records(beam, 1), swapped_beams = sley_create_records(swapped_beam, 1);
    ion got;
    assert_ok(ionise(same.extent, same));
    assert_ok(sley_copy(ions, same));
    assert_ok(sley_get(&got, ions, 0));
    assert_true(got.mass == 0 && got.charge == 1);
    assert_fails(SLEY_ERROR_TYPE, "field 0 is mass in one, and charge in the other", sley_copy(swapped, ions));
    assert_fails(SLEY_ERROR_TYPE, "field 0 is", sley_append(&swapped, ions));
    assert_fails(SLEY_ERROR_TYPE, "field 0 is", ionise(swapped.extent, swapped));
    assert_array_fails(SLEY_ERROR_TYPE, "field 0 is", sley_field_view(swapped, ion, mass));
    assert_fails(SLEY_ERROR_TYPE, "their fields differ", sley_copy(swapped_beams, beams));
    destroy_all(ions, same, swapped, beams, swapped_beams);
}

RUN_TESTS(CASE(records_match_by_their_fields_names), CASE(an_overlapping_copy_erases_a_record),
          CASE(the_largest_and_smallest_records_convert), CASE(each_scalar_lies_where_the_layout_says),
          CASE(kernels_copies_and_fills_take_any_view_at_any_width), CASE(records_grow_and_new_ones_are_zero),
          CASE(kernels_reach_any_record_and_mix_widths), CASE(bad_uses_of_records_are_refused))
