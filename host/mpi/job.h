// The ranks of an MPI job, from its start to its end. This folder is all that knows of MPI and Zoltan.
#ifndef PRILL_MPI_JOB_H
#define PRILL_MPI_JOB_H

#include "base/ranks.h"

#include <mpi.h>

enum { LETTER_TAG = 1, PLAN_TAG, ALARM_TAG, END_TAG };

// communicator.c
communicator *job_begin(void);
uint32_t job_ranks_on_host(void);
void job_end(void);

// ending.c. Ends every rank with this exit code. Of all that fail, one has its message printed.
_Noreturn void job_fail(int code, const char *text);

// At first it only yields the core, and then it sleeps. It does not return if another rank has failed.
void job_wait(MPI_Request *requests, size_t count, MPI_Status *statuses, double spinning_seconds);

// zoltan.c. The communicator's functions of these names.
void zoltan_begin(void);
void zoltan_plan(communicator *self, const uint64_t *bytes_to, uint64_t *bytes_from);
void zoltan_cut(communicator *self, const prill_vec3 *points, const float *weights, size_t count, uint32_t dimensions,
                prill_vec3 *corners);

// Memory that the communicator needs. Without it the job fails.
#define JOB_RESERVE(array, wanted) job_reserve(&(array).items, &(array).capacity, (wanted), sizeof *(array).items)
void job_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_bytes);

#endif
