#include "model/extremes.h"

#include "model/clumps.h"
#include "model/ranks/homes.h"
#include "model/recipes.h"

enum { CORNERS = 8, FOR_AN_EMITTER = CORNERS + 1 }; // the smallest sphere at each corner, and the largest

size_t extreme_count(const model *world) {
    return world->spheres.count + FOR_AN_EMITTER * world->emitters.count;
}

// The less it is, the more a member has to stand for its clump at a corner. The corners take turns to have the
// smallest, the lightest in a contact, and the stiffest for that mass.
static double rank_of_member(const model *world, const clump *grain, size_t number, size_t corner) {
    const double radius = member_radius(world, grain, number);
    if (corner == CORNERS)
        return -radius;
    return corner % 3 == 0 ? radius
                           : member_contact_mass(world, grain, number) / (corner % 3 == 1 ? 1 : radius * radius);
}

// `whole` is the sphere of a clump's volume.
static prill_sphere emitted_member(const model *world, const recipe *makes, size_t corner, prill_sphere whole,
                                   bool is_in_contact) {
    const clump grain = {
        .shape = makes->shape, .size = corner < CORNERS ? makes->min_size : makes->max_size, .mass = whole.mass};
    size_t chosen = 0;
    for (size_t number = 1; number < template_of(world, &grain)->member_count; number++)
        if (rank_of_member(world, &grain, number, corner) < rank_of_member(world, &grain, chosen, corner))
            chosen = number;
    prill_sphere member = member_stand_in(world, &grain, chosen, whole);
    if (!whole.fixed)
        member.velocity.x += length3(whole.spin) * grain.size * template_of(world, &grain)->reach;
    if (!whole.fixed && is_in_contact)
        member.mass = member_contact_mass(world, &grain, chosen);
    return member;
}

static prill_sphere emitted_extreme(const model *world, size_t index, bool is_in_contact) {
    const size_t corner = (index - world->spheres.count) % FOR_AN_EMITTER;
    const recipe *makes = &world->emitters.items[(index - world->spheres.count) / FOR_AN_EMITTER].makes;
    prill_sphere sphere = makes->prototype;
    sphere.radius = corner < CORNERS ? makes->sizes.min_radius : makes->sizes.max_radius;
    sphere.mass = mass_of_grain(world, makes, sphere.radius);
    sphere.velocity = make3(sphere.fixed ? 0 : hypot(length3(sphere.velocity), makes->random_speed), 0, 0);
    for (int axis = 0; axis < (int)world->dimensions; axis++) {
        const real3 end = corner >> axis & 1 ? makes->where.bounds.high : makes->where.bounds.low;
        *component(&sphere.position, axis) = along(end, axis) - along(world->origin, axis);
    }
    return makes->has_clump ? emitted_member(world, makes, corner, sphere, is_in_contact) : sphere;
}

prill_sphere extreme_at(const model *world, size_t index) {
    if (index >= world->spheres.count)
        return emitted_extreme(world, index, false);
    const prill_sphere *sphere = &world->spheres.items[index];
    const clump *grain = model_clump_at(world, index);
    return grain ? member_stand_in(world, grain, sphere->id - grain->first_id, *sphere) : *sphere;
}

prill_sphere extreme_in_contact(const model *world, size_t index) {
    if (index >= world->spheres.count)
        return emitted_extreme(world, index, true);
    prill_sphere sphere = extreme_at(world, index);
    const clump *grain = model_clump_at(world, index);
    if (grain && !grain->fixed)
        sphere.mass = member_contact_mass(world, grain, sphere.id - grain->first_id);
    return sphere;
}

uint64_t extremes_in_all(const model *world) {
    return extreme_count(world) + world->elsewhere;
}

typedef struct candidate {
    double score;
    prill_sphere sphere;
} candidate;

typedef struct candidates {
    candidate of[PRILL_MAX_MATERIALS];
} candidates;

// An emitter's spheres have the id zero, and come last.
static void keep_better(candidate *known, const candidate *other) {
    if (other->score < known->score ||
        (other->score == known->score && other->score < INFINITY && other->sphere.id - 1 < known->sphere.id - 1))
        *known = *other;
}

static void merge_candidates(void *into, const void *other) {
    for (size_t m = 0; m < PRILL_MAX_MATERIALS; m++)
        keep_better(&((candidates *)into)->of[m], &((const candidates *)other)->of[m]);
}

static void find_candidates(const model *world, sphere_choice how, candidates *best) {
    for (size_t m = 0; m < PRILL_MAX_MATERIALS; m++)
        best->of[m] = (candidate){.score = INFINITY};
    for (size_t i = 0; i < extreme_count(world); i++) {
        candidate own = {.sphere = how.in_contact ? extreme_in_contact(world, i) : extreme_at(world, i)};
        own.score = how.score(&own.sphere, how.context);
        keep_better(&best->of[own.sphere.material], &own);
    }
    ranks_merge(world->ranks, best, sizeof *best, merge_candidates);
}

prill_sphere pick_extreme(const model *world, sphere_choice how) {
    candidates best;
    find_candidates(world, how, &best);
    for (size_t m = 1; m < PRILL_MAX_MATERIALS; m++)
        keep_better(&best.of[0], &best.of[m]);
    return best.of[0].sphere;
}

void pick_extremes(const model *world, sphere_choice how, prill_sphere by_material[PRILL_MAX_MATERIALS]) {
    candidates best;
    find_candidates(world, how, &best);
    for (size_t m = 0; m < PRILL_MAX_MATERIALS; m++)
        by_material[m] = best.of[m].sphere;
}

double score_lightest(const prill_sphere *sphere, const void *unused) {
    (void)unused;
    return sphere->fixed ? INFINITY : sphere->mass;
}

double score_smallest(const prill_sphere *sphere, const void *unused) {
    (void)unused;
    return sphere->fixed ? INFINITY : sphere->radius;
}

box3 lifetime_bounds(const model *world) {
    box3 bounds = model_bounds(world);
    for (size_t i = world->spheres.count; i < extreme_count(world); i++) {
        const real3 position = extreme_at(world, i).position;
        bounds = i + world->elsewhere ? including(bounds, position) : (box3){position, position};
    }
    return bounds;
}

range lifetime_radii(const model *world) {
    range radii = radius_range(world);
    for (size_t i = world->spheres.count; i < extreme_count(world); i++) {
        const double radius = extreme_at(world, i).radius;
        radii = (range){i + world->elsewhere ? least(radii.least, radius) : radius, greatest(radii.greatest, radius)};
    }
    return radii;
}

material_uses material_uses_of(const model *world) {
    material_uses uses = {0};
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        uses.spheres |= 1ULL << sphere.material;
        uses.moving |= (uint64_t)!sphere.fixed << sphere.material;
    }
    uses.spheres = ranks_union(world->ranks, uses.spheres);
    uses.moving = ranks_union(world->ranks, uses.moving);
    for (size_t w = 0; w < world->walls.count; w++)
        uses.walls |= 1ULL << world->walls.items[w].material;
    return uses;
}
