/* Host memory runs out while a device is being opened. A process opens it only once, so each try is a child's, and this
 * process never uses Sley. */
#include "inject.h"
#include "runtime/device/current.h"
#include "support.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MET_NO_FAULT = 78, PATIENCE = 60 };

/* The device's drivers and compilers when nothing fails. A fault must not cost it any. */
static char *software;

static const char *current_software(void)
{
    sly_device *device;
    sley_must(sly_current_device(&device));
    return device->facts.software;
}

static int open_unharmed(fault_plan plan)
{
    (void)plan;
    start_tests();
    (void)snprintf(software, sizeof(((sly_device_facts *)0)->software), "%s", current_software());
    return EXIT_SUCCESS;
}

static void count_error(sley_status status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
    errors_heard++;
}

static int open_with_fault(fault_plan plan)
{
    int value = 7;
    sley_set_default_handler((sley_handler){count_error, NULL});
    injected = (injection){.plan = plan, .is_armed = true};
    const sley_status status = sley_use_device(getenv("SLEY_DEVICE"));
    injected.is_armed = false;
    if (injected.faults[HOST_MEMORY] == 0)
        return MET_NO_FAULT;
    if (errors_heard != (status != SLEY_OK) || (status != SLEY_OK && status != SLEY_ERROR_MEMORY)) {
        printf("it gave '%s' and %d errors: %s\n", sley_status_text(status), errors_heard, sley_error());
        return EXIT_FAILURE;
    }
    sley_must(sley_use_device(getenv("SLEY_DEVICE")));
    if (strcmp(current_software(), software) != 0) {
        printf("it has %s, and not %s\n", current_software(), software);
        return EXIT_FAILURE;
    }
    sley_array cell = sley_create(int);
    sley_must(sley_set(cell, &value));
    value = 0;
    sley_must(sley_get(&value, cell));
    sley_must(sley_destroy(&cell));
    return value == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The child's exit is an ordinary one, so that the sanitizer looks for leaks. */
static int in_child(int (*job)(fault_plan), fault_plan plan)
{
    int status = -1;
    (void)fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE);
        exit(job(plan));
    }
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(opening_a_device_survives_any_failed_allocation)
{
    int number = 1;
    for (int result; (result = in_child(open_with_fault, (fault_plan){ONCE, HOST_MEMORY, number})) != MET_NO_FAULT;
         number++)
        if (result != EXIT_SUCCESS)
            fail_msg("allocation %d failed, and the child ended with %d", number, result);
    assert_true(number > 1);
    print_message("%d allocations failed in turn\n", number - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(opening_a_device_survives_any_failed_allocation)};
    software = mmap(NULL, sizeof(sly_device_facts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const int result = software == MAP_FAILED ? EXIT_FAILURE : in_child(open_unharmed, (fault_plan){0});
    return result == EXIT_SUCCESS ? cmocka_run_group_tests(tests, NULL, NULL) : result;
}
