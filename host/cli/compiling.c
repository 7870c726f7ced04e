// What the program says while a driver compiles kernels: that it is doing so, and which cache to blame if it crashes.
#include "opencl/runtime/compiling.h"
#include "base/memory.h"
#include "opencl/runtime/cache.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const struct itimerspec PATIENCE = {.it_value.tv_sec = 1}, STOPPED = {0};
static const int CRASHES[] = {SIGBUS, SIGSEGV, SIGABRT, SIGILL};

// The timer runs only while the driver compiles, so it adds up the many short spells of one device's set-up.
static timer_t timer;
static bool has_timer;
static struct itimerspec time_left;

static struct sigaction usual_actions[COUNT_OF(CRASHES)];
static char crash_message[PATH_MAX + 512];

static void say_compiling(union sigval unused) {
    (void)unused;
    static atomic_flag has_said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_said))
        fputs("prill: compiling the kernels for this device; later runs will find them in the cache\n", stderr);
}

static void blame_cache(int number) {
    (void)number;
    const ssize_t written = write(STDERR_FILENO, crash_message, strlen(crash_message));
    (void)written;
    _exit(PRILL_SYSTEM_FAILURE);
}

static void begin(const device *target) {
    snprintf(crash_message, sizeof crash_message,
             "prill: the driver of %s crashed as it compiled, loaded or first ran a kernel. %s\n", target->info.name,
             cache_advice(target).text);
    const struct sigaction action = {.sa_handler = blame_cache};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &action, &usual_actions[i]);
    if (!has_timer) {
        struct sigevent call = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = say_compiling};
        has_timer = timer_create(CLOCK_MONOTONIC, &call, &timer) == 0;
    }
    if (has_timer)
        timer_settime(timer, 0, &time_left, NULL);
}

static void end(void) {
    if (has_timer)
        timer_settime(timer, 0, &STOPPED, &time_left);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &usual_actions[i], NULL);
}

void on_compile_event(compile_event event, const device *target) {
    if (event == DEVICE_OPENED)
        time_left = PATIENCE;
    else if (event == COMPILING_BEGINS)
        begin(target);
    else
        end();
}
