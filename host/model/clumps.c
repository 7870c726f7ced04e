#include "model/clumps.h"

#include "model/cell.h"
#include "model/laws.h"

#include <stdlib.h>

static int compare_ids(const void *id, const void *grain) {
    return compare_words(*(const uint32_t *)id, ((const clump *)grain)->id);
}

clump *model_find_clump(const model *world, uint32_t id) {
    if (!world->clumps.count)
        return NULL;
    const uint32_t guess = id - world->clumps.items[0].id; // right while ids have no gaps
    if (guess < world->clumps.count && world->clumps.items[guess].id == id)
        return &world->clumps.items[guess];
    return bsearch(&id, world->clumps.items, world->clumps.count, sizeof(clump), compare_ids);
}

selection members_of(const model *world, const clump *grain) {
    return (selection){.first = (size_t)(model_find_sphere(world, grain->first_id) - world->spheres.items),
                       .count = template_of(world, grain)->member_count};
}

double clump_volume(const model *world, const clump *grain) {
    return template_of(world, grain)->volume * grain->size * grain->size * grain->size;
}

static real3 moments_of(const model *world, const clump *grain) {
    return scale3(template_of(world, grain)->gyration, grain->mass * grain->size * grain->size);
}

clump_ease ease_of_clump(const model *world, const clump *grain) {
    const real3 moments = moments_of(world, grain);
    return grain->fixed ? (clump_ease){0}
                        : (clump_ease){{1 / moments.x, 1 / moments.y, 1 / moments.z}, 1 / grain->mass};
}

real3 clump_spin(const model *world, const clump *grain) {
    return spin_of_clump(grain->turn, ease_of_clump(world, grain), grain->angular_momentum);
}

void set_clump_spin(const model *world, clump *grain, real3 spin) {
    grain->angular_momentum =
        rotated_by(grain->turn, product3(rotated_by(inverse_rotation(grain->turn), spin), moments_of(world, grain)));
}

prill_sphere clump_as_sphere(const model *world, const clump *grain) {
    return (prill_sphere){.position = grain->position,
                          .velocity = grain->velocity,
                          .radius = cbrt(clump_volume(world, grain) / sphere_volume(1)),
                          .mass = grain->mass,
                          .fixed = grain->fixed};
}

void place_member(const model *world, const clump *grain, size_t number, prill_sphere *member) {
    const real3 arm = rotated_by(grain->turn, member_offset(world, grain, number));
    member->spin = clump_spin(world, grain);
    member->position = add3(grain->position, arm);
    member->velocity = add3(grain->velocity, cross3(member->spin, arm));
}

void model_place_members(const model *world, clump *grain) {
    prill_sphere whole = clump_as_sphere(world, grain);
    model_wrap_now(world, &whole);
    grain->position = whole.position;
    grain->velocity = whole.velocity;
    const selection members = members_of(world, grain);
    for (size_t k = 0; k < members.count; k++) {
        place_member(world, grain, k, &world->spheres.items[members.first + k]);
        model_wrap_now(world, &world->spheres.items[members.first + k]);
    }
}

void model_strain_all(const model *world, triangular change) {
    for (size_t i = 0; i < world->spheres.count; i++)
        model_strain_sphere(world, change, &world->spheres.items[i]);
    for (clump *grain = world->clumps.items; grain < world->clumps.items + world->clumps.count; grain++) {
        prill_sphere whole = clump_as_sphere(world, grain);
        model_strain_sphere(world, change, &whole);
        grain->velocity = whole.velocity;
        model_place_members(world, grain);
    }
}

void model_drop_absent_clumps(model *world) {
    size_t kept = 0;
    for (size_t c = 0; c < world->clumps.count; c++)
        if (model_find_sphere(world, world->clumps.items[c].first_id))
            world->clumps.items[kept++] = world->clumps.items[c];
    world->clumps.count = kept;
}

static size_t number_in(const model *world, const clump *grain, size_t place) {
    return world->spheres.items[place].id - grain->first_id;
}

real3 model_arm(const model *world, size_t place) {
    const clump *grain = model_clump_at(world, place);
    return grain ? rotated_by(grain->turn, member_offset(world, grain, number_in(world, grain, place))) : zero3();
}

prill_sphere model_at_centre_of_mass(const model *world, size_t place) {
    prill_sphere sphere = world->spheres.items[place];
    if (model_clump_id(world, place)) {
        const real3 arm = model_arm(world, place);
        sphere.position = subtract3(sphere.position, arm);
        sphere.velocity = subtract3(sphere.velocity, cross3(sphere.spin, arm));
    }
    return sphere;
}

double model_covered(const model *world, size_t place) {
    const clump *grain = model_clump_at(world, place);
    return grain ? clump_volume(world, grain) * member_place_in(world, grain, number_in(world, grain, place))->share
                 : covered_by(world->dimensions, world->spheres.items[place].radius);
}

static double inverse_mass_met_at(const model *world, size_t place, real3 normal) {
    const clump *grain = model_clump_at(world, place);
    return grain ? inverse_mass_met(ease_of_clump(world, grain),
                                    member_offset(world, grain, number_in(world, grain, place)),
                                    rotated_by(inverse_rotation(grain->turn), normal))
                 : sphere_inverse_mass(&world->spheres.items[place]);
}

soft_pair model_with_met_masses(const model *world, size_t place, size_t other, soft_pair pair, soft_history *history) {
    if (!model_has_clumps(world))
        return pair;
    double *factor = &history->own[model_own_history_width(world) - 1];
    if (*factor == 0)
        *factor = mass_factor_for(pair.own, pair.other, inverse_mass_met_at(world, place, pair.normal),
                                  pair.other.radius > 0 ? inverse_mass_met_at(world, other, pair.normal) : 0);
    pair.own = with_mass_factor(pair.own, *factor);
    pair.other = with_mass_factor(pair.other, *factor);
    return pair;
}

void model_forget_met_masses(const model *world) {
    for (size_t k = 0; model_has_clumps(world) && k < world->own_history.count; k++)
        if (world->own_history.items[k].index + 1 == model_own_history_width(world))
            world->own_history.items[k].value = 0;
}

prill_sphere member_stand_in(const model *world, const clump *grain, size_t number, prill_sphere member) {
    member.radius = member_radius(world, grain, number);
    member.mass = grain->mass * (sphere_volume(member.radius) / clump_volume(world, grain));
    return member;
}

// The sum over three normals of what turning adds bounds that along any. On a flat wall all the members may touch at
// once. That mode need only be stable, so it may be twice as quick.
double member_contact_mass(const model *world, const clump *grain, size_t number) {
    const clump_ease ease = ease_of_clump(world, grain);
    double inverse = ease.inverse_mass;
    for (int axis = 0; axis < 3; axis++)
        inverse += inverse_mass_met(ease, member_offset(world, grain, number), axis_vector(axis)) - ease.inverse_mass;
    return least(1 / inverse, 4 * grain->mass / (double)template_of(world, grain)->member_count);
}
