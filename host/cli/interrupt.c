#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { SIGNAL_EXIT_BASE = 128 };

// Atomic, because a driver's thread may be the one that takes the signal.
static atomic_int exit_code, unagreed_code;

static void end_now(int number) {
    _exit(SIGNAL_EXIT_BASE + number);
}

static void record(int number) {
    if (atomic_exchange(&exit_code, SIGNAL_EXIT_BASE + number))
        end_now(number);
}

static void handle_with(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void interrupt_at_once(void) {
    handle_with(end_now);
    signal(SIGXFSZ, SIG_IGN); // so that a limit on the size of files is reported as a full disk is
}

void interrupt_later(void) {
    handle_with(record);
}

static void record_for_ranks(int number) {
    unagreed_code = SIGNAL_EXIT_BASE + number;
}

void interrupt_once(void) {
    handle_with(record_for_ranks);
}

void interrupt_agree(communicator *ranks) {
    if (ranks)
        exit_code = (int)ranks_greatest(ranks, unagreed_code);
}

int interrupt_exit_code(void) {
    return exit_code;
}
