// Time is cut into slices, each as long as keeps its searches cheap. The device counts what a slice would cost before
// it is searched, so no crowd can hold it for long: the host's screen, which adapts to anything, takes what is left.
#include "meeting/device_screen.h"

#include "meeting/grid_plan.h"
#include "meeting/order.h"
#include "model/model.h"
#include "opencl/runtime/buffer.h"
#include "opencl/runtime/compiling.h"
#include "opencl/runtime/program.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS = 1 << 20,        // in the whole time. Slices end on ticks, so their middles and halves are exact floats.
    MOST_SLICES = 1024,     // still to come, at the present length
    MOST_ATTEMPTS = 512,    // at slices, in all
    FREE_ATTEMPTS = 24,     // made whatever their length, since slices soon grow when the fastest spheres have left
    MOST_SPHERES = 1 << 27, // keeps every count within 32 bits
    PAIRS_PER_SPHERE = 8,   // in one slice; equal spheres that touch have at most 6
    PIECE_SPHERES = 8192,
    GROUP_ITEMS = 64,
};

// Chords that a probe counts near it. Searching the first number takes about as long as sorting the sphere does. The
// second is allowed where a shorter slice might not help.
static const double AIMED_TESTS = 128, MOST_TESTS = 2048;

#define AS_BUFFER_NUMBER(type, name) name##_buffer,
#define AS_KERNEL_NUMBER(name) name##_kernel,
#define AS_NAME(name) #name,
enum { slice_buffer, CROWD_BUFFERS(AS_BUFFER_NUMBER) BUFFERS };
enum { CROWD_KERNELS(AS_KERNEL_NUMBER) KERNELS };

struct device_screen {
    device *device;
    thread_pool *threads;
    cl_program program;
    cl_kernel kernels[KERNELS];
    bool has_run[KERNELS];
    size_t group_size;

    // These last for one crowd.
    const prill_mover *crowd;
    crowd_view view;
    crowd_slice slice;
    atomic_bool is_out_of_range;
    buffer buffers[BUFFERS];
    ARRAY(uint32_t) block_starts;
};

static prill_status build_kernels(device_screen *screen, prill_error *error) {
    static const char *const names[] = {CROWD_KERNELS(AS_NAME)};
    TRY(program_build(screen->device, "programs/crowd.cl", "", &screen->program, error));
    screen->group_size = screen->device->info.lanes == 1 ? GROUP_ITEMS : 1;
    for (int i = 0; i < KERNELS; i++) {
        TRY(program_kernel(screen->program, names[i], &screen->kernels[i], error));
        TRY(fit_group_size(screen->device, screen->kernels[i], &screen->group_size, error));
    }
    return PRILL_OK;
}

prill_status device_screen_open(device_meeter *meeter, device_screen **opened, prill_error *error) {
    TRY(ALLOCATE(*opened, 1, error));
    (*opened)->device = device_meeter_device(meeter);
    (*opened)->threads = device_meeter_threads(meeter);
    const prill_status status = build_kernels(*opened, error);
    if (status != PRILL_OK) {
        device_screen_close(*opened);
        *opened = NULL;
    }
    return status;
}

void device_screen_close(device_screen *screen) {
    if (!screen)
        return;
    for (int i = 0; i < KERNELS && screen->kernels[i]; i++)
        clReleaseKernel(screen->kernels[i]);
    if (screen->program)
        clReleaseProgram(screen->program);
    free(screen->block_starts.items);
    free(screen);
}

static prill_status launch(device_screen *screen, int kernel, size_t items, prill_error *error) {
    for (cl_uint i = 0; i < BUFFERS; i++)
        TRY_CL(clSetKernelArg(screen->kernels[kernel], i, sizeof(cl_mem), &screen->buffers[i].memory),
               "binding an argument", error);
    const launch_size size = {round_up(items, screen->group_size), screen->group_size};
    return queue_launch(screen->device, screen->kernels[kernel], size, &screen->has_run[kernel], error);
}

static prill_status launch_chunks(device_screen *screen, int kernel, size_t things, prill_error *error) {
    return launch(screen, kernel, count_pieces(things, CROWD_CHUNK(screen->device->info.lanes)), error);
}

// A plane has room for a last block of lanes, and is an odd number of cache lines long, so that the columns of one
// sphere do not compete for a set of the cache.
static void size_buffers(uint32_t count, crowd_slice *slice, size_t bytes[BUFFERS]) {
    const size_t plane = round_up(count + 16, 32) + 16;
    const size_t blocks = most_grid_blocks(count), pairs = PAIRS_PER_SPHERE * (size_t)count + CROWD_CHUNK(16);
    *slice = (crowd_slice){.count = count, .plane = (uint32_t)plane, .most_pairs = (uint32_t)pairs};
    bytes[slice_buffer] = sizeof *slice;
    bytes[flights_buffer] = FLIGHT_COLUMNS * plane * sizeof(word);
    bytes[chords_buffer] = 8 * plane * sizeof(word);
    bytes[homes_buffer] = 2 * plane * sizeof(word);
    bytes[starts_buffer] = blocks * BLOCK_BUCKETS * sizeof(word);
    bytes[block_starts_buffer] = blocks * sizeof(word);
    bytes[probe_tests_buffer] = CROWD_PROBES * sizeof(word);
    bytes[indices_buffer] = plane * sizeof(word);
    bytes[sorted_buffer] = CHORD_COLUMNS * plane * sizeof(word);
    bytes[pairs_buffer] = 2 * pairs * sizeof(word);
    bytes[counters_buffer] = CROWD_COUNTERS * sizeof(word);
}

static bool has_room(const device *owner, const size_t bytes[BUFFERS]) {
    uint64_t total = owner->bytes;
    for (int i = 0; i < BUFFERS; i++)
        if (device_check_room(owner, total += bytes[i], bytes[i], NULL) != PRILL_OK)
            return false;
    return true;
}

static void store_vector(float *column, size_t plane, real3 vector) {
    column[0] = (float)vector.x;
    column[plane] = (float)vector.y;
    column[2 * plane] = (float)vector.z;
}

// The padding holds copies of the last sphere.
static void pack_flights(void *subject, size_t piece) {
    device_screen *screen = subject;
    const size_t plane = screen->slice.plane, count = screen->slice.count;
    const item_range own = items_of_piece(piece, plane, PIECE_SPHERES);
    for (size_t i = own.first; i < own.end; i++) {
        const free_flight path = flight_in_view(&screen->view, &screen->crowd[i < count ? i : count - 1]);
        if (!(flight_size(&path, 1) < GREATEST_LENGTH)) {
            screen->is_out_of_range = true;
            return;
        }
        float *row = (float *)screen->buffers[flights_buffer].mapped + i;
        store_vector(row + FLIGHT_POSITION * plane, plane, path.position);
        store_vector(row + FLIGHT_VELOCITY * plane, plane, path.velocity);
        store_vector(row + FLIGHT_ACCELERATION * plane, plane, path.acceleration);
        row[FLIGHT_RADIUS * plane] = (float)path.radius;
    }
}

static prill_status upload(device_screen *screen, const size_t bytes[BUFFERS], prill_error *error) {
    for (int i = 0; i < BUFFERS; i++)
        TRY(buffer_reserve(screen->device, &screen->buffers[i], bytes[i], error));
    buffer *flights = &screen->buffers[flights_buffer];
    TRY(buffer_map(screen->device, flights, CL_MAP_WRITE_INVALIDATE_REGION, true, NULL, error));
    screen->is_out_of_range = false;
    thread_pool_run(screen->threads, pack_flights, screen, count_pieces(screen->slice.plane, PIECE_SPHERES));
    return buffer_unmap(screen->device, flights, error);
}

// There is one block to hundreds of spheres, which is too little work for a kernel.
static prill_status start_blocks(device_screen *screen, prill_error *error) {
    const size_t blocks = screen->slice.blocks;
    const buffer *on_device = &screen->buffers[block_starts_buffer];
    TRY(ARRAY_RESERVE(screen->block_starts, blocks, error));
    uint32_t *starts = screen->block_starts.items;
    TRY(buffer_read(screen->device, on_device, starts, blocks * sizeof *starts, error));
    for (uint32_t block = 0, start = 0; block < blocks; block++) {
        const uint32_t count = starts[block];
        starts[block] = start;
        start += count;
    }
    return buffer_write(screen->device, on_device, starts, blocks * sizeof *starts, error);
}

// Counts the chords in each bucket, and gives the mean of the tests that the probes would make.
static prill_status price_slice(device_screen *screen, double *tests, prill_error *error) {
    const crowd_slice *slice = &screen->slice;
    TRY(buffer_write(screen->device, &screen->buffers[slice_buffer], slice, sizeof *slice, error));
    TRY(launch_chunks(screen, clear_buckets_kernel, (size_t)slice->blocks * BLOCK_BUCKETS, error));
    TRY(launch_chunks(screen, count_chords_kernel, slice->count, error));
    TRY(launch(screen, sum_blocks_kernel, slice->blocks, error));
    TRY(start_blocks(screen, error));
    TRY(launch(screen, start_buckets_kernel, slice->blocks, error));
    TRY(launch_chunks(screen, probe_searches_kernel, CROWD_PROBES, error));
    uint32_t counts[CROWD_PROBES];
    TRY(buffer_read(screen->device, &screen->buffers[probe_tests_buffer], counts, sizeof counts, error));
    *tests = 0;
    for (int i = 0; i < CROWD_PROBES; i++)
        *tests += (double)counts[i] / CROWD_PROBES;
    return PRILL_OK;
}

// The pairs are read into the place of their encounters, which are larger, and spread out from the last one down.
static prill_status fetch_pairs(device_screen *screen, size_t count, encounter_array *candidates, prill_error *error) {
    TRY(ARRAY_RESERVE(*candidates, candidates->count + count, error));
    prill_encounter *added = candidates->items + candidates->count;
    uint32_t pair[2];
    TRY(buffer_read(screen->device, &screen->buffers[pairs_buffer], added, count * sizeof pair, error));
    for (size_t i = count; i--;) {
        memcpy(pair, (const char *)added + i * sizeof pair, sizeof pair);
        added[i] = (prill_encounter){pair[0], pair[1], 0};
    }
    candidates->count += count;
    return PRILL_OK;
}

// `fits` is false, and no pair is kept, if there were too many.
static prill_status search_slice(device_screen *screen, screening *job, bool *fits, prill_error *error) {
    TRY(launch_chunks(screen, place_spheres_kernel, job->count, error));
    TRY(launch_chunks(screen, sort_chords_kernel, screen->slice.plane, error));
    TRY(launch_chunks(screen, find_pairs_kernel, job->count, error));
    uint32_t counters[CROWD_COUNTERS];
    TRY(buffer_read(screen->device, &screen->buffers[counters_buffer], counters, sizeof counters, error));
    for (int i = 0; i < TEST_STRIPES; i++)
        job->tests += counters[FIRST_TEST_STRIPE + i];
    *fits = !counters[PAIRS_OVERFLOWED];
    return *fits ? fetch_pairs(screen, counters[PAIRS_FOUND], job->candidates, error) : PRILL_OK;
}

// How far the screen has come, in ticks, and how long it would like the next slice to be. No length means that it
// stops.
typedef struct progress {
    uint32_t reached;
    double length;
} progress;

// The slices to come are made equal, so that the last is not a sliver. Tests grow about as the cube of a slice's
// length.
static prill_status attempt_slice(device_screen *screen, screening *job, progress *at, prill_error *error) {
    const double left = TICKS - at->reached, ticks = ceil(left / greatest(round(left / at->length), 1));
    screen->slice.half_time = (float)(ticks / 2 / TICKS);
    screen->slice.middle = (float)((at->reached + ticks / 2) / TICKS);
    const slice_kind kind = plan_grid(&screen->view, &screen->slice);
    at->length = 0;
    if (kind == BLURRED_SLICE)
        return PRILL_OK;
    double tests;
    TRY(price_slice(screen, &tests, error));
    const bool is_cheap = tests <= (kind == MOVING_SLICE ? 2 * AIMED_TESTS : MOST_TESTS);
    bool is_searched = false;
    if (is_cheap)
        TRY(search_slice(screen, job, &is_searched, error));
    const double growth = clamped(cbrt(ratio(AIMED_TESTS, tests)), 1.0 / 16, 2);
    if (is_searched)
        *at = (progress){at->reached + (uint32_t)ticks, ticks * (kind == MOVING_SLICE ? growth : 2)};
    else if (kind != STILL_SLICE)
        at->length = ticks * least(growth, 0.5);
    return PRILL_OK;
}

// A pair that stays close is listed in every slice. Its copies are dropped whenever the list has doubled, once it is
// longer than one slice can make it.
static prill_status drop_repeats(device_screen *screen, encounter_array *candidates, size_t *distinct,
                                 prill_error *error) {
    if (candidates->count < 2 * *distinct || candidates->count < screen->slice.most_pairs)
        return PRILL_OK;
    TRY(keep_meetings_in_order(candidates, screen->threads, error));
    *distinct = candidates->count;
    return PRILL_OK;
}

// The host starts a tick early, which covers the rounding of that time.
static prill_status screen_slices(device_screen *screen, screening *job, prill_error *error) {
    progress at = {0, TICKS};
    size_t distinct = 0;
    for (int attempts = 0; attempts < MOST_ATTEMPTS && at.reached < TICKS; attempts++) {
        if (at.length < 1 || (attempts >= FREE_ATTEMPTS && at.length * MOST_SLICES < TICKS - at.reached))
            break;
        TRY(attempt_slice(screen, job, &at, error));
        TRY(drop_repeats(screen, job->candidates, &distinct, error));
    }
    job->is_done = at.reached == TICKS;
    job->start = at.reached ? job->until * ((at.reached - 1.0) / TICKS) : 0;
    return PRILL_OK;
}

prill_status screen_on_device(device_screen *screen, screening *job, prill_error *error) {
    if (job->count < 2 || job->count > MOST_SPHERES || !view_crowd(job->crowd, job->count, job->until, &screen->view))
        return PRILL_OK;
    size_t bytes[BUFFERS];
    size_buffers(job->count, &screen->slice, bytes);
    if (!has_room(screen->device, bytes))
        return PRILL_OK;
    screen->crowd = job->crowd;
    prill_status status = upload(screen, bytes, error);
    if (status == PRILL_OK && !screen->is_out_of_range)
        status = screen_slices(screen, job, error);
    for (int i = 0; i < BUFFERS; i++)
        buffer_release(screen->device, &screen->buffers[i]);
    return status;
}
