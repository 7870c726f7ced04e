#include "reference/regions.h"

#include "base/error.h"
#include "model/clumps.h"
#include "model/probes.h"
#include "model/ranks/homes.h"

#include <stdlib.h>

static void add_moment(sphere_sums *sums, const force_moment *moment) {
    for (int part = 0; part < STRESS_PARTS; part++)
        sums->moments[part] += moment->parts[part];
}

// The mean velocity is updated sphere by sphere (Welford), so that a fast, cool stream keeps the digits of its
// agitation.
static void add_sphere(sphere_sums *sums, const model *contents, size_t place, real3 velocity,
                       const force_moment *moments) {
    const prill_sphere *sphere = &contents->spheres.items[place];
    const real3 unusual = subtract3(velocity, sums->velocity);
    add_outer_product(sums->agitation, unusual, unusual, sphere->mass * (sums->mass / (sums->mass + sphere->mass)));
    sums->mass += sphere->mass;
    sums->velocity = add_scaled3(sums->velocity, unusual, sphere->mass / sums->mass);
    sums->count++;
    sums->covered += model_covered(contents, place);
    add_moment(sums, &moments[place]);
}

static void put_stress(const sphere_sums *sums, double volume, double stress[STRESS_PARTS]) {
    for (int part = 0; part < STRESS_PARTS; part++)
        stress[part] = (sums->agitation[part] + sums->moments[part]) / volume;
}

// A region is a grid of one cell.
typedef struct sampler {
    const model *contents;
    const probe *which;
    const uint32_t *counts;
    const force_moment *moments;
    sphere_sums *cells;
    probe_bounds bounds;
    triangular edges, gradient; // of the domain, and of its flow
    double half_length;         // of a cylinder
} sampler;

// In a domain that deforms, a sphere counts with the velocity that it would have in the middle of its cell. Otherwise
// the flow's differences across that would pass for agitation.
static void take_sphere(const sampler *self, size_t place, real3 offset) {
    const probe *which = self->which;
    const real3 size = self->bounds.size;
    if (which->shape == PRILL_PROBE_CYLINDER &&
        !is_in_cylinder(add_scaled3(offset, size, -0.5), which->normal, which->radius, self->half_length))
        return;
    const prill_sphere whole = model_at_centre_of_mass(self->contents, place);
    size_t cell = 0;
    real3 to_middle = subtract3(self->bounds.low, whole.position);
    for (int axis = (int)self->contents->dimensions - 1; axis >= 0; axis--) {
        const uint32_t count = self->counts[axis];
        const double index = least(floor(along(offset, axis) * count / along(size, axis)), count - 1);
        cell = cell * count + (size_t)index;
        *component(&to_middle, axis) += (index + 0.5) * along(size, axis) / count;
    }
    const real3 velocity = add3(whole.velocity, times_vector(self->gradient, to_middle));
    add_sphere(&self->cells[cell], self->contents, place, velocity, self->moments);
}

// Takes the sphere's images that are within the bounds along this axis and those below it. `offset` is from the low
// corner. A box has its low faces and not its high ones, so boxes side by side share no sphere. Only a domain that has
// shrunk since the probe was placed has more than one image in it.
static void take_images(const sampler *self, size_t place, real3 offset, int axis) {
    const real3 edge = times_vector(self->edges, axis_vector(axis));
    const double period = along(edge, axis);
    if (period > 0)
        offset = add_scaled3(offset, edge, -floor(along(offset, axis) / period));
    for (; along(offset, axis) >= 0 && along(offset, axis) < along(self->bounds.size, axis);
         offset = add3(offset, edge)) {
        if (axis)
            take_images(self, place, offset, axis - 1);
        else
            take_sphere(self, place, offset);
        if (!model_deforms(self->contents))
            return;
    }
}

static void sum_cells_here(const model *contents, const probe *which, const uint32_t counts[3],
                           const force_moment *moments, sphere_sums *cells) {
    const sampler self = {contents,
                          which,
                          counts,
                          moments,
                          cells,
                          bounds_of_probe(contents, which),
                          model_edges(contents),
                          model_velocity_gradient(contents),
                          half_length_of(contents, which)};
    for (size_t i = 0; i < contents->spheres.count; i++)
        if (probe_takes(which, &contents->spheres.items[i]))
            take_images(&self, i, subtract3(contents->spheres.items[i].position, self.bounds.low),
                        (int)contents->dimensions - 1);
}

// The sums depend on the order of the spheres, so in a distributed world the leader takes them all, a few at a time.
typedef struct stressed_sphere {
    prill_sphere sphere;
    force_moment moment;
} stressed_sphere;

typedef struct relay {
    model one; // the world's scenery, and the sphere in hand
    const probe *which;
    const uint32_t *counts;
    sphere_sums *cells;
} relay;

static prill_status take_relayed(void *context, void *rows, size_t count, prill_error *error) {
    (void)error;
    relay *self = context;
    for (stressed_sphere *own = rows; count--; own++) {
        self->one.spheres = (sphere_array){&own->sphere, 1, 1};
        sum_cells_here(&self->one, self->which, self->counts, &own->moment, self->cells);
    }
    return PRILL_OK;
}

static prill_status sum_cells(const model *contents, const probe *which, const uint32_t counts[3],
                              const force_moment *moments, sphere_sums *cells, prill_error *error) {
    if (!contents->ranks) {
        sum_cells_here(contents, which, counts, moments, cells);
        return PRILL_OK;
    }
    relay *work;
    stressed_sphere *rows;
    TRY(ALLOCATE(work, 1, error));
    *work = (relay){*contents, which, counts, cells};
    prill_status status = ALLOCATE(rows, contents->spheres.count, error);
    for (size_t i = 0; status == PRILL_OK && i < contents->spheres.count; i++)
        rows[i] = (stressed_sphere){contents->spheres.items[i], moments[i]};
    if (status == PRILL_OK)
        status = stream_to_leader(contents->ranks, rows_beside_spheres(contents, rows, sizeof *rows), take_relayed,
                                  work, error);
    free(work);
    free(rows);
    return status;
}

void find_domain_stress(const model *contents, const force_moment *moments, double stress[STRESS_PARTS]) {
    const triangular gradient = model_velocity_gradient(contents);
    long_sum sums[STRESS_PARTS] = {0};
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere whole = model_at_centre_of_mass(contents, i);
        const real3 own = peculiar_velocity(whole.velocity, subtract3(whole.position, contents->domain.min), gradient);
        force_moment both = moments[i];
        add_outer_product(both.parts, own, own, whole.mass);
        for (int part = 0; part < STRESS_PARTS; part++)
            sums[part] = long_plus(sums[part], both.parts[part]);
    }
    ranks_add_long(contents->ranks, sums, STRESS_PARTS);
    for (int part = 0; part < STRESS_PARTS; part++)
        stress[part] = sums[part].value / model_cell_volume(contents);
}

prill_status read_region_probe(const model *contents, const probe *which, const force_moment *moments,
                               prill_probe_reading *reading, prill_error *error) {
    sphere_sums sums = {0};
    TRY(sum_cells(contents, which, (const uint32_t[]){1, 1, 1}, moments, &sums, error));
    ranks_copy_from(contents->ranks, 0, &sums, sizeof sums);
    const double volume = volume_of_probe(contents, which);
    *reading = first_reading(which);
    reading->count = sums.count;
    reading->fraction = sums.covered / volume;
    reading->velocity = sums.velocity;
    put_stress(&sums, volume, reading->stress);
    return PRILL_OK;
}

prill_status sample_grid(const model *contents, const probe *grid, const force_moment *moments, sphere_sums *cells,
                         prill_error *error) {
    return sum_cells(contents, grid, grid->cells, moments, cells, error);
}

prill_grid_cell read_grid_cell(const model *contents, const probe *grid, const sphere_sums *sums, uint64_t samples) {
    const double volume = volume_of_probe(contents, grid) / cells_of_probe(grid) * (double)samples;
    const double agitation = sums->agitation[STRESS_XX] + sums->agitation[STRESS_YY] + sums->agitation[STRESS_ZZ];
    prill_grid_cell cell = {.fraction = sums->covered / volume,
                            .velocity = sums->velocity,
                            .granular_temperature = ratio(agitation, contents->dimensions * sums->mass)};
    put_stress(sums, volume, cell.stress);
    return cell;
}
