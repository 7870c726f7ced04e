// The shapes of clumps.
#include "geometry/fitting.h"
#include "geometry/principal.h"
#include "geometry/solid.h"
#include "geometry/sphere_union.h"
#include "model/member_shares.h"
#include "world/clumps.h"
#include "world/copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Between these, the fifth power of a length is an ordinary double.
#define SHORTEST 1e-50
#define LONGEST 1e50

#define MOMENT_ROUNDING 1e-4 // by which moments that were typed may miss the triangle inequality

// A template, before the model has it.
typedef struct draft {
    clump_template shape;
    prill_member *members;
    member_place *places;
    double *parts; // of the union's volume
    mesh surface;  // about its centre of mass, in its principal axes
} draft;

prill_template_def prill_default_template_def(void) {
    return (prill_template_def){.size = sizeof(prill_template_def)};
}

static prill_status check_room(const model *contents, const char *name, prill_error *error) {
    if (contents->templates.count == PRILL_MAX_TEMPLATES)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %u templates", PRILL_MAX_TEMPLATES);
    for (size_t t = 0; t < contents->templates.count; t++)
        if (strcmp(contents->templates.items[t].name, name) == 0)
            return FAIL(error, PRILL_BAD_INPUT, "the world already has one of that name");
    return PRILL_OK;
}

static prill_status check_members(const prill_template_def *def, prill_error *error) {
    if (!def->member_count || (!def->members && !def->triangles))
        return FAIL(error, PRILL_BAD_INPUT, "it is empty; it needs spheres, or a mesh and a count of spheres to fit");
    if (def->member_count > PRILL_MAX_MEMBERS)
        return FAIL(error, PRILL_BAD_INPUT, "it has %zu spheres, and the most is %u", def->member_count,
                    PRILL_MAX_MEMBERS);
    for (size_t i = 0; def->members && i < def->member_count; i++) {
        const prill_member *own = &def->members[i];
        if (!(own->radius > SHORTEST && own->radius + length3(own->centre) < LONGEST))
            return FAIL(error, PRILL_BAD_INPUT, "sphere %zu needs a finite centre, and a radius between %g and %g",
                        i + 1, SHORTEST, LONGEST);
    }
    return PRILL_OK;
}

static prill_status check_triangles(const model *contents, const prill_template_def *def, prill_error *error) {
    if (def->triangle_count && !def->triangles)
        return FAIL(error, PRILL_BAD_INPUT, "it has a count of triangles, but none");
    if (def->triangle_count > PRILL_MAX_TRIANGLES - contents->template_corners.count / 3)
        return FAIL(error, PRILL_BAD_INPUT, "the templates of a world have at most %u triangles", PRILL_MAX_TRIANGLES);
    for (size_t i = 0; i < def->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            if (!(length3(def->triangles[i].corners[k]) < LONGEST))
                return FAIL(error, PRILL_BAD_INPUT, "triangle %zu has a corner that is not finite", i + 1);
    return PRILL_OK;
}

static symmetric3 given_inertia(const prill_template_def *def) {
    const double *parts = def->inertia;
    return (symmetric3){{parts[0], parts[1], parts[2]}, {parts[5], parts[4], parts[3]}};
}

static bool gives_inertia(const prill_template_def *def) {
    bool gives = false;
    for (size_t k = 0; k < COUNT_OF(def->inertia); k++)
        gives |= def->inertia[k] != 0;
    return gives;
}

static prill_status check_mass(const prill_template_def *def, prill_error *error) {
    if (!(def->mass >= 0 && isfinite(def->mass)))
        return FAIL(error, PRILL_BAD_INPUT, "its mass must be positive and finite");
    if (!gives_inertia(def))
        return PRILL_OK;
    const real3 moments = principal_of(given_inertia(def)).values;
    if (!(moments.x > 1e-12 * moments.z && moments.z <= (1 + MOMENT_ROUNDING) * (moments.x + moments.y)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "its inertia has the principal moments %g, %g and %g, which no body has: each must be positive, "
                    "and at most the sum of the other two",
                    moments.x, moments.y, moments.z);
    return def->mass > 0 ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "it has an inertia, so it needs a mass too");
}

static void take_body(clump_template *shape, const mass_properties *body) {
    const principal found = principal_of(body->inertia);
    shape->volume = body->volume;
    shape->centre = body->centre;
    shape->axes = found.axes;
    shape->gyration = divide3(found.values, body->volume);
}

static real3 in_principal_axes(const clump_template *shape, real3 point) {
    return rotated_by(inverse_rotation(shape->axes), subtract3(point, shape->centre));
}

static prill_status measure_mesh(const prill_template_def *def, draft *made, prill_error *error) {
    mesh *surface = &made->surface;
    TRY(mesh_create(surface, def->triangles, def->triangle_count, error));
    const real3 middle = surface->triangles.count ? mesh_centre(surface) : zero3();
    const double volume = mesh_volume(surface);
    if (!(volume > 0))
        return FAIL(error, PRILL_BAD_INPUT, "its mesh is open, or passes through itself; it must be closed");
    const real3 centre = solid_centre(surface);
    take_body(&made->shape, &(mass_properties){volume, add3(middle, centre), solid_inertia(surface, centre)});
    for (size_t i = 0; i < surface->triangles.count; i++)
        for (real3 *corner = surface->triangles.items[i].corners, *end = corner + 3; corner < end; corner++)
            *corner = in_principal_axes(&made->shape, add3(*corner, middle));
    mesh turned;
    const prill_status status = mesh_create(&turned, surface->triangles.items, surface->triangles.count, error);
    mesh_release(surface);
    *surface = turned;
    return status;
}

// The members that were given, or else fitted ones.
static prill_status take_members(const prill_template_def *def, draft *made, prill_error *error) {
    clump_template *shape = &made->shape;
    size_t count = def->member_count;
    if (!def->members) {
        TRY(fit_spheres(&made->surface, shape->volume, made->members, &count, error));
        for (size_t i = 0; i < count; i++)
            made->members[i].centre = add3(shape->centre, rotated_by(shape->axes, made->members[i].centre));
    } else if (def->triangles) {
        for (size_t i = 0; i < count; i++)
            made->members[i] = (prill_member){in_principal_axes(shape, def->members[i].centre), def->members[i].radius};
        TRY(measure_coverage(&made->surface, shape->volume, made->members, count, &shape->coverage, error));
        if (shape->coverage == 0)
            return FAIL(error, PRILL_BAD_INPUT,
                        "its spheres cover none of its mesh; give both in the same units and axes");
    }
    if (def->members)
        memcpy(made->members, def->members, count * sizeof *def->members);
    shape->member_count = count;
    return PRILL_OK;
}

static prill_status make_draft(const prill_template_def *def, draft *made, prill_error *error) {
    clump_template *shape = &made->shape;
    *shape = (clump_template){.triangle_count = def->triangle_count, .coverage = NAN, .mass = def->mass};
    TRY(ALLOCATE(made->members, def->member_count, error));
    TRY(ALLOCATE(made->places, def->member_count, error));
    TRY(ALLOCATE(made->parts, def->member_count, error));
    if (def->triangles)
        TRY(measure_mesh(def, made, error));
    TRY(take_members(def, made, error));
    mass_properties body;
    TRY(measure_union(made->members, shape->member_count, &body, made->parts, error));
    if (!def->triangles)
        take_body(shape, &body);
    if (!def->members)
        shape->coverage = body.volume / shape->volume;
    if (gives_inertia(def)) {
        const principal found = principal_of(given_inertia(def));
        shape->axes = found.axes;
        shape->gyration = divide3(found.values, def->mass);
    }
    if (!(shape->gyration.x > 1e-12 * shape->gyration.z && isfinite(shape->gyration.z)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "it is too long for its width: its greatest moment is over 1e12 times its least");
    for (size_t i = 0; i < shape->member_count; i++) {
        made->places[i].offset = in_principal_axes(shape, made->members[i].centre);
        shape->reach = greatest(shape->reach, length3(made->places[i].offset) + made->members[i].radius);
    }
    share_among_members(made->places, made->parts, shape->member_count);
    return PRILL_OK;
}

static prill_status append_template(model *contents, const prill_template_def *def, draft *made, prill_error *error) {
    clump_template *shape = &made->shape;
    shape->first_member = contents->members.count;
    shape->first_corner = contents->template_corners.count;
    TRY(ARRAY_RESERVE(contents->templates, contents->templates.count + 1, error));
    TRY(ARRAY_RESERVE(contents->members, shape->first_member + shape->member_count, error));
    TRY(ARRAY_RESERVE(contents->member_places, shape->first_member + shape->member_count, error));
    TRY(ARRAY_RESERVE(contents->template_corners, shape->first_corner + 3 * shape->triangle_count, error));
    TRY(copy_text(def->name, &shape->name, error));
    for (size_t i = 0; i < shape->member_count; i++) {
        contents->members.items[contents->members.count++] = made->members[i];
        contents->member_places.items[contents->member_places.count++] = made->places[i];
    }
    for (size_t k = 0; k < 3 * shape->triangle_count; k++)
        contents->template_corners.items[contents->template_corners.count++] = def->triangles[k / 3].corners[k % 3];
    contents->templates.items[contents->templates.count++] = *shape;
    return PRILL_OK;
}

static prill_status add_template(prill_world *world, const prill_template_def *def, draft *made, prill_error *error) {
    TRY(check_room(&world->model, def->name, error));
    TRY(check_members(def, error));
    TRY(check_triangles(&world->model, def, error));
    TRY(check_mass(def, error));
    TRY(make_draft(def, made, error));
    world_await_copies(world); // they share the arrays that are about to grow
    return append_template(&world->model, def, made, error);
}

prill_status prill_world_add_template(prill_world *world, const prill_template_def *def, uint32_t *index,
                                      prill_error *error) {
    prill_template_def whole = prill_default_template_def();
    TRY(read_sized(&whole, def, error));
    TRY(check_clumps_allowed(&world->model, error));
    const uint32_t number = (uint32_t)world->model.templates.count;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "template%u", number + 1);
    whole.name = whole.name ? whole.name : numbered;
    draft made = {0};
    const prill_status status = add_template(world, &whole, &made, error);
    free(made.members);
    free(made.places);
    free(made.parts);
    mesh_release(&made.surface);
    if (status != PRILL_OK)
        error_prefix(error, "the template \"%.60s\": ", whole.name);
    else if (index)
        *index = number;
    return status;
}

bool prill_world_template(const prill_world *world, uint32_t index, prill_template *found) {
    if (index >= world->model.templates.count)
        return false;
    const clump_template *shape = &world->model.templates.items[index];
    const real3 moments = scale3(shape->gyration, shape->volume);
    const prill_template whole = {.size = sizeof whole,
                                  .name = shape->name,
                                  .members = world->model.members.items + shape->first_member,
                                  .member_count = shape->member_count,
                                  .centre = shape->centre,
                                  .volume = shape->volume,
                                  .moments = {moments.x, moments.y, moments.z},
                                  .coverage = shape->coverage};
    return write_sized(found, &whole, NULL) == PRILL_OK;
}
