// Measuring on the device: asking it, and turning its sums into figures. No sphere's state comes to the host.
#include "opencl/engine/measure.h"

#include "model/probes.h"
#include "model/ranks/homes.h"
#include "opencl/engine/image.h"
#include "opencl/engine/ranks/ranks.h"

enum { MOST_STRIPES = 8 };

// The host's copy of the buffer `measuring`.
typedef struct measurer {
    engine *self;
    const model *world;
    measure_request *request;
    measured_box *boxes;
    exact_sum *sums;
    size_t bytes;
} measurer;

// On a periodic axis both faces are brought into the domain. A box that spans the whole of an axis has no faces there.
static measured_box box_for(const engine *self, const model *world, const probe *which) {
    const real3 low = model_wrapped(world, subtract3(which->box.low, world->origin));
    const real3 high = model_wrapped(world, subtract3(which->box.high, world->origin));
    const real3 size = subtract3(which->box.high, which->box.low);
    measured_box made = {.material = material_for_device(which)};
    for (int axis = 0; axis < 3; axis++) {
        const double period = along(model_period(world), axis);
        const bool spans = axis == (int)world->dimensions || (period > 0 && along(size, axis) > period * (1 - 1e-12));
        const double from = spans ? -NEVER : clamped(along(low, axis) / self->unit.length, -NEVER, NEVER);
        const double to = spans ? NEVER : clamped(along(high, axis) / self->unit.length, -NEVER, NEVER);
        made.low[axis] = (float)from, made.low_remainder[axis] = remainder_of(from);
        made.high[axis] = (float)to, made.high_remainder[axis] = remainder_of(to);
        made.wraps[axis] = to < from;
    }
    return made;
}

static measured_box cylinder_for(const engine *self, const model *world, const probe *which) {
    const probe_bounds bounds = bounds_of_probe(world, which);
    const real3 middle = divide3(model_wrapped(world, add_scaled3(bounds.low, bounds.size, 0.5)), self->unit.length);
    measured_box made = {.radius = radius_for_device(self, which),
                         .half_length = (float)least(half_length_of(world, which) / self->unit.length, NEVER),
                         .material = material_for_device(which)};
    put_floats(middle, made.low);
    put_floats(remainders_of(middle), made.low_remainder);
    put_floats(which->normal, made.axis);
    return made;
}

static prill_status make_request(measurer *work, bool with_loads, prill_error *error) {
    const model *world = work->world;
    const uint32_t boxes = backend_regions(world);
    const uint32_t stripes = (uint32_t)clamped(ratio(MOST_STRIPES, boxes), 1, MOST_STRIPES);
    work->bytes = sizeof(measure_request) + boxes * sizeof(measured_box) +
                  (size_t)stripes * FIRST_BOX_SUM(boxes) * sizeof(exact_sum);
    uint32_t *words;
    TRY(ALLOCATE(words, work->bytes / 4, error));
    work->request = (measure_request *)words;
    work->boxes = (measured_box *)(work->request + 1);
    work->sums = (exact_sum *)(work->boxes + boxes);
    *work->request = (measure_request){.boxes = boxes,
                                       .stripes = stripes,
                                       .wants_loads = with_loads,
                                       .wants_forces = with_loads || boxes || model_deforms(world),
                                       .since_springs = world->steps ? work->self->set.whole_dt / 2 : 0};
    const triangular gradient = model_velocity_gradient(world);
    put_floats(scale3(gradient.diagonal, work->self->unit.time), work->request->gradient);
    put_floats(scale3(gradient.tilt, work->self->unit.time), work->request->gradient + 3);
    for (size_t p = 0, made = 0; made < boxes; p++) {
        const probe *which = &world->probes.items[p];
        if (is_region(which))
            work->boxes[made++] = (which->shape == PRILL_PROBE_BOX ? box_for : cylinder_for)(work->self, world, which);
    }
    return PRILL_OK;
}

// In the device's units.
static double sum_at(const measurer *work, uint32_t index) {
    long_sum total = {0};
    for (uint32_t stripe = 0; stripe < work->request->stripes; stripe++)
        total = plus_exact_sum(total, &work->sums[stripe * FIRST_BOX_SUM(work->request->boxes) + index], 1);
    return total.value;
}

static real3 vector_at(const measurer *work, uint32_t first) {
    return make3(sum_at(work, first), sum_at(work, first + 1), sum_at(work, first + 2));
}

// One try, which may find that the strays or the links lack room.
static prill_status queue_motion(engine *self, void *context, prill_error *error) {
    const measurer *work = context;
    TRY(buffer_write(&self->device, BUFFER(self, measuring), work->request, work->bytes, error));
    if (!self->set.is_soft && work->request->wants_forces) {
        QUEUE(clear_slots, 0);
        QUEUE(enter_slots, 0);
        QUEUE(link_parted, 0);
    }
    return launch_stage(self, STAGE_sum_motion, 0, error);
}

// A rank's own sums stay on its device, so these can be read again after more has been added.
static prill_status read_sums(const measurer *work, prill_error *error) {
    engine *self = work->self;
    TRY(buffer_read(&self->device, BUFFER(self, measuring), work->request, work->bytes, error));
    add_bins_of_ranks(self, work->sums, work->bytes - (size_t)((char *)work->sums - (char *)work->request));
    work->request->deepest = (uint32_t)ranks_greatest(ranks_of(self), work->request->deepest);
    return PRILL_OK;
}

// Stress needs each box's mean velocity and, under the impulse solver, the time over which impacts are foreseen.
static prill_status prepare_stress(measurer *work, prill_error *error) {
    engine *self = work->self;
    TRY(read_sums(work, error));
    if (!self->set.is_soft)
        work->request->ahead = (float)impact_window(self->set.whole_dt, sum_at(work, TOTAL_RADII),
                                                    sum_at(work, TOTAL_SQUARED_SPEEDS), spheres_present(self));
    for (uint32_t b = 0; b < work->request->boxes; b++)
        put_floats(scale3(vector_at(work, FIRST_BOX_SUM(b) + BOX_MOMENTUM),
                          ratio(1, sum_at(work, FIRST_BOX_SUM(b) + BOX_MASS))),
                   work->boxes[b].velocity);
    return buffer_write(&self->device, BUFFER(self, measuring), work->request,
                        (size_t)((char *)work->sums - (char *)work->request), error);
}

static prill_status take_sums(measurer *work, prill_error *error) {
    engine *self = work->self;
    const measure_request *request = work->request;
    const bool meets_shapes =
        self->set.shape_count && (self->set.is_soft ? request->wants_forces : request->wants_loads);
    TRY(build_measuring(self, work->world, meets_shapes, error));
    TRY(buffer_reserve(&self->device, BUFFER(self, measuring), work->bytes, error));
    settings_changed(self);
    retire_marks(self);
    if (request->wants_forces) {
        want_ghosts_history(self, self->has_fixed);
        TRY(pack_springs(self, error));
    }
    TRY(run_on_present_pairs(self, queue_motion, work, error));
    if (request->wants_loads)
        TRY(buffer_reserve(&self->device, BUFFER(self, found), 4 * (size_t)self->set.count * MEASURED_COLUMNS, error));
    settings_changed(self);
    if (request->boxes || (self->set.deforms && !self->set.is_soft))
        TRY(prepare_stress(work, error));
    if (meets_shapes)
        TRY(upload_present_poses(self, error));
    QUEUE(sum_contacts, 0);
    return read_sums(work, error);
}

static void read_totals(const measurer *work, measurements *found) {
    const engine *self = work->self;
    const double energy = unit_of(self, 1, 2, -2);
    const real3 weight = scale3(vector_at(work, TOTAL_WEIGHT), unit_of(self, 1, 1, -2));
    found->kinetic_energy = sum_at(work, TOTAL_KINETIC) * energy;
    found->rotational_energy = sum_at(work, TOTAL_ROTATIONAL) * energy;
    found->potential_energy = sum_at(work, TOTAL_POTENTIAL) * energy - dot3(weight, work->world->origin);
    found->momentum = scale3(vector_at(work, TOTAL_MOMENTUM), unit_of(self, 1, 1, -1));
    found->contacts = (uint64_t)sum_at(work, TOTAL_CONTACTS);
    found->mean_overlap = ratio(sum_at(work, TOTAL_OVERLAPS), sum_at(work, TOTAL_OVERLAPPING));
    found->max_overlap = (float_bits){.bits = work->request->deepest}.value;
    for (uint32_t part = 0; part < STRESS_PARTS; part++)
        found->domain_stress[part] =
            self->set.deforms ? sum_at(work, TOTAL_STRESS + part) * energy / model_cell_volume(work->world) : 0;
}

static void read_box(const measurer *work, uint32_t index, const probe *which, prill_probe_reading *reading) {
    const engine *self = work->self;
    const uint32_t first = FIRST_BOX_SUM(index), dimensions = work->world->dimensions;
    const double volume = volume_of_probe(work->world, which), mass = sum_at(work, first + BOX_MASS);
    const float *rough = work->boxes[index].velocity;
    const real3 drift = scale3(vector_at(work, first + BOX_DRIFT), ratio(1, mass));
    reading->count = (uint64_t)sum_at(work, first + BOX_COUNT);
    reading->fraction = sum_at(work, first + BOX_COVERED) * covered_by(dimensions, self->unit.length) / volume;
    reading->velocity = scale3(add3(make3(rough[0], rough[1], rough[2]), drift), unit_of(self, 0, 1, -1));
    add_outer_product(reading->stress, drift, drift, -mass);
    for (uint32_t part = 0; part < STRESS_PARTS; part++)
        reading->stress[part] =
            (reading->stress[part] + sum_at(work, first + BOX_STRESS + part)) * unit_of(self, 1, 2, -2) / volume;
}

static prill_status read_probes(const measurer *work, measurements *found, prill_error *error) {
    const model *world = work->world;
    TRY(ARRAY_RESERVE(found->probes, world->probes.count, error));
    found->probes.count = world->probes.count;
    for (uint32_t p = 0, box = 0; p < world->probes.count; p++) {
        found->probes.items[p] = first_reading(&world->probes.items[p]);
        if (box < work->request->boxes && is_region(&world->probes.items[p]))
            read_box(work, box++, &world->probes.items[p], &found->probes.items[p]);
    }
    return PRILL_OK;
}

typedef struct measured_load {
    uint32_t id;
    uint32_t contacts;
    float force[3], pressing;
} measured_load;

typedef ARRAY(measured_load) load_array;

static prill_status list_loads(engine *self, cell *cells, load_array *loads, prill_error *error) {
    _Static_assert(sizeof(measured_load) == 4 * MEASURED_COLUMNS, "it has the columns in their order");
    const size_t slice = self->slice, count = self->set.count;
    TRY(buffer_read(&self->device, BUFFER(self, found), cells, count * sizeof(measured_load), error));
    TRY(ARRAY_RESERVE(*loads, count, error));
    for (size_t i = 0; i < count; i++) {
        cell own[MEASURED_COLUMNS];
        for (size_t column = 0; column < MEASURED_COLUMNS; column++)
            own[column] = cells[HOME_AMONG(i, slice, MEASURED_COLUMNS) + column * slice];
        if (own[MEASURED_ID].whole != NONE)
            memcpy(&loads->items[loads->count++], own, sizeof own);
    }
    return send_home(ranks_of(self), ROWS_OF(*loads), offsetof(measured_load, id), error);
}

static prill_status read_loads(engine *self, const model *world, measurements *found, prill_error *error) {
    const double unit = unit_of(self, 1, 1, -2);
    TRY(ARRAY_RESERVE(found->spheres, world->spheres.count + 1, error));
    found->spheres.count = world->spheres.count;
    cell *cells;
    TRY(ALLOCATE(cells, (size_t)self->set.count * MEASURED_COLUMNS, error));
    load_array loads = {0};
    const prill_status status = list_loads(self, cells, &loads, error);
    for (const measured_load *own = loads.items; status == PRILL_OK && own < loads.items + loads.count; own++) {
        const prill_sphere *sphere = model_find_sphere(world, own->id);
        if (sphere)
            found->spheres.items[sphere - world->spheres.items] =
                (prill_sphere_load){scale3(vector_from(own->force), unit), own->pressing * unit, own->contacts};
    }
    free(cells);
    free(loads.items);
    return status;
}

static prill_status measure(measurer *work, bool with_loads, measurements *found, prill_error *error) {
    TRY(make_request(work, with_loads, error));
    TRY(take_sums(work, error));
    read_totals(work, found);
    TRY(read_probes(work, found, error));
    found->spheres.count = 0;
    return with_loads ? read_loads(work->self, work->world, found, error) : PRILL_OK;
}

prill_status measure_on_device(backend *base, model *world, bool with_loads, measurements *found, prill_error *error) {
    measurer work = {.self = (engine *)base, .world = world};
    const prill_status status = measure(&work, with_loads, found, error);
    free(work.request);
    base->device_bytes = work.self->device.peak_bytes;
    return status;
}
