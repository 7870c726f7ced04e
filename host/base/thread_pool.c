#include "base/thread_pool.h"

#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_WORKERS = 31 }; // the jobs are bound by memory, which more threads do not speed up

typedef struct job {
    pool_task *task;
    void *subject;
    size_t pieces;
    atomic_size_t next_piece;
} job;

struct thread_pool {
    pthread_t workers[MOST_WORKERS];
    size_t worker_count;
    bool has_started;
    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t job_posted, workers_left;
    job *open_job; // null once its last piece has been taken
    size_t busy_workers;
    bool is_closing;
};

static void take_pieces(job *shared) {
    for (size_t piece; (piece = atomic_fetch_add(&shared->next_piece, 1)) < shared->pieces;)
        shared->task(shared->subject, piece);
}

static void *serve(void *argument) {
    thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        job *joined = pool->open_job;
        if (!joined) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            continue;
        }
        pool->busy_workers++;
        pthread_mutex_unlock(&pool->lock);
        take_pieces(joined);
        pthread_mutex_lock(&pool->lock);
        pool->open_job = NULL;
        if (--pool->busy_workers == 0)
            pthread_cond_signal(&pool->workers_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static size_t usable_processors(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

// The workers block every signal, so that the program's handlers run on its own threads.
void thread_pool_start(thread_pool *pool, size_t threads) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (size_t i = thread_pool_size(pool); i < threads && pool->worker_count < MOST_WORKERS; i++)
        pool->worker_count += pthread_create(&pool->workers[pool->worker_count], NULL, serve, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pool->has_started = true;
}

prill_status thread_pool_create(thread_pool **pool, prill_error *error) {
    TRY(ALLOCATE(*pool, 1, error));
    **pool = (thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .job_posted = PTHREAD_COND_INITIALIZER,
                           .workers_left = PTHREAD_COND_INITIALIZER};
    return PRILL_OK;
}

void thread_pool_destroy(thread_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_posted);
    for (size_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->job_posted);
    pthread_cond_destroy(&pool->workers_left);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t thread_pool_size(const thread_pool *pool) {
    return pool->worker_count + 1;
}

// The caller waits only for workers that have joined in, so one that is slow to wake costs nothing.
static void share_job(thread_pool *pool, job *shared) {
    if (!pool->has_started)
        thread_pool_start(pool, usable_processors());
    pthread_mutex_lock(&pool->lock);
    pool->open_job = shared;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_posted);
    take_pieces(shared);
    pthread_mutex_lock(&pool->lock);
    pool->open_job = NULL;
    while (pool->busy_workers)
        pthread_cond_wait(&pool->workers_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void thread_pool_run(thread_pool *pool, pool_task *task, void *subject, size_t pieces) {
    job shared = {task, subject, pieces, 0};
    if (pool && pieces > 1)
        share_job(pool, &shared);
    else
        take_pieces(&shared);
}
