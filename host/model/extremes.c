#include "model/extremes.h"

#include "model/clumps.h"

enum { CORNERS = 8, FOR_AN_EMITTER = CORNERS + 1 }; // the smallest sphere at each corner, and the largest

size_t extreme_count(const model *world) {
    return world->spheres.count + FOR_AN_EMITTER * world->emitters.count;
}

prill_sphere extreme_at(const model *world, size_t index) {
    if (index < world->spheres.count) {
        const prill_sphere *sphere = &world->spheres.items[index];
        const clump *grain = model_clump_at(world, index);
        return grain ? member_stand_in(world, grain, sphere->id - grain->first_id, *sphere) : *sphere;
    }
    const size_t corner = (index - world->spheres.count) % FOR_AN_EMITTER;
    const recipe *makes = &world->emitters.items[(index - world->spheres.count) / FOR_AN_EMITTER].makes;
    prill_sphere sphere = makes->prototype;
    sphere.radius = corner < CORNERS ? makes->sizes.min_radius : makes->sizes.max_radius;
    sphere.mass = model_mass_of(world, &sphere);
    sphere.velocity = make3(sphere.fixed ? 0 : hypot(length3(sphere.velocity), makes->random_speed), 0, 0);
    for (int axis = 0; axis < (int)world->dimensions; axis++) {
        const real3 end = corner >> axis & 1 ? makes->where.bounds.high : makes->where.bounds.low;
        *component(&sphere.position, axis) = along(end, axis) - along(world->origin, axis);
    }
    return sphere;
}

prill_sphere extreme_in_contact(const model *world, size_t index) {
    prill_sphere sphere = extreme_at(world, index);
    const clump *grain = index < world->spheres.count ? model_clump_at(world, index) : NULL;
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
