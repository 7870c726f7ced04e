// The meeting workloads: from the host's memory to the host's memory, and resident on the device.
#include "base/random.h"
#include "bench/trial.h"
#include "meeting/on_device.h"

#include <stdlib.h>
#include <string.h>

enum { STREAMED, RESIDENT };
enum { MOST_DISTINCT = 1 << 17 };    // the rest are copies, so that the reference's answers check them all
enum { QUERY_BYTES = 4 * (12 + 4) }; // a pair's differences read, and its answer written

typedef struct queries {
    device_meeter *meeter;
    size_t count, distinct;
    prill_mover_pair *pairs;
    prill_meeting *answers, *right_answers;
    pair_batch batch;
    meeting_tally tally;
} queries;

static real3 in_cube(random_draw draw) {
    return make3(2 * draw.values[0] - 1, 2 * draw.values[1] - 1, 2 * draw.values[2] - 1);
}

static prill_mover random_mover(uint64_t index) {
    const random_draw place = random_uniform((random_key){.purpose = 0}, index);
    return (prill_mover){in_cube(place), in_cube(random_uniform((random_key){.purpose = 1}, index)),
                         in_cube(random_uniform((random_key){.purpose = 2}, index)), 0.2 + 0.3 * place.values[3]};
}

// They start apart, and about a tenth of them meet.
static void draw_pairs(queries *self) {
    for (size_t i = 0, drawn = 0; i < self->distinct; drawn += 2) {
        self->pairs[i] = (prill_mover_pair){random_mover(drawn), random_mover(drawn + 1)};
        i += relative_motion_of(&self->pairs[i], 0).clearance > 0;
    }
    for (size_t i = self->distinct; i < self->count; i++)
        self->pairs[i] = self->pairs[i - self->distinct];
}

static prill_status repeat_on_reference(void *subject, uint64_t times, prill_error *error) {
    queries *self = subject;
    for (; times; times--)
        for (size_t i = 0; i < self->distinct; i++)
            TRY(prill_meet(&self->pairs[i], INFINITY, &self->right_answers[i], error));
    return PRILL_OK;
}

static prill_status repeat_streamed(void *subject, uint64_t times, prill_error *error) {
    queries *self = subject;
    for (; times; times--)
        TRY(device_meet(self->meeter, &self->batch, &self->tally, error));
    return PRILL_OK;
}

static prill_status repeat_resident(void *subject, uint64_t times, prill_error *error) {
    queries *self = subject;
    return device_meet_held(self->meeter, &self->batch, times, error);
}

// Each answer may be out by the 1e-5 that prill_meeting promises.
static bool agrees(const prill_mover_pair *pair, prill_meeting found, prill_meeting right) {
    const double distance = length3(relative_motion_of(pair, 0).offset);
    return found.meets == right.meets && (!right.meets || fabs(found.time - right.time) <= 1e-5 * right.time) &&
           fabs(found.closest_time - right.closest_time) <= 1e-5 * right.closest_time &&
           fabs(found.closest_gap - right.closest_gap) <= 1e-5 * distance;
}

// Wipes the answers, so that none can pass for the next ones.
static void check_answers(queries *self, bench_result *result) {
    double wrong = 0;
    for (size_t i = 0; i < self->count; i++)
        wrong += !agrees(&self->pairs[i % self->distinct], self->answers[i], self->right_answers[i % self->distinct]);
    memset(self->answers, 0, self->count * sizeof *self->answers);
    result_check(result, "the number of answers that differ from the reference's", wrong, 0);
    result->spheres = self->count;
    result->bytes_moved = QUERY_BYTES;
    result->bytes_per_sphere = (double)device_meeter_bytes(self->meeter) / (double)self->count;
}

// Packs the held pairs once more, into memory that is no longer new, and unpacks their answers, while the device rests.
static prill_status time_host_alone(queries *self, bench_result *streamed, prill_error *error) {
    const double before = device_meeter_host_seconds(self->meeter);
    TRY(device_hold_batch(self->meeter, &self->batch, error));
    TRY(device_held_answers(self->meeter, &self->batch, &self->tally, error));
    const double seconds = device_meeter_host_seconds(self->meeter) - before;
    const size_t threads = thread_pool_size(device_meeter_threads(self->meeter));
    SET_TEXT(streamed->note, "the host alone packs and unpacks %.3g million a second, on %zu thread%s",
             1e-6 * (double)self->count / seconds, threads, threads == 1 ? "" : "s");
    return PRILL_OK;
}

static prill_status run_queries(const trial *asked, queries *self, bench_result *results, prill_error *error) {
    TRY(device_meeter_open(asked->device, asked->lanes, &self->meeter, error));
    TRY(ALLOCATE(self->pairs, self->count, error));
    TRY(ALLOCATE(self->answers, self->count, error));
    TRY(ALLOCATE(self->right_answers, self->distinct, error));
    draw_pairs(self);
    self->batch = (pair_batch){self->count, INFINITY, .pairs = self->pairs, self->answers};
    TRY(time_reference(asked, repeat_on_reference, self, self->distinct, &results[STREAMED], error));
    results[RESIDENT].reference_per_second = results[STREAMED].reference_per_second;
    results[RESIDENT].reference_spheres = self->distinct;

    TRY(time_samples(asked, repeat_streamed, self, 1, (double)self->count, &results[STREAMED].rate, error));
    check_answers(self, &results[STREAMED]);

    self->tally = (meeting_tally){0};
    TRY(device_hold_batch(self->meeter, &self->batch, error));
    TRY(time_samples(asked, repeat_resident, self, 1, (double)self->count, &results[RESIDENT].rate, error));
    TRY(time_host_alone(self, &results[STREAMED], error));
    const double doubtful = (double)self->tally.host_pairs / (double)self->count;
    SET_TEXT(results[RESIDENT].note, "the host decides %.2g%% of the pairs again, which is not timed", 100 * doubtful);
    check_answers(self, &results[RESIDENT]);
    result_check(&results[RESIDENT], "the share of pairs left to the host", doubtful, 0.02);
    return PRILL_OK;
}

prill_status measure_meetings(const trial *asked, bench_result *results, prill_error *error) {
    queries self = {.count = asked->spheres,
                    .distinct = asked->spheres < MOST_DISTINCT ? asked->spheres : MOST_DISTINCT};
    const prill_status status = run_queries(asked, &self, results, error);
    device_meeter_close(self.meeter);
    free(self.pairs);
    free(self.answers);
    free(self.right_answers);
    return status;
}
