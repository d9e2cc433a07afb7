/* Lower and upper bounds, with their code for the CPU. */
#include "algorithm/access.h"
#include "algorithm/index/index.h"
#include "algorithm/keys.h"
#include "base/util.h"

#include <sley/sort.h>

enum { TOGETHER = 16 };

typedef struct job {
    sly_access positions, sorted, wanted;
    sly_key_order order;
    sley_index count; /* of the sorted keys */
    bool is_upper;
} job;

static job job_of(const sly_computation *computation)
{
    const sly_operand *const operands = computation->operands;
    return (job){
        sly_access_of(&operands[SLY_TARGET], 0), sly_access_of(&operands[SLY_ORIGIN], 0),
        sly_access_of(&operands[SLY_WANTED], 0), sly_key_order_of(operands[SLY_WANTED].view.type, false, false),
        sly_length(&operands[SLY_ORIGIN]),       computation->mode};
}

SLEY_INLINE_ uint64_t key_at(const job *work, const sly_access *keys, sley_index k, sley_index size)
{
    return sly_key_of(sly_bits_at(sly_address_of(keys, k), 0, size), &work->order);
}

static inline bool is_before_bound(uint64_t key, uint64_t wanted, bool is_upper)
{
    return is_upper ? key <= wanted : key < wanted;
}

/* Only the checking device can afford to read all the sorted keys. */
static sley_status search_plainly(const sly_computation *computation)
{
    const job work = job_of(computation);
    const sley_index size = work.wanted.type.size;
    for (sley_index k = 1; k < work.count; k++)
        if (key_at(&work, &work.sorted, k, size) < key_at(&work, &work.sorted, k - 1, size))
            return sly_fail(SLEY_ERROR_CHECK, "the sorted keys are not ascending: key %jd is below key %jd", k, k - 1);
    for (sley_index k = 0, count = sly_length(&computation->operands[SLY_WANTED]); k < count; k++) {
        sly_range left = {0, work.count};
        while (left.begin < left.end) {
            const sley_index middle = left.begin + (left.end - left.begin) / 2;
            if (is_before_bound(key_at(&work, &work.sorted, middle, size), key_at(&work, &work.wanted, k, size),
                                work.is_upper))
                left.begin = middle + 1;
            else
                left.end = middle;
        }
        sly_write_position(&work.positions, k, left.begin);
    }
    return SLEY_OK;
}

/* Several searches go in step, so that their misses in the cache overlap. */
SLEY_INLINE_ void search_together(const job *work, sly_range numbers, bool is_upper, sley_index size)
{
    const sley_index count = numbers.end - numbers.begin;
    uint64_t wanted[TOGETHER];
    sley_index found[TOGETHER] = {0};
    for (sley_index k = 0; k < count; k++)
        wanted[k] = key_at(work, &work->wanted, numbers.begin + k, size);
    for (sley_index candidates = work->count + 1; candidates > 1; candidates -= candidates / 2)
        for (sley_index k = 0; k < count; k++)
            found[k] += candidates / 2 &
                        -(sley_index)is_before_bound(key_at(work, &work->sorted, found[k] + candidates / 2 - 1, size),
                                                     wanted[k], is_upper);
    for (sley_index k = 0; k < count; k++)
        sly_write_position(&work->positions, numbers.begin + k, found[k]);
}

static void search_some(const void *shared, sly_range numbers)
{
    const job *const work = shared;
    for (; numbers.begin < numbers.end; numbers.begin += TOGETHER) {
        const sly_range some = {numbers.begin, sly_min(numbers.begin + TOGETHER, numbers.end)};
        if (work->is_upper)
            SLY_FOR_SIZE(work->wanted.type.size, search_together, work, some, true);
        else
            SLY_FOR_SIZE(work->wanted.type.size, search_together, work, some, false);
    }
}

static sley_status search_on_cpu(const sly_computation *computation)
{
    const job work = job_of(computation);
    const sley_index count = sly_length(&computation->operands[SLY_WANTED]);
    sly_share_work(search_some, &work, count, 256 * count);
    return SLEY_OK;
}

static const sly_algorithm algorithm = {search_plainly, search_on_cpu, sly_plan_search, 1U << SLY_TARGET,
                                        1U << SLY_ORIGIN | 1U << SLY_WANTED};

static sley_status find_bounds(const char *name, const sley_array *positions, const sley_array *sorted,
                               const sley_array *wanted, bool is_upper)
{
    sly_call call = SLY_CALL(name);
    sly_computation search = {&algorithm, .mode = is_upper};
    sly_add_argument(&call, positions, "positions", SLY_REPLACES);
    sly_add_argument(&call, sorted, "sorted", SLY_READS);
    sly_add_argument(&call, wanted, "wanted", SLY_READS);
    if (sly_begin_call(&call)) {
        sly_require_real(&call, SLY_ORIGIN);
        sly_require_same_type(&call, SLY_WANTED, SLY_ORIGIN);
        sly_require_positions(&call, SLY_TARGET, sly_count_of(&call, SLY_ORIGIN));
        sly_require_count(&call, SLY_TARGET, sly_count_of(&call, SLY_WANTED));
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_WANTED) > 0) {
        search.operands[SLY_TARGET] = sly_operand_of(&call, SLY_TARGET);
        search.operands[SLY_ORIGIN] = sly_input_of(&call, SLY_ORIGIN);
        search.operands[SLY_WANTED] = sly_input_of(&call, SLY_WANTED);
        sly_compute(&call, &search);
    }
    return sly_end_call(&call);
}

sley_status sley_lower_bound(sley_array positions, sley_array sorted, sley_array wanted)
{
    return find_bounds(__func__, &positions, &sorted, &wanted, false);
}

sley_status sley_upper_bound(sley_array positions, sley_array sorted, sley_array wanted)
{
    return find_bounds(__func__, &positions, &sorted, &wanted, true);
}
