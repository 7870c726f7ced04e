// The communicator, over MPI. No call blocks, so that a rank which waits still hears of another's failure.
#include "base/clock.h"
#include "mpi/job.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct {
    communicator base;
    int on_host;
    double spinning_seconds;
    ARRAY(char) gathered;
    ARRAY(MPI_Request) requests; // those that are awaited come first
    ARRAY(MPI_Status) statuses;
    rank_message *awaited;
    size_t awaited_count;
} job;

static void wait_for(communicator *self, MPI_Request *requests, size_t count, MPI_Status *statuses) {
    const double began = clock_seconds();
    job_wait(requests, count, statuses, job.spinning_seconds);
    self->sent.seconds += clock_seconds() - began;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only of MPI_Wait
static void reduce(communicator *self, void *values, size_t count, MPI_Datatype type, MPI_Op how) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, type, how, MPI_COMM_WORLD, &request);
    self->sent.collectives++;
    wait_for(self, &request, 1, MPI_STATUSES_IGNORE);
}

static const void *gather(communicator *self, const void *own, size_t bytes) {
    JOB_RESERVE(job.gathered, bytes * self->size);
    MPI_Request request;
    MPI_Iallgather(own, (int)bytes, MPI_BYTE, job.gathered.items, (int)bytes, MPI_BYTE, MPI_COMM_WORLD, &request);
    self->sent.collectives++;
    wait_for(self, &request, 1, MPI_STATUSES_IGNORE);
    return job.gathered.items;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static void add(communicator *self, uint64_t *values, size_t count) {
    reduce(self, values, count, MPI_UINT64_T, MPI_SUM);
}

static void take_greatest(communicator *self, double *values, size_t count) {
    reduce(self, values, count, MPI_DOUBLE, MPI_MAX);
}

static void post(communicator *self, const rank_message *sent, size_t sent_count, rank_message *awaited,
                 size_t awaited_count) {
    job.requests.count = sent_count + awaited_count;
    job_reserve(&job.requests.items, &job.requests.capacity, job.requests.count, sizeof(MPI_Request));
    JOB_RESERVE(job.statuses, job.requests.count);
    job.awaited = awaited;
    job.awaited_count = awaited_count;
    MPI_Request *next = job.requests.items;
    for (const rank_message *own = awaited; own < awaited + awaited_count; own++)
        MPI_Irecv(own->data, (int)own->bytes, MPI_BYTE, (int)own->rank, LETTER_TAG, MPI_COMM_WORLD, next++);
    for (const rank_message *own = sent; own < sent + sent_count; own++) {
        MPI_Isend(own->data, (int)own->bytes, MPI_BYTE, (int)own->rank, LETTER_TAG, MPI_COMM_WORLD, next++);
        if (own->rank != self->rank)
            add_traffic(&self->sent, (traffic){.messages = 1, .bytes = (double)own->bytes}, 1);
    }
}

static void await(communicator *self) {
    wait_for(self, job.requests.items, job.requests.count, job.statuses.items);
    for (size_t k = 0; k < job.awaited_count; k++) {
        int bytes;
        MPI_Get_count(&job.statuses.items[k], MPI_BYTE, &bytes);
        job.awaited[k].bytes = (size_t)bytes;
    }
}

// Only this thread calls MPI, but a driver has threads of its own. The short sleeps of a wait need a fine timer.
communicator *job_begin(void) {
    int level, rank, size, place;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &place);
    MPI_Comm_size(host, &job.on_host);
    MPI_Comm_free(&host);
    job.spinning_seconds = job.on_host <= sysconf(_SC_NPROCESSORS_ONLN) ? 0.05 : 1e-4; // a core that sleeps wakes late
    zoltan_begin();
    prctl(PR_SET_TIMERSLACK, 1000);
    job.base = (communicator){.rank = (uint32_t)rank,
                              .size = (uint32_t)size,
                              .place_on_host = (uint32_t)place,
                              .add = add,
                              .greatest = take_greatest,
                              .gather = gather,
                              .plan = zoltan_plan,
                              .post = post,
                              .await = await,
                              .cut = zoltan_cut};
    return &job.base;
}

uint32_t job_ranks_on_host(void) {
    return (uint32_t)job.on_host;
}

void job_end(void) {
    ranks_wait(&job.base);
    free(job.gathered.items);
    free(job.requests.items);
    free(job.statuses.items);
    MPI_Finalize();
}
