// How a job fails. The rank that fails sends the leader its message. The leader prints the first that it has, and tells
// all ranks to end. If it is too busy to hear, the rank does that itself.
//
// No rank returns to its caller, since the others may be anywhere in a sequence of calls that it will never make. A
// run's files are made so that it can end at any moment.
#include "base/clock.h"
#include "mpi/job.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define LONGEST_SLEEP 1e-3
#define HEEDLESS_SECONDS 0.1 // of a wait, so that a rank which is about to fail too has its own say first
#define PATIENCE_SECONDS 3.0 // with the leader
#define STAGGER_SECONDS 0.05 // more for each rank, so that one has spoken before the next does
enum { STAGGERED_RANKS = 64 };

typedef struct alarm {
    int code;
    prill_error error;
} alarm_note;

static int own_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static bool receive(int tag, void *data, size_t bytes) {
    int has_come;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &has_come, &status);
    if (has_come)
        MPI_Recv(data, (int)bytes, MPI_BYTE, status.MPI_SOURCE, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return has_come;
}

static void send_unawaited(int rank, int tag, const void *data, size_t bytes) {
    MPI_Request request;
    MPI_Isend(data, (int)bytes, MPI_BYTE, rank, tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
} // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): a request that is freed needs no wait

static void rest(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
}

// Asking also keeps MPI sending.
static void listen_for_end(double seconds) {
    const double until = clock_seconds() + seconds;
    do {
        int code;
        if (receive(END_TAG, &code, sizeof code))
            _exit(code);
        if (seconds > 0)
            rest(LONGEST_SLEEP);
    } while (clock_seconds() < until);
}

static _Noreturn void speak_and_end(const alarm_note *note) {
    listen_for_end(0);
    fflush(stdout);
    dprintf(STDERR_FILENO, "prill: %s\n", note->error.message);
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int rank = 0; rank < size; rank++)
        if (rank != own_rank())
            send_unawaited(rank, END_TAG, &note->code, sizeof note->code);
    listen_for_end(size > 1 ? HEEDLESS_SECONDS : 0);
    _exit(note->code);
}

void job_fail(int code, const char *text) {
    alarm_note note = {.code = code};
    snprintf(note.error.message, sizeof note.error.message, "%s", text);
    if (own_rank()) {
        send_unawaited(0, ALARM_TAG, &note, sizeof note);
        listen_for_end(PATIENCE_SECONDS + STAGGER_SECONDS * (own_rank() % STAGGERED_RANKS));
    }
    speak_and_end(&note);
}

void job_wait(MPI_Request *requests, size_t count, MPI_Status *statuses, double spinning_seconds) {
    const double began = clock_seconds();
    for (int is_done;;) {
        MPI_Testall((int)count, requests, &is_done, statuses);
        if (is_done)
            return;
        const double waited = clock_seconds() - began;
        if (waited < spinning_seconds)
            sched_yield();
        else
            rest(waited / 32 < LONGEST_SLEEP ? waited / 32 : LONGEST_SLEEP);
        if (waited < HEEDLESS_SECONDS)
            continue;
        alarm_note note;
        listen_for_end(0);
        if (receive(ALARM_TAG, &note, sizeof note))
            speak_and_end(&note);
    }
}

void job_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_bytes) {
    prill_error error;
    if (memory_reserve(items_address, capacity, wanted + 1, item_bytes, &error) != PRILL_OK)
        job_fail(PRILL_SYSTEM_FAILURE, error.message);
}
