#include "bench/bench.h"

#include "bench/bandwidth.h"
#include "io/text/spelling.h"
#include "opencl/runtime/device.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    MOST_RESULTS = 3,
    SPHERES_PER_UNIT = 20000, // keep a compute unit full of work
    FULLEST = 1 << 22,
    QUICK_DIVISOR = 8,
    LARGEST_SWEPT = 10000000,
    LARGEST_SWEPT_QUICKLY = 100000,
};

// Workloads that share their set-up.
typedef struct family {
    const char *title, *workloads[MOST_RESULTS], *unit;
    int version; // raise it when the work changes, and not when prill gets faster at it
    bool is_tiled, is_swept;
    measurer *measure;
    uint64_t usual_size;
    double device_bytes, host_bytes; // roughly, for each sphere: to refuse a size before anything is made
} family;

static const family families[] = {
    {"gas", {"gas"}, "sphere-steps", 1, false, true, measure_gas, 1 << 18, 440, 350},
    {"pile", {"pile"}, "sphere-steps", 1, true, true, measure_pile, 1 << 17, 1050, 900},
    {"bed", {"bed"}, "sphere-steps", 1, true, true, measure_bed, 1 << 17, 480, 800},
    {"meet", {"meet", "meet-resident"}, "pairs", 1, false, false, measure_meetings, 10000000, 64, 200},
    {"render", {"render"}, "spheres", 1, true, false, measure_drawing, 1 << 17, 400, 400},
    {"the stages", {"hash", "sort", "narrowphase"}, "spheres", 1, true, false, measure_stages, 1 << 17, 500, 400},
};

// One device's turn.
typedef struct turn {
    const bench_plan *plan;
    trial asked;
    bench_device *found;
    prill_status *first_status;
    prill_error *first_failure;
} turn;

static bool is_wanted(const bench_plan *plan, const family *kind, size_t index) {
    const char *name = index < MOST_RESULTS ? kind->workloads[index] : NULL;
    for (size_t i = 0; name && i < plan->only_count; i++)
        if (same_letters(plan->only[i], name))
            return true;
    return name && !plan->only_count && (kind->is_swept || !plan->is_scaling);
}

static prill_status check_name(const char *name, prill_error *error) {
    char known[256] = "";
    size_t length = 0;
    for (const family *kind = families; kind < families + COUNT_OF(families); kind++) {
        for (size_t w = 0; w < MOST_RESULTS && kind->workloads[w]; w++) {
            if (same_letters(name, kind->workloads[w]))
                return PRILL_OK;
            length +=
                (size_t)snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "", kind->workloads[w]);
        }
    }
    return FAIL(error, PRILL_BAD_INPUT, "there is no workload \"%s\"; choose among %s", name, known);
}

prill_status bench_check_plan(const bench_plan *plan, prill_error *error) {
    for (size_t i = 0; i < plan->only_count; i++)
        TRY(check_name(plan->only[i], error));
    device opened;
    const prill_status status = device_open(plan->device, plan->lanes, &opened, error);
    device_close(&opened);
    return status;
}

// `share` is how much of each memory may be used. A CPU's device memory is the host's.
static prill_status check_room(const bench_device *found, const family *kind, uint64_t spheres, double share,
                               prill_error *error) {
    const double on_device = kind->device_bytes * (double)spheres;
    const double on_host = kind->host_bytes * (double)spheres + (same_letters(found->kind, "cpu") ? on_device : 0);
    const double host_memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const bool fits_device = on_device <= share * (double)found->memory_bytes;
    if (fits_device && on_host <= share * host_memory)
        return PRILL_OK;
    return FAIL(error, PRILL_SYSTEM_FAILURE, "about %.0f bytes are needed, and %.0f are available on %s",
                fits_device ? on_host : on_device, fits_device ? host_memory : (double)found->memory_bytes,
                fits_device ? "the host" : found->name);
}

static uint64_t filling_size(const turn *self, const family *kind) {
    uint64_t size = kind->usual_size;
    while (size < FULLEST && size < (uint64_t)SPHERES_PER_UNIT * self->found->compute_units)
        size *= 2;
    size /= self->plan->is_quick ? QUICK_DIVISOR : 1;
    while (size > TILE_SPHERES && check_room(self->found, kind, size, 0.6, NULL) != PRILL_OK)
        size /= 2;
    return size;
}

// A run that diverges is a wrong answer. Any other failure leaves the workload untimed.
static prill_status keep(const turn *self, bench_result result, prill_status status, const prill_error *failure,
                         prill_error *error) {
    if (status != PRILL_OK) {
        result.verified = false;
        SET_TEXT(result.note, "%.500s", failure->message);
    }
    if (status == PRILL_DIVERGED || (status == PRILL_OK && result.rate.done > 0))
        return ARRAY_PUSH(self->found->results, result, error);
    return ARRAY_PUSH(self->found->skipped, result, error);
}

static void remember(const turn *self, prill_status status, const prill_error *failure) {
    if (*self->first_status != PRILL_OK || status == PRILL_OK || status == PRILL_DIVERGED)
        return;
    *self->first_status = status;
    *self->first_failure = *failure;
}

// Sweeping past what fits is no failure.
static prill_status run_trial(turn *self, const family *kind, uint64_t spheres, prill_error *error) {
    bench_result results[MOST_RESULTS];
    for (size_t w = 0; w < MOST_RESULTS && kind->workloads[w]; w++) {
        results[w] =
            (bench_result){.version = kind->version, .spheres = spheres, .bytes_per_sphere = NAN, .bytes_moved = NAN};
        SET_TEXT(results[w].workload, "%s", kind->workloads[w]);
        SET_TEXT(results[w].unit, "%s", kind->unit);
    }
    prill_error failure;
    prill_status status = check_room(self->found, kind, spheres, 1, &failure);
    const bool fits = status == PRILL_OK;
    if (fits) {
        self->plan->announce(self->found, kind->title, spheres);
        self->asked.spheres = spheres;
        status = kind->measure(&self->asked, results, &failure);
    }
    for (size_t w = 0; w < MOST_RESULTS; w++)
        if (is_wanted(self->plan, kind, w))
            TRY(keep(self, results[w], status, &failure, error));
    if (status != PRILL_OK && (fits || !self->plan->is_scaling)) {
        error_prefix(&failure, "%s at %" PRIu64 ": ", kind->title, spheres);
        remember(self, status, &failure);
    }
    return PRILL_OK;
}

// A sweep takes each power of ten, then its greatest size.
static prill_status run_family(turn *self, const family *kind, prill_error *error) {
    const bench_plan *plan = self->plan;
    const uint64_t usual = !plan->is_scaling ? filling_size(self, kind)
                           : plan->is_quick  ? LARGEST_SWEPT_QUICKLY
                                             : LARGEST_SWEPT;
    const uint64_t last = plan->spheres ? plan->spheres : usual;
    for (uint64_t size = plan->is_scaling ? FEWEST_BENCH_SPHERES : last, before = 0;; size *= 10) {
        size = size < last ? size : last;
        const uint64_t nearest = kind->is_tiled ? nearest_tiling(size) : size;
        if (nearest != before)
            TRY(run_trial(self, kind, nearest, error));
        before = nearest;
        if (size == last)
            return PRILL_OK;
    }
}

static prill_status describe(turn *self, prill_error *error) {
    device opened;
    const prill_status status = device_open(self->asked.device, self->asked.lanes, &opened, error);
    const prill_device_info info = opened.info;
    device_close(&opened);
    bench_device *found = self->found;
    *found = (bench_device){.compute_units = info.compute_units,
                            .lanes = info.lanes,
                            .memory_bytes = info.memory_bytes,
                            .is_quick = self->plan->is_quick,
                            .copy_bytes_per_second = NAN,
                            .prill_version = PRILL_VERSION};
    SET_TEXT(found->name, "%s", info.name);
    SET_TEXT(found->platform, "%s", info.platform);
    SET_TEXT(found->driver, "%s", info.driver);
    SET_TEXT(found->kind, "%s", info.kind ? info.kind : "");
    return status;
}

static prill_status run_device(turn *self, prill_error *error) {
    prill_error failure;
    prill_status status = describe(self, &failure);
    if (status == PRILL_OK)
        status = measure_bandwidth(&self->asked, &self->found->copy_bytes_per_second, &failure);
    remember(self, status, &failure);
    for (const family *kind = families; status == PRILL_OK && kind < families + COUNT_OF(families); kind++) {
        bool has_work = false;
        for (size_t w = 0; w < MOST_RESULTS; w++)
            has_work |= is_wanted(self->plan, kind, w);
        if (has_work)
            TRY(run_family(self, kind, error));
    }
    return PRILL_OK;
}

prill_status bench_run(const bench_plan *plan, bench_devices *devices, prill_error *error) {
    prill_status first_status = PRILL_OK;
    prill_error first_failure;
    const size_t count = plan->device ? 1 : prill_device_count();
    TRY(ARRAY_RESERVE(*devices, count, error));
    for (size_t d = 0; d < count; d++) {
        char index[32];
        SET_TEXT(index, "%zu", d);
        const trial asked = {.device = plan->device ? plan->device : index,
                             .lanes = plan->lanes,
                             .samples = plan->is_quick ? 3 : 5,
                             .sample_seconds = plan->is_quick ? 0.1 : 0.25};
        TRY(run_device(&(turn){plan, asked, &devices->items[devices->count++], &first_status, &first_failure}, error));
    }
    return first_status == PRILL_OK ? PRILL_OK : FAIL(error, first_status, "%s", first_failure.message);
}
