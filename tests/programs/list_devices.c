/* Prints each device that is present, and its description. */
#include <sley/sley.h>
#include <stdio.h>

int main(void)
{
    for (int k = 0; sley_list_device(k); k++) {
        sley_must(sley_use_device(sley_list_device(k)));
        printf("%s: %s\n", sley_device_name(), sley_device_description());
    }
}
