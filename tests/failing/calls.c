// cmake/tests.cmake wraps each function that a line starting with WRAP names. Contexts and programs are made once and
// then shared, since that is nearly all of the time that a short run takes.
#include "calls.h"

#include "base/hash.h"
#include "support/scratch.h"

#include <CL/cl.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct holding {
    const void *thing;
    const char *maker;
} holding;

typedef struct shared_program {
    uint64_t key; // of its source and its options
    cl_program built;
} shared_program;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static call_watch *watched;
static _Thread_local bool is_inside; // this file's own allocations pass untouched
static ARRAY(holding) held;
static cl_context shared_context;
static shared_program programs[48];
static size_t program_count;

static bool enter(void) {
    if (is_inside)
        return false;
    pthread_mutex_lock(&lock);
    is_inside = watched != NULL;
    if (!is_inside)
        pthread_mutex_unlock(&lock);
    return is_inside;
}

static void leave(void) {
    is_inside = false;
    pthread_mutex_unlock(&lock);
}

static void must(prill_status status) {
    if (status != PRILL_OK)
        abort();
}

// A driver that does not say what it is has every program compiled again, in the form for any driver.
static bool is_spared(cl_uint property) {
    return !is_long_run() &&
           (property == CL_DEVICE_PLATFORM || property == CL_PLATFORM_NAME || property == CL_DRIVER_VERSION);
}

static bool fails(call_kind kind, const char *name) {
    if (!enter())
        return false;
    const bool is_doomed = watched->kind == kind && ++watched->calls == watched->doomed;
    if (watched->kind == kind && !watched->doomed) {
        void *stack[64];
        const size_t depth = (size_t)backtrace(stack, COUNT_OF(stack));
        must(ARRAY_PUSH(watched->paths, hash_bytes(stack, depth * sizeof *stack, 0), NULL));
    }
    if (is_doomed)
        watched->failed = name;
    leave();
    if (is_doomed)
        errno = ENOMEM;
    return is_doomed;
}

static void *hold(void *thing, const char *maker) {
    if (thing && enter()) {
        must(ARRAY_PUSH(held, ((holding){thing, maker}), NULL));
        leave();
    }
    return thing;
}

// What the C library has allocated by itself is not among them.
static void let_go(const void *thing) {
    if (!enter())
        return;
    size_t i = held.count;
    while (i && held.items[i - 1].thing != thing)
        i--;
    if (i)
        held.items[i - 1] = held.items[--held.count];
    leave();
}

void calls_watch(call_watch *watch) {
    held.count = 0;
    watched = watch;
}

const char *calls_release(void) {
    pthread_mutex_lock(&lock);
    watched = NULL;
    pthread_mutex_unlock(&lock);
    return held.count ? held.items[0].maker : NULL;
}

static void *refuse(cl_int *code) {
    if (code)
        *code = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names, and lists of parameters
// clang-format off
#define WRAP(name, type, parameters) \
    __typeof__(name) __real_##name; \
    type __wrap_##name parameters
#define WRAP_ALLOCATOR(name, parameters, arguments) \
    WRAP(name, void *, parameters) { return fails(ALLOCATION, #name) ? NULL : hold(__real_##name arguments, #name); }
#define WRAP_CALL(name, parameters, arguments) \
    WRAP(name, cl_int, parameters) { return fails(OPENCL_CALL, #name) ? CL_OUT_OF_RESOURCES : __real_##name arguments; }
#define WRAP_QUERY(name, subject) \
    WRAP(name, cl_int, (subject a, cl_uint b, size_t c, void *d, size_t *e)) { return !is_spared(b) && fails(OPENCL_CALL, #name) ? CL_OUT_OF_RESOURCES : __real_##name(a, b, c, d, e); }
#define WRAP_MAKER(name, parameters, arguments) \
    WRAP(name, void *, parameters) { return fails(OPENCL_CALL, #name) ? refuse(code) : hold(__real_##name arguments, #name); }
#define WRAP_RELEASE(name, type) WRAP(name, cl_int, (type thing)) { let_go(thing); return __real_##name(thing); }
#define EVENTS cl_uint waits, const cl_event *awaited, cl_event *event
#define SAME_EVENTS waits, awaited, event

WRAP_ALLOCATOR(malloc, (size_t a), (a))
WRAP_ALLOCATOR(calloc, (size_t a, size_t b), (a, b))
WRAP_ALLOCATOR(aligned_alloc, (size_t a, size_t b), (a, b))

WRAP_QUERY(clGetPlatformInfo, cl_platform_id)
WRAP_QUERY(clGetDeviceInfo, cl_device_id)
WRAP_CALL(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
WRAP_CALL(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e), (a, b, c, d, e))
WRAP_CALL(clGetKernelWorkGroupInfo, (cl_kernel a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f), (a, b, c, d, e, f))
WRAP_CALL(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
WRAP_CALL(clEnqueueNDRangeKernel, (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d, const size_t *e, const size_t *f, EVENTS), (a, b, c, d, e, f, SAME_EVENTS))
WRAP_CALL(clEnqueueReadBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, EVENTS), (a, b, c, d, e, f, SAME_EVENTS))
WRAP_CALL(clEnqueueWriteBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, EVENTS), (a, b, c, d, e, f, SAME_EVENTS))
WRAP_CALL(clEnqueueCopyBuffer, (cl_command_queue a, cl_mem b, cl_mem c, size_t d, size_t e, size_t f, EVENTS), (a, b, c, d, e, f, SAME_EVENTS))
WRAP_CALL(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b))
WRAP_CALL(clFlush, (cl_command_queue a), (a))
WRAP_CALL(clFinish, (cl_command_queue a), (a))
WRAP_MAKER(clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *code), (a, b, c, code))
WRAP_MAKER(clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *code), (a, b, c, d, code))
WRAP_MAKER(clEnqueueMapBuffer, (cl_command_queue a, cl_mem b, cl_bool c, cl_map_flags d, size_t e, size_t f, EVENTS, cl_int *code), (a, b, c, d, e, f, SAME_EVENTS, code))
WRAP_RELEASE(clReleaseContext, cl_context)
WRAP_RELEASE(clReleaseCommandQueue, cl_command_queue)
WRAP_RELEASE(clReleaseMemObject, cl_mem)
WRAP_RELEASE(clReleaseKernel, cl_kernel)

WRAP(free, void, (void *block)) {
    let_go(block);
    __real_free(block);
}

WRAP(reallocarray, void *, (void *block, size_t count, size_t size)) {
    if (fails(ALLOCATION, "reallocarray"))
        return NULL;
    let_go(block);
    return hold(__real_reallocarray(block, count, size), "reallocarray");
}

WRAP(open_memstream, FILE *, (char **text, size_t *length)) {
    return fails(ALLOCATION, "open_memstream") ? NULL : __real_open_memstream(text, length);
}

WRAP(clEnqueueUnmapMemObject, cl_int, (cl_command_queue a, cl_mem b, void *mapped, EVENTS)) {
    if (fails(OPENCL_CALL, "clEnqueueUnmapMemObject"))
        return CL_OUT_OF_RESOURCES;
    let_go(mapped);
    return __real_clEnqueueUnmapMemObject(a, b, mapped, SAME_EVENTS);
}

WRAP(clCreateContext, cl_context, (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                   void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *code)) {
    if (fails(OPENCL_CALL, "clCreateContext"))
        return refuse(code);
    if (!shared_context)
        shared_context = __real_clCreateContext(properties, count, devices, notify, data, code);
    *code = clRetainContext(shared_context);
    return hold(shared_context, "clCreateContext");
}

typedef struct draft {
    char *source;
    cl_program built;
} draft;

// The caller gets a draft, which only the next three take.
WRAP(clCreateProgramWithSource, draft *, (cl_context context, cl_uint count, const char **sources, const size_t *lengths, cl_int *code)) {
    (void)context, (void)count, (void)lengths;
    if (fails(OPENCL_CALL, "clCreateProgramWithSource"))
        return refuse(code);
    draft *made = __real_calloc(1, sizeof *made);
    made->source = strdup(*sources);
    *code = CL_SUCCESS;
    return hold(made, "clCreateProgramWithSource");
}

WRAP(clBuildProgram, cl_int, (draft *program, cl_uint count, const cl_device_id *devices, const char *options)) {
    if (fails(OPENCL_CALL, "clBuildProgram"))
        return CL_OUT_OF_HOST_MEMORY;
    const uint64_t key = hash_bytes(program->source, strlen(program->source), hash_bytes(options, strlen(options), 0));
    size_t i = 0;
    while (i < program_count && programs[i].key != key)
        i++;
    if (i == COUNT_OF(programs))
        abort();
    cl_int code = CL_SUCCESS;
    if (i == program_count) {
        const char *source = program->source;
        programs[program_count++] = (shared_program){key, __real_clCreateProgramWithSource(shared_context, 1, &source, NULL, NULL)};
        code = __real_clBuildProgram(programs[i].built, count, devices, options, NULL, NULL);
    }
    program->built = programs[i].built;
    return code;
}

WRAP(clCreateKernel, cl_kernel, (const draft *program, const char *name, cl_int *code)) {
    return fails(OPENCL_CALL, "clCreateKernel") ? refuse(code) : hold(__real_clCreateKernel(program->built, name, code), "clCreateKernel");
}

WRAP(clReleaseProgram, cl_int, (draft *program)) {
    let_go(program);
    __real_free(program->source);
    __real_free(program);
    return CL_SUCCESS;
}

// These always fail, so that prill's cache of programs is neither read nor written.
WRAP(clCreateProgramWithBinary, cl_program, (void)) { return NULL; }
WRAP(clGetProgramInfo, cl_int, (void)) { return CL_OUT_OF_RESOURCES; }
WRAP(clGetProgramBuildInfo, cl_int, (void)) { return CL_OUT_OF_RESOURCES; }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
