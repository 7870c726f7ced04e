#include "opencl/runtime/device.h"

#include "base/memory.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

typedef struct device_list {
    cl_device_id ids[MAX_DEVICES];
    size_t count;
} device_list;

__attribute__((weak)) void on_compile_event(compile_event event, const device *target) {
    (void)event, (void)target;
}

__attribute__((weak)) void on_programs_foretold(device *target, const program_def *defs, size_t count) {
    (void)target, (void)defs, (void)count;
}

// A property that the driver will not tell stays zero or empty.
#define ASK(id, property, answer) (void)clGetDeviceInfo((id), (property), sizeof(answer), &(answer), NULL)

static bool is_usable(cl_device_id id) {
    cl_bool available = CL_FALSE;
    cl_bool compiles = CL_FALSE;
    char language[256] = "";
    ASK(id, CL_DEVICE_AVAILABLE, available);
    ASK(id, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    ASK(id, CL_DEVICE_OPENCL_C_VERSION, language);
    return available && compiles && strcmp(language, "OpenCL C 1.2") >= 0;
}

static device_list list_devices(void) {
    device_list list = {0};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return list;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < count && d < MAX_DEVICES && list.count < MAX_DEVICES; d++)
            if (is_usable(ids[d]))
                list.ids[list.count++] = ids[d];
    }
    return list;
}

// Some implementations claim every type at once; they run on the CPU.
static cl_device_type type_of(cl_device_id id) {
    cl_device_type type = 0;
    ASK(id, CL_DEVICE_TYPE, type);
    return type & CL_DEVICE_TYPE_CPU ? CL_DEVICE_TYPE_CPU : type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
}

// A GPU with its own memory beats one that shares the host's, which beats the rest; then units times clock decides.
static double merit(cl_device_id id) {
    cl_uint units = 0;
    cl_uint megahertz = 0;
    cl_bool shares_memory = CL_TRUE;
    ASK(id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    ASK(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    ASK(id, CL_DEVICE_HOST_UNIFIED_MEMORY, shares_memory);
    const int rank = type_of(id) != CL_DEVICE_TYPE_GPU ? 0 : shares_memory ? 1 : 2;
    return 1e12 * rank + (double)units * megahertz;
}

static size_t default_index(const device_list *list) {
    size_t best = 0;
    for (size_t i = 1; i < list->count; i++)
        if (merit(list->ids[i]) > merit(list->ids[best]))
            best = i;
    return best;
}

static prill_device_info describe(const device_list *list, size_t index) {
    cl_device_id id = list->ids[index];
    prill_device_info info = {.size = sizeof info, .is_default = index == default_index(list)};
    cl_platform_id platform = NULL;
    cl_uint float_width = 0;
    ASK(id, CL_DEVICE_NAME, info.name);
    ASK(id, CL_DRIVER_VERSION, info.driver);
    ASK(id, CL_DEVICE_MAX_COMPUTE_UNITS, info.compute_units);
    ASK(id, CL_DEVICE_GLOBAL_MEM_SIZE, info.memory_bytes);
    ASK(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, float_width);
    ASK(id, CL_DEVICE_PLATFORM, platform);
    (void)clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info.platform, info.platform, NULL);
    const cl_device_type type = type_of(id);
    info.kind = type == CL_DEVICE_TYPE_CPU ? "cpu" : type == CL_DEVICE_TYPE_GPU ? "gpu" : "accelerator";
    info.lanes = type != CL_DEVICE_TYPE_CPU || float_width < 4 ? 1 : float_width < 16 ? 8 : 16;
    return info;
}

size_t prill_device_count(void) {
    return list_devices().count;
}

static prill_status check_index(const device_list *list, size_t index, prill_error *error) {
    if (index >= list->count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no OpenCL device %zu, only %zu in all; see `prill devices`",
                    index, list->count);
    return PRILL_OK;
}

prill_status prill_device_describe(size_t index, prill_device_info *info, prill_error *error) {
    const device_list list = list_devices();
    TRY(check_index(&list, index, error));
    const prill_device_info described = describe(&list, index);
    return write_sized(info, &described, error);
}

// A greater number is part of a name, such as 4090.
static bool is_index(const char *choice) {
    char *end;
    return choice && strtoul(choice, &end, 10) < MAX_DEVICES && end != choice && !*end;
}

static prill_status choose(const device_list *list, const char *choice, size_t *index, prill_error *error) {
    if (!list->count)
        return FAIL(error, PRILL_SYSTEM_FAILURE, NO_DEVICE_ADVICE);
    *index = default_index(list);
    if (!choice)
        return PRILL_OK;
    *index = strtoul(choice, NULL, 10);
    if (is_index(choice))
        return check_index(list, *index, error);
    for (*index = 0; *index < list->count; ++*index) {
        const prill_device_info info = describe(list, *index);
        if (strcasestr(info.name, choice) || strcasestr(info.platform, choice))
            return PRILL_OK;
    }
    return FAIL(error, PRILL_BAD_INPUT, "no OpenCL device has \"%s\" in its name; see `prill devices`", choice);
}

prill_status device_in_turn(const char *choice, uint32_t turn, size_t *index, prill_error *error) {
    const device_list list = list_devices();
    TRY(choose(&list, choice, index, error));
    if (is_index(choice))
        return PRILL_OK;
    const prill_device_info chosen = describe(&list, *index);
    size_t alike[MAX_DEVICES], count = 0;
    for (size_t k = 0; k < list.count; k++) {
        const prill_device_info other = describe(&list, k);
        if (strcmp(other.name, chosen.name) == 0 && strcmp(other.platform, chosen.platform) == 0)
            alike[count++] = k;
    }
    *index = count ? alike[turn % count] : *index;
    return PRILL_OK;
}

static void take_device(const device_list *list, size_t index, uint32_t lanes, device *opened) {
    opened->id = list->ids[index];
    opened->info = describe(list, index);
    opened->is_cpu = type_of(opened->id) == CL_DEVICE_TYPE_CPU;
    if (lanes)
        opened->info.lanes = lanes;
    ASK(opened->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, opened->max_buffer_bytes);
    on_compile_event(DEVICE_OPENED, opened);
}

prill_status device_adopt(cl_command_queue queue, uint32_t lanes, device *opened, prill_error *error) {
    *opened = (device){0};
    device_list own = {.count = 1};
    cl_context context;
    cl_command_queue_properties properties;
    const char *doing = "asking about the given queue";
    TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof *own.ids, own.ids, NULL), doing, error);
    TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL), doing, error);
    TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL), doing, error);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE || !is_usable(own.ids[0]))
        return FAIL(error, PRILL_BAD_INPUT, "the given queue must be in order, on a device that compiles OpenCL C 1.2");
    take_device(&own, 0, lanes, opened);
    TRY_CL(clRetainContext(context), "taking up the given queue", error);
    opened->context = context;
    TRY_CL(clRetainCommandQueue(queue), "taking up the given queue", error);
    opened->queue = queue;
    return PRILL_OK;
}

prill_status device_open(const char *choice, uint32_t lanes, device *opened, prill_error *error) {
    *opened = (device){0};
    const device_list list = list_devices();
    size_t index;
    TRY(choose(&list, choice, &index, error));
    take_device(&list, index, lanes, opened);
    cl_platform_id platform = NULL;
    ASK(opened->id, CL_DEVICE_PLATFORM, platform);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    return device_connect(opened, properties, error);
}

prill_status device_connect(device *opened, const cl_context_properties *properties, prill_error *error) {
    cl_int code;
    opened->queue = NULL;
    opened->context = clCreateContext(properties, 1, &opened->id, NULL, NULL, &code);
    TRY_CL(code, "making a context", error);
    opened->queue = clCreateCommandQueue(opened->context, opened->id, 0, &code);
    TRY_CL(code, "making a queue", error);
    return PRILL_OK;
}

void device_close(device *opened) {
    profile_discard(opened);
    if (opened->queue) {
        clFinish(opened->queue);
        clReleaseCommandQueue(opened->queue);
    }
    if (opened->context)
        clReleaseContext(opened->context);
    free(opened->outbox);
    *opened = (device){0};
}

prill_status device_open_for(const prill_world_def *def, device *opened, prill_error *error) {
    return def->opencl_queue ? device_adopt(def->opencl_queue, def->lanes, opened, error)
                             : device_open(def->device, def->lanes, opened, error);
}

bool is_pocl(const device *target) {
    return strcmp(target->info.platform, "Portable Computing Language") == 0;
}
