#include "meeting/on_device.h"

#include "base/clock.h"
#include "base/memory.h"
#include "opencl/runtime/buffer.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS = 3, // while the device works on two chunks, the host empties and fills the third
    GROUP_PAIRS = 256,
    PIECE_PAIRS = 4096,     // enough to be worth waking a thread for
    MAPPED_PAIRS = 16384,   // a CPU's chunk stays in its cache
    COPIED_PAIRS = 1 << 18, // a GPU's chunk outlasts the calls that queue it, and has pieces for every thread
};

typedef struct slot {
    staged_buffer motions, answers;
    cl_event answered;
    item_range pairs; // in flight
} slot;

struct device_meeter {
    device device;
    thread_pool *threads;
    cl_program program;
    cl_kernel kernel;
    bool has_run;
    size_t group_size; // work-items
    double host_seconds;
    slot slots[SLOTS + 1]; // the last is for pairs that stay on the device
};

// The host's turn at a slot: it takes one chunk's answers out, and puts the next one's motions in. Either may be empty.
typedef struct turn {
    const pair_batch *batch;
    const slot *at;
    item_range leaving, entering;
    _Atomic uint64_t host_pairs, exact_pairs;
    atomic_bool has_refused;
} turn;

prill_status device_meeter_open(const char *choice, uint32_t lanes, device_meeter **opened, prill_error *error) {
    TRY(ALLOCATE(*opened, 1, error));
    device_meeter *meeter = *opened;
    TRY(device_open(choice, lanes, &meeter->device, error));
    TRY(thread_pool_create(&meeter->threads, error));
    TRY(program_build(&meeter->device, "programs/meet.cl", "", &meeter->program, error));
    TRY(program_kernel(meeter->program, "meet", &meeter->kernel, error));
    meeter->group_size = GROUP_PAIRS / meeter->device.info.lanes;
    return fit_group_size(&meeter->device, meeter->kernel, &meeter->group_size, error);
}

void device_meeter_close(device_meeter *meeter) {
    if (!meeter)
        return;
    thread_pool_destroy(meeter->threads);
    for (slot *each = meeter->slots; each <= meeter->slots + SLOTS; each++) {
        staged_release(&meeter->device, &each->motions);
        staged_release(&meeter->device, &each->answers);
    }
    if (meeter->kernel)
        clReleaseKernel(meeter->kernel);
    if (meeter->program)
        clReleaseProgram(meeter->program);
    device_close(&meeter->device);
    free(meeter);
}

const prill_device_info *device_meeter_info(const device_meeter *meeter) {
    return &meeter->device.info;
}

uint64_t device_meeter_bytes(const device_meeter *meeter) {
    return meeter->device.bytes;
}

device *device_meeter_device(device_meeter *meeter) {
    return &meeter->device;
}

thread_pool *device_meeter_threads(const device_meeter *meeter) {
    return meeter->threads;
}

double device_meeter_host_seconds(const device_meeter *meeter) {
    return meeter->host_seconds;
}

static size_t length_of(item_range range) {
    return range.end - range.first;
}

// The records in each plane of a chunk: whole work-groups.
static size_t plane_of(item_range chunk) {
    return round_up(length_of(chunk), GROUP_PAIRS);
}

static item_range piece_of(item_range chunk, size_t piece) {
    const item_range within = items_of_piece(piece, length_of(chunk), PIECE_PAIRS);
    return (item_range){chunk.first + within.first, chunk.first + within.end};
}

static void work_on_piece(void *subject, size_t piece) {
    turn *self = subject;
    const item_range leaving = piece_of(self->leaving, piece), entering = piece_of(self->entering, piece);
    const float_record *answers = staged_contents(&self->at->answers);
    float_record *motions = staged_contents(&self->at->motions);
    meeting_tally tally = {0};
    if (length_of(leaving) &&
        batch_unpack(self->batch, leaving, answers + piece * PIECE_PAIRS, &tally, NULL) != PRILL_OK)
        self->has_refused = true;
    self->host_pairs += tally.host_pairs;
    self->exact_pairs += tally.exact_pairs;
    if (length_of(entering))
        batch_pack(self->batch, entering, motions + piece * PIECE_PAIRS, plane_of(self->entering));
}

static void clear_padding(const slot *at, item_range chunk, size_t planes) {
    const size_t count = length_of(chunk), plane = plane_of(chunk);
    float_record *motions = staged_contents(&at->motions);
    for (size_t i = 0; i < planes && count < plane; i++)
        memset(motions + i * plane + count, 0, (plane - count) * sizeof *motions);
}

// After a refusal one thread goes over the chunk again, so that the message names the first faulty pair.
static prill_status take_turn(device_meeter *meeter, turn *work, meeting_tally *tally, prill_error *error) {
    const size_t leaving = length_of(work->leaving), entering = length_of(work->entering);
    const double start = clock_seconds();
    thread_pool_run(meeter->threads, work_on_piece, work,
                    count_pieces(leaving > entering ? leaving : entering, PIECE_PAIRS));
    clear_padding(work->at, work->entering, batch_planes(work->batch));
    meeter->host_seconds += clock_seconds() - start;
    if (work->has_refused)
        return batch_unpack(work->batch, work->leaving, staged_contents(&work->at->answers), tally, error);
    tally->host_pairs += work->host_pairs;
    tally->exact_pairs += work->exact_pairs;
    return PRILL_OK;
}

static prill_status launch(device_meeter *meeter, const slot *chunk, cl_float until, prill_error *error) {
    const cl_uint plane = (cl_uint)plane_of(chunk->pairs);
    const struct {
        size_t bytes;
        const void *value;
    } arguments[] = {{sizeof(cl_mem), &chunk->motions.on_device.memory},
                     {sizeof(cl_mem), &chunk->answers.on_device.memory},
                     {sizeof plane, &plane},
                     {sizeof until, &until}};
    for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
        TRY_CL(clSetKernelArg(meeter->kernel, i, arguments[i].bytes, arguments[i].value), "binding an argument", error);
    const launch_size size = {plane / meeter->device.info.lanes, meeter->group_size};
    return queue_launch(&meeter->device, meeter->kernel, size, &meeter->has_run, error);
}

static size_t plane_bytes(item_range chunk) {
    return plane_of(chunk) * sizeof(float_record);
}

static prill_status queue_chunk(device_meeter *meeter, slot *chunk, const pair_batch *batch, bool is_filled_again,
                                prill_error *error) {
    device *owner = &meeter->device;
    TRY(staged_send(owner, &chunk->motions, batch_planes(batch) * plane_bytes(chunk->pairs), error));
    TRY(staged_send(owner, &chunk->answers, 0, error));
    TRY(launch(meeter, chunk, batch_until(batch), error));
    if (is_filled_again)
        TRY(staged_open(owner, &chunk->motions, error));
    TRY(staged_fetch(owner, &chunk->answers, plane_bytes(chunk->pairs), &chunk->answered, error));
    TRY_CL(clFlush(owner->queue), "starting the meeting kernel", error);
    return PRILL_OK;
}

static void forget_event(slot *chunk) {
    if (chunk->answered)
        clReleaseEvent(chunk->answered);
    chunk->answered = NULL;
}

static prill_status await_answers(slot *chunk, prill_error *error) {
    if (chunk->answered)
        TRY_CL(clWaitForEvents(1, &chunk->answered), "running the meeting kernel", error);
    forget_event(chunk);
    return PRILL_OK;
}

static prill_status open_slot(device *owner, slot *opened, const pair_batch *batch, item_range longest, bool pins,
                              prill_error *error) {
    TRY(staged_reserve(owner, &opened->motions, batch_planes(batch) * plane_bytes(longest), pins, error));
    TRY(staged_reserve(owner, &opened->answers, plane_bytes(longest), pins, error));
    return staged_open(owner, &opened->motions, error);
}

// At one lane a CPU does as a GPU does, so that it can be tested.
static bool copies_chunks(const device *owner) {
    return !owner->is_cpu || owner->info.lanes == 1;
}

// A batch has several chunks before they grow, so that the copies and the host's work overlap. Sizes are powers of two,
// since buffers that must grow are slow to pin again.
static size_t chunk_length(const device *owner, size_t count) {
    size_t length = MAPPED_PAIRS;
    while (copies_chunks(owner) && length < COPIED_PAIRS && length * 2 * SLOTS < count)
        length *= 2;
    return length;
}

static prill_status stream(device_meeter *meeter, const pair_batch *batch, meeting_tally *tally, prill_error *error) {
    device *owner = &meeter->device;
    const size_t length = chunk_length(owner, batch->count), chunks = count_pieces(batch->count, length);
    for (size_t i = 0; i < SLOTS && i < chunks; i++)
        TRY(open_slot(owner, &meeter->slots[i], batch, (item_range){0, length}, copies_chunks(owner), error));
    TRY_CL(clFinish(owner->queue), "mapping a buffer", error);
    for (size_t i = 0; i < chunks + SLOTS; i++) {
        slot *chunk = &meeter->slots[i % SLOTS];
        turn work = {.batch = batch, chunk, chunk->pairs, items_of_piece(i, batch->count, length)};
        TRY(await_answers(chunk, error));
        TRY(take_turn(meeter, &work, tally, error));
        chunk->pairs = work.entering;
        if (i < chunks)
            TRY(queue_chunk(meeter, chunk, batch, i + SLOTS < chunks, error));
    }
    return PRILL_OK;
}

// Gives the device its buffers back and leaves nothing in flight, however the batch ended.
static prill_status settle(device_meeter *meeter, prill_error *error) {
    for (slot *each = meeter->slots; each < meeter->slots + SLOTS; each++) {
        forget_event(each);
        each->pairs = (item_range){0};
    }
    for (slot *each = meeter->slots; each < meeter->slots + SLOTS; each++) {
        TRY(staged_send(&meeter->device, &each->motions, 0, error));
        TRY(staged_send(&meeter->device, &each->answers, 0, error));
    }
    TRY_CL(clFinish(meeter->device.queue), "unmapping a buffer", error);
    return PRILL_OK;
}

prill_status device_meet(device_meeter *meeter, const pair_batch *batch, meeting_tally *tally, prill_error *error) {
    const prill_status streamed = stream(meeter, batch, tally, error);
    const prill_status settled = settle(meeter, streamed == PRILL_OK ? error : NULL);
    return streamed == PRILL_OK ? settled : streamed;
}

prill_status device_hold_batch(device_meeter *meeter, const pair_batch *batch, prill_error *error) {
    slot *held = &meeter->slots[SLOTS];
    held->pairs = (item_range){0, batch->count};
    TRY(open_slot(&meeter->device, held, batch, held->pairs, false, error));
    TRY_CL(clFinish(meeter->device.queue), "mapping a buffer", error);
    TRY(take_turn(meeter, &(turn){.batch = batch, held, .entering = held->pairs}, &(meeting_tally){0}, error));
    return staged_send(&meeter->device, &held->motions, batch_planes(batch) * plane_bytes(held->pairs), error);
}

prill_status device_meet_held(device_meeter *meeter, const pair_batch *batch, uint64_t times, prill_error *error) {
    for (; times; times--)
        TRY(launch(meeter, &meeter->slots[SLOTS], batch_until(batch), error));
    TRY_CL(clFinish(meeter->device.queue), "running the meeting kernel", error);
    return PRILL_OK;
}

prill_status device_held_answers(device_meeter *meeter, const pair_batch *batch, meeting_tally *tally,
                                 prill_error *error) {
    slot *held = &meeter->slots[SLOTS];
    TRY(staged_fetch(&meeter->device, &held->answers, plane_bytes(held->pairs), &held->answered, error));
    TRY(await_answers(held, error));
    TRY(take_turn(meeter, &(turn){.batch = batch, held, .leaving = held->pairs}, tally, error));
    return staged_send(&meeter->device, &held->answers, 0, error);
}
