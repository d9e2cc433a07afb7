/* Finds two indices that touch one element, of which at least one writes it. Each index runs once, so it is enough to
 * remember one earlier toucher of each element: its writer, if it has one. */
#include "backend/check/checked_launch.h"
#include "base/util.h"

/* A cell is 0, or these flags, then 1 more than that index's number, and then a tile's count of phases. While an index
 * runs, the cells that it has touched hold the number of the touch instead. */
enum { WRITTEN = 1, PARTIAL = 2, RUNNING = 4, ATOMIC = 8, WRITTEN_BY_TILE = 16, FLAG_BITS = 5, PHASE_SHIFT = 44 };

static sley_index number_in(uint64_t cell)
{
    return (sley_index)((cell & (((uint64_t)1 << PHASE_SHIFT) - 1)) >> FLAG_BITS) - 1;
}

static uint64_t *cell_at(const sly_region *region, sley_index byte)
{
    return &region->cells[(byte - region->bytes.begin) >> region->granule_log];
}

static const unsigned char *old_bytes(const sly_checked_launch *checked, const sly_touch *touch)
{
    return touch->size <= (sley_index)sizeof touch->old ? (const unsigned char *)&touch->old
                                                        : (const unsigned char *)checked->saved.data + touch->old;
}

/* Of up to 8 bytes. The usual sizes are spelled out, as a call of memcpy would take most of an index's time. */
static uint64_t word_at(const unsigned char *bytes, sley_index size)
{
    uint64_t word = 0;
    uint32_t half;
    if (size == sizeof half)
        return *(uint32_t *)memcpy(&half, bytes, sizeof half);
    if (size == sizeof word)
        return *(uint64_t *)memcpy(&word, bytes, sizeof word);
    while (size-- > 0)
        word = word << 8 | bytes[size];
    return word;
}

static bool has_changed(const sly_checked_launch *checked, const sly_touch *touch)
{
    const unsigned char *const bytes = checked->region_of[touch->parameter]->data + touch->byte;
    return touch->size <= (sley_index)sizeof touch->old
               ? word_at(bytes, touch->size) != touch->old
               : memcmp(bytes, old_bytes(checked, touch), (size_t)touch->size) != 0;
}

void sly_note_touch(sly_checked_launch *checked, const sly_touch *touch)
{
    const sly_region *const region = checked->region_of[touch->parameter];
    uint64_t *const cell = cell_at(region, touch->byte);
    if (*cell & RUNNING) {
        sly_touch *const earlier = (sly_touch *)(void *)checked->touches.data + (*cell >> FLAG_BITS);
        earlier->is_partial &= touch->is_partial;
        earlier->plain_uses++;
        earlier->was_changed |= has_changed(checked, earlier);
        if (!earlier->was_changed) { /* a write belongs to the last touch before the change */
            earlier->site = touch->site;
            earlier->parameter = touch->parameter;
        }
        return;
    }
    const uint64_t tag = (checked->touches.size / sizeof *touch) << FLAG_BITS | RUNNING;
    const bool fits = touch->size <= (sley_index)sizeof touch->old;
    sly_touch *const added = (void *)sly_text_extend(&checked->touches, sizeof *added);
    if (added)
        *added = (sly_touch){touch->site,
                             touch->byte,
                             touch->size,
                             touch->parameter,
                             touch->is_partial,
                             false,
                             1,
                             *cell,
                             fits ? word_at(region->data + touch->byte, touch->size) : checked->saved.size};
    if (!fits)
        sly_text_add_bytes(&checked->saved, region->data + touch->byte, (size_t)touch->size);
    *cell = tag;
}

/* Whether this index has changed a byte that an earlier one changed. */
static bool writes_again(const sly_checked_launch *checked, const sly_touch *touch)
{
    const sly_region *const region = checked->region_of[touch->parameter];
    const unsigned char *const old = old_bytes(checked, touch);
    const unsigned char *const original = region->before + (touch->byte - region->bytes.begin);
    for (sley_index k = 0; k < touch->size; k++)
        if (old[k] != original[k] && old[k] != region->data[touch->byte + k])
            return true;
    return false;
}

void sly_note_atomic(sly_checked_launch *checked, const unsigned char *address)
{
    sly_touch *const touches = (sly_touch *)(void *)checked->touches.data;
    for (size_t k = checked->touches.size / sizeof *touches; k-- > 0;) {
        sly_region *const region = checked->region_of[touches[k].parameter];
        if ((uintptr_t)address - (uintptr_t)(region->data + touches[k].byte) < (uintptr_t)touches[k].size) {
            touches[k].plain_uses--;
            region->has_atomics = true;
            return;
        }
    }
}

void sly_hash_touches(sly_checked_launch *checked)
{
    const sly_touch *const touches = (const sly_touch *)(void *)checked->touches.data;
    for (size_t k = 0; k < checked->touches.size / sizeof *touches; k++) {
        const sly_touch *const touch = &touches[k];
        const sly_region *const region = checked->region_of[touch->parameter];
        if (!region->struct_size && has_changed(checked, touch))
            checked->tile.hash_of_writes +=
                sly_hash(region->data + touch->byte, (size_t)touch->size) * (uint64_t)(2 * touch->byte + 1);
    }
}

void sly_forget_touches(const sly_checked_launch *checked)
{
    const sly_touch *const touches = (const sly_touch *)(void *)checked->touches.data;
    for (size_t k = 0; k < checked->touches.size / sizeof *touches; k++)
        *cell_at(checked->region_of[touches[k].parameter], touches[k].byte) = touches[k].cell;
}

/* Of two that don't conflict, the cell keeps the one that more could conflict with. Returns the flags of the earlier
 * one as this index must see them, or 0 if there is none. */
static uint64_t update_cell(const sly_checked_launch *checked, const sly_touch *touch, uint64_t mine)
{
    uint64_t *const cell = cell_at(checked->region_of[touch->parameter], touch->byte);
    uint64_t earlier = touch->cell;
    const bool is_of_my_tile =
        earlier && number_in(earlier) / checked->job->threads == checked->number / checked->job->threads;
    if (is_of_my_tile && earlier >> PHASE_SHIFT != mine >> PHASE_SHIFT) { /* a barrier stands between them */
        *cell = mine | (earlier & (WRITTEN | WRITTEN_BY_TILE) ? WRITTEN_BY_TILE : 0);
        return 0;
    }
    if (!is_of_my_tile && (earlier & WRITTEN_BY_TILE))
        earlier |= WRITTEN;
    const bool keeps_earlier = earlier && !(mine & WRITTEN) && (earlier & (WRITTEN | ATOMIC)) != ATOMIC;
    *cell = keeps_earlier ? touch->cell : mine | (earlier & WRITTEN_BY_TILE);
    return earlier;
}

bool sly_find_race(sly_checked_launch *checked)
{
    const sly_touch *const touches = (const sly_touch *)(void *)checked->touches.data;
    const uint64_t me = checked->tile.phase << PHASE_SHIFT | (uint64_t)(checked->number + 1) << FLAG_BITS;
    for (size_t k = 0; k < checked->touches.size / sizeof *touches; k++) {
        const sly_touch *const touch = &touches[k];
        const bool writes = touch->was_changed || has_changed(checked, touch);
        const uint64_t mine =
            me | (writes ? WRITTEN : 0) | (touch->is_partial ? PARTIAL : 0) | (touch->plain_uses <= 0 ? ATOMIC : 0);
        const uint64_t earlier = touch->cell ? update_cell(checked, touch, mine) : 0;
        if (!touch->cell)
            *cell_at(checked->region_of[touch->parameter], touch->byte) = mine;
        if (writes && checked->job->launch.kernel->tile[0] > 0 && !checked->tile.site) {
            checked->meeting = (sly_meeting){*touch, -1, checked->number, false, true};
            return true;
        }
        if (!earlier || !((mine | earlier) & WRITTEN) || (mine & earlier & ATOMIC))
            continue;

        const bool is_certain =
            !((mine | earlier) & PARTIAL) || (!((mine | earlier) & ATOMIC) && writes_again(checked, touch));
        if (is_certain || !checked->has_doubt)
            checked->meeting = (sly_meeting){*touch, number_in(earlier), checked->number, earlier & WRITTEN, writes};
        checked->has_doubt = true;
        if (is_certain)
            return true;
    }
    return false;
}

sley_index sly_toucher_of(const sly_checked_launch *checked, const sly_region *region, sley_index byte)
{
    enum { LARGEST_FIELD = 8 };
    byte -= region->struct_size ? (byte - region->bytes.begin) % region->struct_size : 0;
    bool has_records = false;
    for (int k = 0; k < checked->job->launch.kernel->parameter_count; k++)
        has_records |= checked->region_of[k] == region && checked->job->launch.kernel->parameters[k].record;
    uint64_t cell = *cell_at(region, byte);
    for (sley_index size = 2; !cell && has_records && size <= LARGEST_FIELD; size *= 2)
        cell = *cell_at(region, byte - (byte - region->bytes.begin) % size);
    return number_in(cell);
}

/* A write that leaves the value as it was looks like a read. */
static const char *verb_for(const sly_checked_launch *checked, const sly_touch *touch, bool writes)
{
    const int use = checked->job->launch.kernel->parameters[touch->parameter].use;
    if (writes)
        return "writes";
    return use == SLEY_USE_IN_ ? "reads" : "reads, rewrites or points to";
}

sley_status sly_explain_race(sly_checked_launch *checked)
{
    const sly_meeting meeting = checked->meeting;
    const sly_touch *const second = &meeting.touch;
    const sly_job *const job = checked->job;
    sly_touch first = {.parameter = second->parameter};
    if (meeting.first < 0)
        return sly_fail(SLEY_ERROR_CHECK, "%s: %s is written outside a phase", second->site,
                        sly_describe_element(job, second->parameter, second->byte, second->size).text);
    size_t count;
    const sly_touch *const touches = sly_list_touches(checked, meeting.first, &count);
    for (size_t k = 0; k < count; k++) {
        const bool may_write = job->launch.kernel->parameters[touches[k].parameter].use != SLEY_USE_IN_;
        if (touches[k].byte == second->byte &&
            checked->region_of[touches[k].parameter] == checked->region_of[second->parameter] &&
            (meeting.first_writes ? may_write : !first.site))
            first = touches[k];
    }
    const bool is_alias = first.parameter != second->parameter;
    return sly_fail(SLEY_ERROR_CHECK, "%s: a race: index %s %s %s, which index %s %s%s%s%s%s", second->site,
                    sly_describe_numbered(job, meeting.second).text, verb_for(checked, second, meeting.second_writes),
                    sly_describe_element(job, second->parameter, second->byte, second->size).text,
                    sly_describe_numbered(job, meeting.first).text, verb_for(checked, &first, meeting.first_writes),
                    is_alias ? " through " : "", is_alias ? job->views[first.parameter].name.text : "",
                    first.site ? " at " : "", first.site ? first.site : "");
}
