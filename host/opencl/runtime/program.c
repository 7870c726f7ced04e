#include "opencl/runtime/program.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "base/memory.h"
#include "opencl/runtime/cache.h"
#include "opencl/runtime/compiling.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const embedded_file kernel_files[];

enum { MAX_INCLUDES = 128 };

typedef struct splicer {
    FILE *out;
    const char *supplied, *chosen;
    const embedded_file *seen[MAX_INCLUDES];
    size_t seen_count;
} splicer;

static bool is_first_sight(splicer *source, const embedded_file *file) {
    for (size_t i = 0; i < source->seen_count; i++)
        if (source->seen[i] == file)
            return false;
    if (source->seen_count < MAX_INCLUDES)
        source->seen[source->seen_count++] = file;
    return true;
}

static void splice(splicer *source, const embedded_file *file);

static void splice_folder(splicer *source, const char *folder) {
    for (const embedded_file *file = kernel_files; file->name; file++)
        if (strncmp(file->name, folder, strlen(folder)) == 0)
            splice(source, file);
}

static void splice_chosen(splicer *source) {
    char name[128];
    int length;
    for (const char *rest = source->chosen; sscanf(rest, "%127s%n", name, &length) == 1; rest += length)
        if (embedded_find(kernel_files, name))
            splice(source, embedded_find(kernel_files, name));
}

// Drivers look for #include files on disk, so the embedded ones are written in place.
static void splice(splicer *source, const embedded_file *file) {
    if (!is_first_sight(source, file))
        return;
    fprintf(source->out, "#line 1 \"%s\"\n", file->name);
    int number = 1;
    for (const char *line = file->text; *line; number++) {
        const size_t length = strcspn(line, "\n");
        char name[128] = "";
        const bool includes = line[0] == '#' && sscanf(line, "#include \"%127[^\"]", name) == 1;
        const embedded_file *included = includes ? embedded_find(kernel_files, name) : NULL;
        const bool is_chosen = strcmp(name, "chosen") == 0;
        const bool is_folder = *name && name[strlen(name) - 1] == '/';
        if (included || is_folder || is_chosen || strcmp(name, "supplied") == 0) {
            if (included)
                splice(source, included);
            else if (is_folder)
                splice_folder(source, name);
            else if (is_chosen)
                splice_chosen(source);
            else
                fputs(source->supplied, source->out);
            fprintf(source->out, "#line %d \"%s\"\n", number + 1, file->name);
        } else {
            fprintf(source->out, "%.*s\n", (int)length, line);
        }
        line += length + (line[length] != '\0');
    }
}

static prill_status assemble(const char *file, splicer source, char **text, prill_error *error) {
    const embedded_file *top = embedded_find(kernel_files, file);
    if (!top)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "the kernel file %s is not built in", file);
    size_t length;
    source.out = open_memstream(text, &length);
    if (source.out)
        splice(&source, top);
    if (!source.out || fclose(source.out) != 0 || !*text)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory for the kernels' source");
    return PRILL_OK;
}

static prill_status explain_build(const device *target, cl_program program, prill_error *error) {
    size_t bytes = 0;
    char *log;
    (void)clGetProgramBuildInfo(program, target->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    TRY(ALLOCATE(log, bytes + 1, error));
    (void)clGetProgramBuildInfo(program, target->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_write(error, "does not compile for %s:\n%s", target->info.name, log);
    free(log);
    return PRILL_BAD_INPUT;
}

static prill_status compile(const device *target, const char *source, const char *options, cl_program *program,
                            prill_error *error) {
    cl_int code;
    *program = clCreateProgramWithSource(target->context, 1, &source, NULL, &code);
    TRY_CL(code, "reading the kernels", error);
    code = clBuildProgram(*program, 1, &target->id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return explain_build(target, *program, error);
    TRY_CL(code, "compiling the kernels", error);
    return PRILL_OK;
}

static uint64_t key_on(const prill_device_info *target, const char *source, const char *options) {
    const char *parts[] = {source, options, target->name, target->platform, target->driver};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = hash_bytes(parts[i], strlen(parts[i]), key);
    return key;
}

uint64_t kernels_key(const prill_device_info *target, const char *purpose) {
    uint64_t key = hash_bytes(&target->lanes, sizeof target->lanes, key_on(target, purpose, ""));
    for (const embedded_file *file = kernel_files; file->name; file++)
        key = hash_bytes(file->text, file->length, key);
    return key;
}

static prill_status load_or_compile(const device *target, const char *source, const char *options, cl_program *program,
                                    prill_error *error) {
    const uint64_t key = key_on(&target->info, source, options);
    *program = cache_load(target, key, options);
    if (*program)
        return PRILL_OK;
    prill_status status = compile(target, source, options, program, error);
    // LLVM deletes its temporary files at a Ctrl-C, even in a process that then goes on.
    if (status == PRILL_BAD_INPUT && error && strstr(error->message, "unable to rename temporary")) {
        clReleaseProgram(*program);
        status = compile(target, source, options, program, error);
    }
    TRY(status);
    cache_store(target, key, *program);
    return PRILL_OK;
}

static prill_status build(const device *target, const char *file, splicer parts, const char *options,
                          cl_program *program, prill_error *error) {
    *program = NULL;
    char all_options[1024];
    // Oclgrind 21.10 widens vectors of one-bit values wrongly, and only its optimiser makes them.
    const bool unoptimised = target->info.lanes > 1 && strcmp(target->info.platform, "Oclgrind") == 0;
    snprintf(all_options, sizeof all_options, "-cl-std=CL1.2 -w -DLANES=%u %s%s", target->info.lanes, options,
             unoptimised ? " -cl-opt-disable -DUNOPTIMISED" : "");
    char *source = NULL;
    prill_status status = assemble(file, parts, &source, error);
    on_compile_event(COMPILING_BEGINS, target);
    if (status == PRILL_OK)
        status = load_or_compile(target, source, all_options, program, error);
    on_compile_event(COMPILING_ENDS, target);
    free(source);
    return status;
}

prill_status program_build_around(const device *target, const char *file, const char *supplied, const char *options,
                                  cl_program *program, prill_error *error) {
    return build(target, file, (splicer){.supplied = supplied, .chosen = ""}, options, program, error);
}

prill_status program_build_choosing(const device *target, const char *file, const char *chosen, const char *options,
                                    cl_program *program, prill_error *error) {
    const prill_status status =
        build(target, file, (splicer){.supplied = "", .chosen = chosen}, options, program, error);
    if (status != PRILL_BAD_INPUT)
        return status;
    error_prefix(error, "%s. prill's own %s ", cache_advice(target).text, file);
    return PRILL_SYSTEM_FAILURE;
}

prill_status program_build(const device *target, const char *file, const char *options, cl_program *program,
                           prill_error *error) {
    return program_build_choosing(target, file, "", options, program, error);
}

void add_options(program_def *def, const char *format, ...) {
    const size_t length = strlen(def->options);
    va_list values;
    va_start(values, format);
    vsnprintf(def->options + length, sizeof def->options - length, format, values);
    va_end(values);
}

prill_status program_try(const device *target, const program_def *def, cl_program *program, prill_error *error) {
    return build(target, def->file, (splicer){.supplied = "", .chosen = def->chosen}, def->options, program, error);
}

prill_status program_kernel(cl_program program, const char *name, cl_kernel *kernel, prill_error *error) {
    cl_int code;
    *kernel = clCreateKernel(program, name, &code);
    TRY_CL(code, "making a kernel", error);
    return PRILL_OK;
}

prill_status fit_group_size(const device *target, cl_kernel kernel, size_t *size, prill_error *error) {
    size_t limit;
    TRY_CL(clGetKernelWorkGroupInfo(kernel, target->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL),
           "asking for the size of a work-group", error);
    while (*size > limit)
        *size /= 2;
    return PRILL_OK;
}
