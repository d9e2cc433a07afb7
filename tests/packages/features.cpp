// Uses each of the macros from C++, and prints the checks that fail.
#define GAIN 2
extern "C" { // as programs do with a header that they share with C
#include <sley/sley.h>
}

#include "kernels.h"

#include <array>
#include <complex>
#include <cstdio>
#include <vector>

#define CHECK(...) ((__VA_ARGS__) ? 0 : std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__))

enum class colour : uint16_t { red, green };

static_assert(sley_dims(2, size_t(3)).size[1] == 3 && sley_dims().rank == 0);
static_assert(sley_type_of(colour).scalar == SLEY_UINT16 && sley_type_of(const sley_double3).lanes == 3);
static_assert(sley_type_of(std::complex<double>).scalar == SLEY_COMPLEX128);
static_assert(sley_type_of(point).scalar == SLEY_STRUCT && sley_type_of(sley_float4).alignment == 16);

template <class T> static std::vector<T> contents(sley_array array)
{
    std::vector<T> host(static_cast<size_t>(sley_count(array)));
    sley_must(sley_download(host.data(), sley_count(array), array));
    return host;
}

template <class T> struct owner {
    sley_array array = sley_zeros(T);

    owner() = default;
    owner(std::initializer_list<T> host) : array(sley_create(T, host.size()))
    {
        sley_must(sley_upload(array, host.begin(), sley_count(array)));
    }
    owner(const owner &) = delete;
    ~owner()
    {
        sley_destroy(&array);
    }
    T first() const
    {
        return contents<T>(array)[0];
    }
};

static void host_calls()
{
    const std::array<double, 2> fixed = {1, 2};
    sley_array wrapped = sley_wrap(fixed.data(), fixed.size());
    CHECK((wrapped.flags & SLEY_ARRAY_READ_ONLY) && wrapped.type.scalar == SLEY_FLOAT64);
    sley_destroy(&wrapped);

    const owner<int64_t> numbers = {0, 0};
    const int64_t large = (int64_t(1) << 60) + 1;
    int64_t got = 0;
    sley_must(sley_fill(numbers.array, large));
    sley_must(sley_set(numbers.array, &got, 0U));
    sley_must(sley_get(static_cast<void *>(&got), numbers.array, 1));
    CHECK(got == large && numbers.first() == 0);
    sley_must(sley_upload(numbers.array, nullptr, 0));

    const sley_handler old = sley_use_handler({[](sley_status, const char *, void *) {}, nullptr});
    double wrong;
    CHECK(sley_get(&wrong, numbers.array, 0) == SLEY_ERROR_TYPE && sley_fill(numbers.array, 1.5F) != SLEY_OK);
    sley_use_handler(old);
}

static void views()
{
    float host[2][3] = {{0, 1, 4}, {0, 2, 9}};
    sley_array grid = sley_wrap(host, 2, 3);
    sley_must(sley_launch_at(sum_tails, sley_dims(1), sley_dims(1), grid, 0.5F));
    sley_destroy(&grid);
    CHECK(host[0][0] == 0 && host[1][0] == 25.5F);
}

static void reductions()
{
    const owner<sley_float2> points = {{3, 4}, {5, 12}, {0, 1}}, total;
    const owner<float> longest;
    const owner<unsigned char> least;
    const owner<int> visits;
    sley_log far = sley_create_log(sley_index, 3);
    sley_must(survey(points.array.extent, points.array, total.array, longest.array, least.array, visits.array, far));
    CHECK(total.first().y == 34 && std::abs(longest.first() - 13) < 1e-4F && least.first() == 7 && visits.first() == 3);
    sley_array found;
    sley_must(sley_read_log(&found, far));
    CHECK(contents<sley_index>(found) == std::vector<sley_index>{1});
    sley_destroy_log(&far);
}

static void tiles_and_algorithms()
{
    const owner<int> numbers = {1, 2, 3, 0}, kept = {0, 0, 0, 0}, last;
    const owner<int64_t> count;
    sley_must(sley_reduce(last.array, numbers.array, last_nonzero()));
    sley_must(reverse_tiles(numbers.array.extent, numbers.array));
    sley_must(sley_select_if(kept.array, count.array, numbers.array, numbers.array, above(20)));
    CHECK(last.first() == 3 && count.first() == 2 && contents<int>(numbers.array) == std::vector{1, 32, 23, 10});
}

static void records()
{
    const segment host[] = {{1, {{{0, 1}}, {{0, 2}}}}, {0, {{{0, 3}}, {{0, 4}}}}};
    sley_array from = sley_create_records(segment, 2), to = sley_create_records(segment, 2);
    sley_must(sley_upload(from, host, 2));
    sley_must(follow(to.extent, to, from));
    for (int k = 0; k < 2; k++)
        CHECK(contents<float>(sley_field_view(to, segment, ends[k].pos[0])) ==
              std::vector{host[1].ends[1 - k].pos[1], host[0].ends[1 - k].pos[1]});
    sley_destroy(&from);
    sley_destroy(&to);
}

// clang-format off
SLEY_CODE(
    SLEY_BUNDLE(scaling, in(int, 1, factors), value(int, shift))
    SLEY_BUNDLE(pairs, pointer(const int[2], rows), bundle(scaling, by))

    static int scaled(const sley_bundle(scaling) *by, int number, sley_index i)
    {
        return number * sley_at(by->factors, i) + by->shift;
    }

    SLEY_KERNEL(scale_pairs, (i), pointer(int, results), bundle(pairs, given))
    {
        results[i] = scaled(&given.by, given.rows[i][0] + given.rows[i][1], i);
    }
)
// clang-format on

static void pointers_and_bundles()
{
    const owner<int> numbers = {1, 2, 3, 4}, factors = {10, 100}, results = {0, 0};
    sley_must(scale_pairs(results.array.extent, results.array, {numbers.array, {factors.array, 5}}));
    CHECK(contents<int>(results.array) == std::vector{35, 705});
}

#ifdef __CUDACC__
#include "own_kernel.cuh"
#endif

int main()
{
#ifdef __CUDACC__
    beside_an_own_kernel();
#endif
    host_calls();
    views();
    reductions();
    tiles_and_algorithms();
    records();
    pointers_and_bundles();
    std::puts("done");
}
