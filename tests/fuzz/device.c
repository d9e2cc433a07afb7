/* Names of devices, as SLEY_DEVICE and sley_use_device take them, held against a regular expression. */
#include "fuzz.h"

#include "runtime/device/device.h"

#include <regex.h>

static regex_t grammar;

/* The drivers are not under test, so their devices are hidden. */
__attribute__((constructor)) static void start(void)
{
    require(setenv("CUDA_VISIBLE_DEVICES", "", 1) == 0 && setenv("OCL_ICD_VENDORS", "/dev/null", 1) == 0);
    require(regcomp(&grammar, "^(cpu|check|(cuda|opencl)(:[0-9]{1,6})?)$", REG_EXTENDED | REG_NOSUB) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *const name = string_of(data, size);
    sly_device *device = NULL;
    const sley_status status = sly_open_by_name(name, &device);
    const bool is_name = regexec(&grammar, name, 0, NULL, 0) == 0;
    if (status == SLEY_OK) {
        require(is_name && strncmp(device->name, name, strcspn(name, ":")) == 0);
    } else {
        require(status == SLEY_ERROR_NO_DEVICE && !device && strcmp(name, "cpu") != 0);
        require(strstr(sly_cause(), is_name ? "is not available" : "is no device's name"));
    }
    free(name);
    return 0;
}
