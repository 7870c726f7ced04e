#include "world/sources/packing_relax.h"

#include "base/error.h"

#include <stdlib.h>

#define STEP_SHARE 0.2 // of its push, that a sphere moves in a sweep
#define MOMENTUM 0.8   // of its last move, that it repeats; with much more of either, spheres rattle

enum { MAX_SWEEPS = 400, SWEEPS_TO_IMPROVE = 20 };

static real3 kept_in_box(const fill_box *box, real3 position, double radius) {
    for (int axis = 0; axis < 3; axis++) {
        const double margin = least(radius, 0.5 * box->size[axis]), low = box->min[axis], size = box->size[axis];
        double *coordinate = component(&position, axis);
        *coordinate = box->wraps[axis] ? *coordinate - size * floor((*coordinate - low) / size)
                                       : clamped(*coordinate, low + margin, low + size - margin);
    }
    return position;
}

// Moves each sphere in turn. Returns the sum of the depths by which spheres overlap beyond their swelling.
static double sweep(packing_space *space, size_t first, sphere_array *spheres, real3 *moves) {
    double excess = 0;
    for (size_t i = 0; i < spheres->count; i++) {
        prill_sphere *sphere = &spheres->items[i];
        occupant *own = &space->occupants.items[first + i];
        const crowding felt = space_crowding(space, own);
        const real3 move = add_scaled3(scale3(moves[i], felt.deepest > 0 ? MOMENTUM : 0), felt.push, STEP_SHARE);
        const real3 before = own->position;
        own->position = kept_in_box(&space->box, add3(before, capped3(move, sphere->radius)), sphere->radius);
        moves[i] = nearest_separation(own->position, before, &space->periodic);
        excess += greatest(felt.deepest - 0.5 * (RELAXING_SWELL - 1) * sphere->radius, 0);
        sphere->position = own->position;
    }
    space_rehash(space);
    return excess;
}

// Stops early where the spheres are jammed.
static prill_status push_apart(packing_space *space, size_t first, sphere_array *spheres, prill_error *error) {
    real3 *moves;
    TRY(ALLOCATE(moves, spheres->count, error));
    double earlier = INFINITY;
    for (int number = 0; number < MAX_SWEEPS; number++) {
        const double excess = sweep(space, first, spheres, moves);
        const bool is_judged = number % SWEEPS_TO_IMPROVE == 0;
        if (excess == 0 || (is_judged && excess > 0.9 * earlier))
            break;
        earlier = is_judged ? excess : earlier;
    }
    free(moves);
    return PRILL_OK;
}

prill_status relax_spheres(packing_space *space, sphere_array *spheres, prill_error *error) {
    const size_t first = space->occupants.count;
    for (size_t i = 0; i < spheres->count; i++)
        TRY(space_occupy(space, spheres->items[i].position, spheres->items[i].radius * RELAXING_SWELL, error));
    TRY(push_apart(space, first, spheres, error));
    space_vacate(space, first);
    size_t kept = 0;
    for (size_t i = 0; i < spheres->count; i++) {
        const prill_sphere sphere = spheres->items[i];
        if (!space_is_free(space, sphere.position, sphere.radius))
            continue;
        TRY(space_occupy(space, sphere.position, sphere.radius, error));
        spheres->items[kept++] = sphere;
    }
    spheres->count = kept;
    return PRILL_OK;
}
