#include "model/extremes.h"

#include "model/clumps.h"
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

box3 lifetime_bounds(const model *world) {
    box3 bounds = model_bounds(world);
    for (size_t i = world->spheres.count; i < extreme_count(world); i++) {
        const real3 position = extreme_at(world, i).position;
        bounds = i ? including(bounds, position) : (box3){position, position};
    }
    return bounds;
}

range lifetime_radii(const model *world) {
    range radii = radius_range(world);
    for (size_t i = world->spheres.count; i < extreme_count(world); i++) {
        const double radius = extreme_at(world, i).radius;
        radii = (range){i ? least(radii.least, radius) : radius, greatest(radii.greatest, radius)};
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
    for (size_t w = 0; w < world->walls.count; w++)
        uses.walls |= 1ULL << world->walls.items[w].material;
    return uses;
}
