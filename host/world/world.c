// A world's life: its definition, its making and its end, and its warnings.
#include "world/world.h"

#include "contact/law_table.h"
#include "model/drawing/snapshot.h"
#include "model/firmness.h"
#include "world/changes.h"
#include "world/deforming.h"
#include "world/running/survey.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static prill_status check_axis(const prill_domain *domain, int axis, prill_error *error) {
    const prill_boundary low = domain->boundary[axis][0];
    const prill_boundary high = domain->boundary[axis][1];
    const double min = along(domain->min, axis);
    const double max = along(domain->max, axis);
    if (low > PRILL_BOUNDARY_OPEN || high > PRILL_BOUNDARY_OPEN)
        return FAIL(error, PRILL_BAD_INPUT, "the domain has an unknown kind of boundary along %c", 'x' + axis);
    if ((low == PRILL_BOUNDARY_PERIODIC) != (high == PRILL_BOUNDARY_PERIODIC))
        return FAIL(error, PRILL_BAD_INPUT, "the domain must be periodic on both faces of %c, or on neither",
                    'x' + axis);
    if ((low && !isfinite(min)) || (high && !isfinite(max)) || (low && high && !(max > min)))
        return FAIL(error, PRILL_BAD_INPUT, "the domain runs from %g to %g along %c; max must be finite and above min",
                    min, max, 'x' + axis);
    return PRILL_OK;
}

prill_status check_gravity(real3 gravity, uint32_t dimensions, prill_error *error) {
    if (!is_finite3(gravity))
        return FAIL(error, PRILL_BAD_INPUT, "gravity must be finite");
    if (dimensions == 2 && gravity.z != 0)
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions gravity must lie in the plane: its z must be 0");
    return PRILL_OK;
}

static prill_status check_def(const prill_world_def *def, prill_error *error) {
    TRY(check_backend_choice(def->backend, def->lanes, error));
    if (def->opencl_queue && (def->backend == PRILL_BACKEND_REFERENCE || def->device))
        return FAIL(error, PRILL_BAD_INPUT, "an OpenCL queue settles the back end and the device, so name neither");
    if (def->solver > PRILL_SOLVER_FORCE || (uint32_t)def->law >= LAW_COUNT)
        return FAIL(error, PRILL_BAD_INPUT, "there is no solver %d with a law %d", def->solver, def->law);
    if ((uint32_t)def->cohesion >= COHESION_COUNT)
        return FAIL(error, PRILL_BAD_INPUT, "there is no cohesion %d", def->cohesion);
    TRY(check_cohesion(def->solver, def->law, def->cohesion, error));
    if (def->dimensions != 2 && def->dimensions != 3)
        return FAIL(error, PRILL_BAD_INPUT, "dimensions must be 2 or 3, not %u", def->dimensions);
    if (!(def->dt >= 0) || isinf(def->dt))
        return FAIL(error, PRILL_BAD_INPUT, "dt must be a positive, finite number, not %g", def->dt);
    for (int axis = 0; axis < (int)def->dimensions; axis++)
        TRY(check_axis(&def->domain, axis, error));
    return check_gravity(def->gravity, def->dimensions, error);
}

static prill_status set_up(prill_world *world, prill_world_def def, prill_error *error) {
    char *device = NULL;
    if (def.device)
        TRY(copy_text(def.device, &device, error));
    def.device = device;
    if (def.opencl_queue)
        def.backend = PRILL_BACKEND_OPENCL;
    if (def.dimensions == 2)
        def.domain.boundary[2][0] = def.domain.boundary[2][1] = PRILL_BOUNDARY_NONE;
    world->def = def;
    world->backend_is_behind = true;
    world->model.dimensions = def.dimensions;
    world->model.solver = def.solver;
    world->model.law = def.law;
    world->model.cohesion = def.cohesion;
    world->model.seed = def.seed;
    world->model.dt = def.dt;
    world->model.gravity = def.gravity;
    world->model.domain = def.domain;
    world->model.totals_walls = def.sums_wall_impulses;
    world->model.stiffness = FIRST_FIRMNESS;

    TRY(tilt_domain(&world->model, def.tilt, error));
    const prill_surface usual = prill_default_surface();
    TRY(prill_world_add_material(world, "default", 1000, &usual, NULL, error));
    world->has_stand_in_material = true;
    return world_add_faces(world, error);
}

prill_status prill_world_create(const prill_world_def *def, prill_world **world, prill_error *error) {
    *world = NULL;
    prill_world_def whole = prill_default_world_def();
    TRY(read_sized(&whole, def, error));
    TRY(check_def(&whole, error));
    TRY(ALLOCATE(*world, 1, error));
    const prill_status status = set_up(*world, whole, error);
    if (status != PRILL_OK) {
        prill_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

void prill_world_destroy(prill_world *world) {
    if (!world)
        return;
    if (world->attachment)
        world->attachment->release(world->attachment);
    if (world->stages)
        world->stages->release(world->stages);
    backend_packer_destroy(world->packer);
    if (world->backend)
        world->backend->destroy(world->backend);
    model_release(&world->model);
    for (size_t i = 0; i < world->warnings.count; i++)
        free(world->warnings.items[i]);
    free(world->warnings.items);
    free(world->sphere_view.items);
    free(world->clump_view.items);
    free(world->contact_view.items);
    free(world->bond_view.items);
    index_release(&world->index);
    measurements_release(&world->measured.found);
    free(world->measured.forces.items);
    free((char *)world->def.device);
    free(world);
}

double prill_world_time(const prill_world *world) {
    return model_time(&world->model);
}

prill_status prill_world_set_gravity(prill_world *world, prill_vec3 gravity, prill_error *error) {
    TRY(check_gravity(gravity, world->model.dimensions, error));
    TRY(world_fault(world, error));
    world->model.gravity = gravity;
    return world_send_scenery(world, error);
}

prill_status world_check_new_columns(const prill_world *world, const char *what, prill_error *error) {
    if (world->attachment && world->attachment->is_recording)
        return FAIL(error, PRILL_BAD_INPUT,
                    "%s cannot be added while a run writes its folder, since stats.csv has no columns for it; add it "
                    "before the run, or after",
                    what);
    return PRILL_OK;
}

prill_status world_warn(prill_world *world, prill_error *error, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    TRY(ARRAY_RESERVE(world->warnings, world->warnings.count + 1, error));
    TRY(copy_text(text, &world->warnings.items[world->warnings.count], error));
    world->warnings.count++;
    return PRILL_OK;
}

const char *prill_world_warning(const prill_world *world, size_t index) {
    return index < world->warnings.count ? world->warnings.items[index] : NULL;
}
