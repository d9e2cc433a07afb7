#include "support.h"

#include <unistd.h>

enum { SKIPPED = 77 };

_Thread_local int errors_heard;

const sley_index awkward_sizes[] = {0, 1, 3, 4, 5, 15, 16, 17, 127, 128, 129, 1023, 1024, 1025, 300007};

static uint64_t seed = 20260101;

static void count_error(sley_status status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
    errors_heard++;
}

void skip_all(const char *reason)
{
    printf("skipped: %s\n", reason);
    exit(SKIPPED);
}

static bool is_present(const char *backend)
{
    for (int k = 0; sley_list_device(k); k++)
        if (strncmp(sley_list_device(k), backend, strlen(backend)) == 0)
            return true;
    return false;
}

void start_tests(void)
{
    const char *const device = getenv("SLEY_DEVICE"), *const chosen_seed = getenv("SLEY_TEST_SEED");
    if (chosen_seed)
        seed = strtoull(chosen_seed, NULL, 10);
    sley_set_default_handler((sley_handler){count_error, NULL});
    if (device && strcmp(device, "cuda") == 0 && !is_present("cuda"))
        skip_all("there is no CUDA GPU");
    if (device && strcmp(device, "opencl") == 0 && !is_present("opencl"))
        skip_all("there is no OpenCL device");
    sley_must(sley_wait());
    printf("device %s (%s), SLEY_TEST_SEED=%ju\n", sley_device_name(), sley_device_description(), seed);
}

void check_ok(sley_status status, const char *file, int line)
{
    if (status != SLEY_OK) {
        print_error("%s\n", sley_error());
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" is not in \"%s\"\n", part, text);
        _fail(file, line);
    }
}

void check_fails(sley_status expected, const char *text, sley_status status, const char *file, int line)
{
    if (status != expected || errors_heard != 1) {
        print_error("expected '%s' once, but got '%s' and %d errors: %s\n", sley_status_text(expected),
                    sley_status_text(status), errors_heard, sley_error());
        _fail(file, line);
    }
    check_contains(sley_error(), text, file, line);
}

sley_index random_below(sley_index limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (sley_index)(seed >> 24) % limit;
}

void random_bytes(void *bytes, size_t size)
{
    for (size_t k = 0; k < size; k++)
        ((unsigned char *)bytes)[k] = (unsigned char)(random_below(1LL << 40) >> 32);
}

bool on(const char *backend)
{
    return strncmp(sley_device_name(), backend, strlen(backend)) == 0;
}

bool on_pocl(void)
{
    return on("opencl") && strstr(sley_device_description(), "pthread");
}

static uint64_t seen_to_device, seen_to_host;

void forget_moves(void)
{
    seen_to_device = sley_counter(SLEY_BYTES_TO_DEVICE);
    seen_to_host = sley_counter(SLEY_BYTES_TO_HOST);
}

void check_moved(uint64_t to_device, uint64_t to_host, const char *file, int line)
{
    _assert_int_equal(sley_counter(SLEY_BYTES_TO_DEVICE) - seen_to_device, on("cpu") ? 0 : to_device, file, line);
    _assert_int_equal(sley_counter(SLEY_BYTES_TO_HOST) - seen_to_host, on("cpu") ? 0 : to_host, file, line);
    forget_moves();
}

static FILE *heard;
static int real_stderr;

void start_hearing_stderr(void)
{
    heard = tmpfile();
    real_stderr = dup(STDERR_FILENO);
    assert_true(heard && real_stderr >= 0 && fflush(stderr) == 0 && dup2(fileno(heard), STDERR_FILENO) >= 0);
}

const char *stop_hearing_stderr(void)
{
    static char text[1 << 16];
    assert_true(fflush(stderr) == 0 && dup2(real_stderr, STDERR_FILENO) >= 0 && close(real_stderr) == 0);
    assert_int_equal(fseek(heard, 0, SEEK_SET), 0);
    text[fread(text, 1, sizeof text - 1, heard)] = '\0';
    assert_int_equal(fclose(heard), 0);
    return text;
}

void *allocate(sley_index bytes)
{
    void *const memory = calloc(1, (size_t)bytes + 1);
    if (!memory)
        abort();
    return memory;
}

sley_array resident(sley_array wrap)
{
    assert_ok(sley_make_resident(wrap));
    return wrap;
}

sley_array counting(sley_extent extent)
{
    const sley_array array = sley_create_as(sley_type_of(int), extent);
    const sley_index count = sley_count(array);
    int *const host = allocate(count * (sley_index)sizeof *host);
    for (int k = 0; k < count; k++)
        host[k] = k;
    assert_ok(sley_upload(array, host, count));
    free(host);
    return array;
}

void check_ints(sley_array view, const int *expected, sley_index count, const char *file, int line)
{
    int *const host = allocate(count * (sley_index)sizeof *host);
    check_ok(sley_download(host, count, view), file, line);
    _assert_int_equal((uint64_t)sley_count(view), (uint64_t)count, file, line);
    for (sley_index k = 0; k < count; k++) {
        if (host[k] != expected[k]) {
            print_error("element %ld is %d, not %d\n", k, host[k], expected[k]);
            _fail(file, line);
        }
    }
    free(host);
}

void destroy_each(sley_array *arrays, int count)
{
    for (int k = 0; k < count; k++)
        assert_ok(sley_destroy(&arrays[k]));
}

sley_index position_of(sley_array view, sley_index k)
{
    sley_index position = view.offset;
    for (int axis = view.extent.rank - 1; axis >= 0; axis--) {
        position += k % view.extent.size[axis] * view.stride[axis];
        k /= view.extent.size[axis];
    }
    return position;
}

sley_extent random_axes(int rank)
{
    sley_extent axes = {rank, {0}};
    for (int k = 0; k < rank; k++) {
        const sley_index other = random_below(k + 1);
        axes.size[k] = axes.size[other];
        axes.size[other] = k;
    }
    return axes;
}

sley_array random_view(sley_array array, sley_extent extent)
{
    const sley_array turned = sley_transpose(array);
    bool may_turn = random_below(3) == 0;
    for (int axis = 0; axis < extent.rank; axis++)
        may_turn &= turned.extent.size[axis] >= extent.size[axis];
    sley_array view = may_turn ? turned : array;
    for (int axis = 0; axis < extent.rank; axis++) {
        const sley_index size = view.extent.size[axis], count = extent.size[axis];
        const sley_index step = 2 * count <= size && random_below(4) == 0 ? 2 : 1, reach = (count - 1) * step;
        const sley_index low = count > 0 ? random_below(size - reach) : 0;
        view = count > 0 && random_below(4) == 0 ? sley_slice(view, axis, low + reach, count, -step)
                                                 : sley_slice(view, axis, low, count, step);
    }
    assert_ok(sley_status_of(view));
    return view;
}

void skip_without_library(sley_status status)
{
    if (status == SLEY_ERROR_UNSUPPORTED && strstr(sley_error(), "install the package"))
        skip_because(sley_error());
    assert_ok(status);
}
