// prill devices
#include "base/error.h"
#include "cli/command.h"
#include "cli/json.h"

static json_t *device_as_json(size_t index, const prill_device_info *device) {
    return json_pack("{sI so so so ss sI sI sI sb}", "index", (json_int_t)index, "name", json_from_text(device->name),
                     "platform", json_from_text(device->platform), "driver", json_from_text(device->driver), "kind",
                     device->kind, "compute_units", (json_int_t)device->compute_units, "lanes",
                     (json_int_t)device->lanes, "memory_bytes", (json_int_t)device->memory_bytes, "default",
                     device->is_default);
}

static void print_device(size_t index, const prill_device_info *device) {
    printf("%zu  %s%s\n", index, device->name, device->is_default ? "  (default)" : "");
    printf("   %s, %u compute units, %u lanes, %.1f GiB; %s %s\n", device->kind, device->compute_units, device->lanes,
           (double)device->memory_bytes / (1 << 30), device->platform, device->driver);
}

static prill_status list_devices(const options *given, prill_error *error) {
    const size_t count = prill_device_count();
    if (!count)
        fputs("prill: there is no OpenCL device, so only the reference back end can run. Install your GPU's OpenCL "
              "driver, or pocl-opencl-icd for the CPU.\n",
              stderr);
    json_t *list = given->json ? json_array() : NULL;
    for (size_t index = 0; index < count; index++) {
        prill_device_info device = {.size = sizeof device};
        const prill_status status = prill_device_describe(index, &device, error);
        if (status != PRILL_OK) {
            json_decref(list);
            return status;
        }
        if (given->json)
            list = json_with_item(list, device_as_json(index, &device));
        else
            print_device(index, &device);
    }
    return given->json ? json_print(json_pack("{so}", "devices", list), error) : PRILL_OK;
}

const command devices_command = {
    .name = "devices",
    .operand = "",
    .summary = "List the OpenCL devices, and mark the default.",
    .example = "prill devices",
    .options = (const char *const[]){"json", NULL},
    .perform = list_devices,
};
