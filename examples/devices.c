/* Lists the devices, best first, says why any backend has none, and opens the default device. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

int main(void) {
    const weft_device_info *info = NULL;
    for (size_t i = 0; (info = weft_device_at(i)) != NULL; i++)
        printf("%s: %s, %.1f GiB\n", info->selector, info->name, (double)info->memory_bytes / (1 << 30));

    const weft_backend_info *backend = NULL;
    for (size_t i = 0; (backend = weft_backend_at(i)) != NULL; i++)
        if (backend->status != WEFT_OK)
            printf("%s has no device: %s\n", backend->name, backend->reason);

    /* NULL means $WEFT_DEVICE, else the best. "gpu", "cpu" or "opencl:1" would choose. */
    weft_device *device = NULL;
    if (weft_device_open(NULL, 0, &device) != WEFT_OK) {
        fprintf(stderr, "%s\n", weft_last_error());
        return EXIT_FAILURE;
    }
    printf("The default device is %s.\n", weft_device_describe(device)->selector);
    weft_device_release(device);
    return EXIT_SUCCESS;
}
