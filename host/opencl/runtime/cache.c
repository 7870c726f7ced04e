#include "opencl/runtime/cache.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// PoCL keeps a cache of its own, and asking it for a binary compiles every kernel a second time.
static bool caches_by_itself(const device *target) {
    return is_pocl(target);
}

// The folder of the user's caches. Returns the length of its path, or 0 if there is none.
static int caches_path(char path[PATH_MAX]) {
    const char *caches = getenv("XDG_CACHE_HOME");
    const bool has_caches = caches && *caches;
    const char *root = has_caches ? caches : getenv("HOME");
    return root && strlen(root) <= PATH_MAX / 2 ? sprintf(path, "%s%s", root, has_caches ? "" : "/.cache") : 0;
}

advice cache_advice(const device *target) {
    char caches[PATH_MAX] = "/tmp"; // where PoCL goes without a home
    caches_path(caches);
    const char *chosen = caches_by_itself(target) ? getenv("POCL_CACHE_DIR") : NULL;
    const char *folder = chosen ? "" : caches_by_itself(target) ? "/pocl" : "/prill";
    advice made;
    snprintf(made.text, sizeof made.text, "The cache of compiled kernels may be damaged: delete %s%s and try again",
             chosen ? chosen : caches, folder);
    return made;
}

// Makes the folders on the way. An entry is the binary's hash, then the binary: drivers crash on damaged ones.
static bool entry_path(uint64_t key, const char *extension, char path[PATH_MAX]) {
    int length = caches_path(path);
    if (!length)
        return false;
    mkdir(path, 0700);
    length += sprintf(path + length, "/prill");
    mkdir(path, 0700);
    sprintf(path + length, "/%016" PRIx64 ".%s", key, extension);
    return true;
}

static unsigned char *read_contents(FILE *file, uint64_t key, size_t *bytes) {
    struct stat facts;
    uint64_t hash;
    if (fstat(fileno(file), &facts) != 0 || fread(&hash, sizeof hash, 1, file) != 1)
        return NULL;
    *bytes = (size_t)facts.st_size - sizeof hash;
    unsigned char *binary = malloc(*bytes + 1);
    if (binary && fread(binary, 1, *bytes, file) == *bytes && hash_bytes(binary, *bytes, key) == hash)
        return binary;
    free(binary);
    return NULL;
}

static unsigned char *read_entry(uint64_t key, const char *extension, size_t *bytes) {
    char path[PATH_MAX];
    FILE *file = entry_path(key, extension, path) ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    unsigned char *binary = read_contents(file, key, bytes);
    fclose(file);
    return binary;
}

cl_program cache_load(const device *target, uint64_t key, const char *options) {
    size_t bytes = 0;
    unsigned char *binary = caches_by_itself(target) ? NULL : read_entry(key, "bin", &bytes);
    const unsigned char *binaries[] = {binary};
    cl_program program =
        binary ? clCreateProgramWithBinary(target->context, 1, &target->id, &bytes, binaries, NULL, NULL) : NULL;
    free(binary);
    if (program && clBuildProgram(program, 1, &target->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

// By way of a rename, so that another process never reads half an entry.
static void write_entry(const char *path, uint64_t key, const unsigned char *binary, size_t bytes) {
    char temporary[PATH_MAX + 8];
    sprintf(temporary, "%s.XXXXXX", path);
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return;
    const uint64_t hash = hash_bytes(binary, bytes, key);
    const bool whole =
        write(descriptor, &hash, sizeof hash) == sizeof hash && write(descriptor, binary, bytes) == (ssize_t)bytes;
    if (close(descriptor) != 0 || !whole || rename(temporary, path) != 0)
        unlink(temporary);
}

void cache_store(const device *target, uint64_t key, cl_program program) {
    char path[PATH_MAX];
    size_t bytes = 0;
    if (caches_by_itself(target) || !entry_path(key, "bin", path) ||
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) != CL_SUCCESS || !bytes)
        return;
    unsigned char *binary = malloc(bytes);
    if (binary && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        write_entry(path, key, binary, bytes);
    free(binary);
}

bool cache_has_mark(uint64_t key, const char *kind) {
    size_t bytes;
    unsigned char *contents = read_entry(key, kind, &bytes);
    const bool is_there = contents != NULL;
    free(contents);
    return is_there;
}

void cache_mark(uint64_t key, const char *kind) {
    char path[PATH_MAX];
    if (entry_path(key, kind, path))
        write_entry(path, key, (const unsigned char *)"", 0);
}
