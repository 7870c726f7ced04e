// Stands between prill's code and the allocator and OpenCL, by the linker's --wrap, to make a chosen call fail.
#ifndef PRILL_TESTS_FAILING_CALLS_H
#define PRILL_TESTS_FAILING_CALLS_H

#include "base/memory.h"

typedef enum call_kind { ALLOCATION, OPENCL_CALL } call_kind;

typedef struct call_watch {
    call_kind kind;
    size_t doomed; // the call of that kind that is to fail, counted from 1; zero for none

    size_t calls;
    const char *failed;    // the function's name, once it has
    ARRAY(uint64_t) paths; // while none is doomed: for each call, a hash of the stack that led to it
} call_watch;

// The watch is borrowed until calls_release.
void calls_watch(call_watch *watch);

// Returns the function that made some block or OpenCL object that has not been given back, or null.
const char *calls_release(void);

#endif
