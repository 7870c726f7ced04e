#include "meeting/on_device.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "opencl/runtime/buffer.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"

#include <stdlib.h>
#include <string.h>

// While the device works on some chunks, the host fills one and empties another.
enum { CHUNK_PAIRS = 16384, SLOTS = 3, PLANES = 3, GROUP_PAIRS = 256, PAIRS_AHEAD = 24 };

typedef double two_doubles __attribute__((vector_size(16)));
typedef int64_t two_masks __attribute__((vector_size(16)));
typedef float two_floats __attribute__((vector_size(8)));

typedef struct record {
    float x, y, z, w;
} record;

typedef struct slot {
    buffer motions, answers;
    cl_event answered;
    size_t first, count; // the pairs in flight
} slot;

struct device_meeter {
    device device;
    cl_program program;
    cl_kernel kernel;
    bool has_run;
    size_t group_size;     // work-items
    slot slots[SLOTS + 1]; // the last is for pairs that stay on the device
};

typedef struct batch {
    const prill_mover_pair *pairs;
    size_t count;
    double until;
    prill_meeting *meetings;
    meeting_tally *tally;
} batch;

// One size for every launch, because some drivers compile the kernel again for each.
static prill_status choose_group_size(device_meeter *meeter, prill_error *error) {
    size_t limit;
    TRY_CL(clGetKernelWorkGroupInfo(meeter->kernel, meeter->device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                    NULL),
           "asking for the size of a work-group", error);
    meeter->group_size = GROUP_PAIRS / meeter->device.info.lanes;
    while (meeter->group_size > limit)
        meeter->group_size /= 2;
    return PRILL_OK;
}

prill_status device_meeter_open(const char *choice, uint32_t lanes, device_meeter **opened, prill_error *error) {
    TRY(ALLOCATE(*opened, 1, error));
    device_meeter *meeter = *opened;
    TRY(device_open(choice, lanes, &meeter->device, error));
    TRY(program_build(&meeter->device, "programs/meet.cl", "", &meeter->program, error));
    TRY(program_kernel(meeter->program, "meet", &meeter->kernel, error));
    for (slot *each = meeter->slots; each < meeter->slots + SLOTS; each++) {
        TRY(buffer_reserve(&meeter->device, &each->motions, PLANES * CHUNK_PAIRS * sizeof(record), error));
        TRY(buffer_reserve(&meeter->device, &each->answers, CHUNK_PAIRS * sizeof(record), error));
    }
    return choose_group_size(meeter, error);
}

void device_meeter_close(device_meeter *meeter) {
    if (!meeter)
        return;
    for (slot *each = meeter->slots; each <= meeter->slots + SLOTS; each++) {
        buffer_release(&meeter->device, &each->motions);
        buffer_release(&meeter->device, &each->answers);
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

// A number too small for a float must not pass for zero. It becomes a NaN, which leaves its pair to the host. Two at a
// time, in the compiler's vectors: with branches, this takes longer than the device's work.
static inline two_floats narrowed(double first, double second) {
    const two_doubles values = {first, second};
    const two_masks too_small = (two_masks)((two_doubles)((two_masks)values & INT64_MAX) < FLT_MIN);
    const two_masks is_zero = (two_masks)(values == 0);
    return __builtin_convertvector((two_doubles)((two_masks)values | (too_small ^ is_zero)), two_floats);
}

static inline void store_record(record *stored, real3 vector, double extra) {
    const two_floats low = narrowed(vector.x, vector.y), high = narrowed(vector.z, extra);
    *stored = (record){low[0], low[1], high[0], high[1]};
}

// The processor's own prefetching stops at each page, and reading the pairs is most of the host's work.
static inline void fetch_ahead(const prill_mover_pair *pair) {
    PREFETCH(&pair->first);
    PREFETCH(&pair->first.acceleration.y);
    PREFETCH(&pair->second.acceleration);
}

static void pack(const prill_mover_pair *pairs, size_t count, record *records, size_t plane) {
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(&pairs[i + PAIRS_AHEAD < count ? i + PAIRS_AHEAD : i]);
        const relative_motion relative = relative_motion_of(&pairs[i], 0);
        store_record(&records[i], relative.offset, has_negative_radius(&pairs[i]) ? NAN : relative.reach);
        store_record(&records[plane + i], relative.velocity, relative.receding);
        store_record(&records[2 * plane + i], relative.acceleration, relative.clearance);
    }
    for (size_t i = 0; i < PLANES; i++)
        memset(records + i * plane + count, 0, (plane - count) * sizeof *records);
}

static prill_status launch(device_meeter *meeter, const slot *chunk, cl_uint plane, cl_float until,
                           prill_error *error) {
    const struct {
        size_t bytes;
        const void *value;
    } arguments[] = {{sizeof(cl_mem), &chunk->motions.memory},
                     {sizeof(cl_mem), &chunk->answers.memory},
                     {sizeof plane, &plane},
                     {sizeof until, &until}};
    for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
        TRY_CL(clSetKernelArg(meeter->kernel, i, arguments[i].bytes, arguments[i].value), "binding an argument", error);
    const launch_size size = {plane / meeter->device.info.lanes, meeter->group_size};
    return queue_launch(&meeter->device, meeter->kernel, size, &meeter->has_run, error);
}

static prill_status send_chunk(device_meeter *meeter, slot *chunk, const batch *work, size_t first,
                               prill_error *error) {
    device *owner = &meeter->device;
    chunk->first = first;
    chunk->count = work->count - first < CHUNK_PAIRS ? work->count - first : CHUNK_PAIRS;
    const size_t plane = round_up(chunk->count, GROUP_PAIRS);
    pack(work->pairs + first, chunk->count, chunk->motions.mapped, plane);
    TRY(buffer_unmap(owner, &chunk->motions, error));
    TRY(launch(meeter, chunk, (cl_uint)plane, narrowed(work->until, 0)[0], error));
    TRY(buffer_map(owner, &chunk->motions, CL_MAP_WRITE_INVALIDATE_REGION, false, NULL, error));
    TRY(buffer_map(owner, &chunk->answers, CL_MAP_READ, false, &chunk->answered, error));
    TRY_CL(clFlush(owner->queue), "starting the meeting kernel", error);
    return PRILL_OK;
}

// The device knows `until` only as a float, which may lie either side of it.
static prill_status unpack(const slot *chunk, const batch *work, prill_error *error) {
    const double until = work->until;
    const float end = (float)until;
    for (size_t i = 0; i < chunk->count; i++) {
        const record answer = ((const record *)chunk->answers.mapped)[i];
        if (answer.w != 0)
            work->meetings[chunk->first + i] =
                meeting_from(least(answer.x, until), answer.y < end ? answer.y : until, answer.z);
        else
            TRY(meeting_decide(work->pairs, chunk->first + i, until, work->meetings, work->tally, error));
    }
    return PRILL_OK;
}

static void forget_event(slot *chunk) {
    if (chunk->answered)
        clReleaseEvent(chunk->answered);
    chunk->answered = NULL;
}

static prill_status receive_chunk(const device *owner, slot *chunk, const batch *work, prill_error *error) {
    if (!chunk->answered)
        return PRILL_OK;
    TRY_CL(clWaitForEvents(1, &chunk->answered), "running the meeting kernel", error);
    forget_event(chunk);
    TRY(unpack(chunk, work, error));
    return buffer_unmap(owner, &chunk->answers, error);
}

static prill_status stream(device_meeter *meeter, const batch *work, prill_error *error) {
    const size_t chunks = (work->count + CHUNK_PAIRS - 1) / CHUNK_PAIRS;
    for (size_t i = 0; i < SLOTS && i < chunks; i++)
        TRY(buffer_map(&meeter->device, &meeter->slots[i].motions, CL_MAP_WRITE_INVALIDATE_REGION, false, NULL, error));
    TRY_CL(clFinish(meeter->device.queue), "mapping a buffer", error);
    for (size_t i = 0; i < chunks + SLOTS; i++) {
        slot *chunk = &meeter->slots[i % SLOTS];
        TRY(receive_chunk(&meeter->device, chunk, work, error));
        if (i < chunks)
            TRY(send_chunk(meeter, chunk, work, i * CHUNK_PAIRS, error));
    }
    return PRILL_OK;
}

// Leaves nothing mapped and nothing in flight, however the batch ended.
static prill_status settle(device_meeter *meeter, prill_error *error) {
    for (slot *each = meeter->slots; each < meeter->slots + SLOTS; each++)
        forget_event(each);
    for (slot *each = meeter->slots; each < meeter->slots + SLOTS; each++) {
        TRY(buffer_unmap(&meeter->device, &each->motions, error));
        TRY(buffer_unmap(&meeter->device, &each->answers, error));
    }
    TRY_CL(clFinish(meeter->device.queue), "unmapping a buffer", error);
    return PRILL_OK;
}

prill_status device_meet_pairs(device_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until,
                               prill_meeting *meetings, meeting_tally *tally, prill_error *error) {
    const batch work = {pairs, count, until, meetings, tally};
    const prill_status streamed = stream(meeter, &work, error);
    const prill_status settled = settle(meeter, streamed == PRILL_OK ? error : NULL);
    return streamed == PRILL_OK ? settled : streamed;
}

prill_status device_hold_pairs(device_meeter *meeter, const prill_mover_pair *pairs, size_t count, prill_error *error) {
    slot *held = &meeter->slots[SLOTS];
    const size_t plane = round_up(count, GROUP_PAIRS);
    held->count = count;
    TRY(buffer_reserve(&meeter->device, &held->motions, PLANES * plane * sizeof(record), error));
    TRY(buffer_reserve(&meeter->device, &held->answers, plane * sizeof(record), error));
    TRY(buffer_map(&meeter->device, &held->motions, CL_MAP_WRITE_INVALIDATE_REGION, false, NULL, error));
    TRY_CL(clFinish(meeter->device.queue), "mapping a buffer", error);
    pack(pairs, count, held->motions.mapped, plane);
    return buffer_unmap(&meeter->device, &held->motions, error);
}

prill_status device_meet_held(device_meeter *meeter, uint64_t times, prill_error *error) {
    const slot *held = &meeter->slots[SLOTS];
    for (; times; times--)
        TRY(launch(meeter, held, (cl_uint)round_up(held->count, GROUP_PAIRS), INFINITY, error));
    TRY_CL(clFinish(meeter->device.queue), "running the meeting kernel", error);
    return PRILL_OK;
}

prill_status device_held_answers(device_meeter *meeter, const prill_mover_pair *pairs, prill_meeting *meetings,
                                 meeting_tally *tally, prill_error *error) {
    slot *held = &meeter->slots[SLOTS];
    TRY(buffer_map(&meeter->device, &held->answers, CL_MAP_READ, false, &held->answered, error));
    return receive_chunk(&meeter->device, held, &(batch){pairs, held->count, INFINITY, meetings, tally}, error);
}
