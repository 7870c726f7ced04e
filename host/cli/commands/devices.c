// prill devices
#include "base/error.h"
#include "cli/command.h"
#include "cli/json.h"
#include "opencl/runtime/device.h"

static json_t *device_as_json(size_t index, const prill_device_info *info) {
    return json_pack("{sI so so so ss sI sI sI sb}", "index", (json_int_t)index, "name", json_from_text(info->name),
                     "platform", json_from_text(info->platform), "driver", json_from_text(info->driver), "kind",
                     info->kind, "compute_units", (json_int_t)info->compute_units, "lanes", (json_int_t)info->lanes,
                     "memory_bytes", (json_int_t)info->memory_bytes, "default", info->is_default);
}

static void print_device(size_t index, const prill_device_info *info) {
    printf("%zu  %s%s\n", index, info->name, info->is_default ? "  (default)" : "");
    printf("   %s, %u compute units, %u lanes, %.1f GiB; %s %s\n", info->kind, info->compute_units, info->lanes,
           (double)info->memory_bytes / (1 << 30), info->platform, info->driver);
}

static prill_status list_devices(const options *given, prill_error *error) {
    const size_t count = prill_device_count();
    if (!count)
        fputs("prill: only the reference back end can run, because " NO_DEVICE_ADVICE "\n", stderr);
    json_t *list = given->json ? json_array() : NULL;
    for (size_t index = 0; index < count; index++) {
        prill_device_info info = {.size = sizeof info};
        const prill_status status = prill_device_describe(index, &info, error);
        if (status != PRILL_OK) {
            json_decref(list);
            return status;
        }
        if (given->json)
            list = json_with_item(list, device_as_json(index, &info));
        else
            print_device(index, &info);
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
