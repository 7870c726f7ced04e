// What a fill or an emitter gives: grains, each of which is a sphere or a clump.
#ifndef PRILL_MODEL_RECIPES_H
#define PRILL_MODEL_RECIPES_H

#include "model/model.h"

static inline double clump_density(const model *world, const clump_template *shape, uint32_t material_index) {
    return shape->mass > 0 ? shape->mass / shape->volume : world->materials.items[material_index].density;
}

// Of a recipe that gives clumps.
static inline const clump_template *template_in(const model *world, const recipe *makes) {
    return &world->templates.items[makes->shape];
}

// Of the sphere that has the template's volume.
static inline double equivalent_radius(const clump_template *shape) {
    return cbrt(shape->volume / sphere_volume(1));
}

static inline uint64_t spheres_per_grain(const model *world, const recipe *makes) {
    return makes->has_clump ? template_in(world, makes)->member_count : 1;
}

// Where the prototype has no mass of its own.
static inline double density_of_grains(const model *world, const recipe *makes) {
    return makes->has_clump ? clump_density(world, template_in(world, makes), makes->prototype.material)
                            : world->materials.items[makes->prototype.material].density;
}

static inline double mass_of_grain(const model *world, const recipe *makes, double radius) {
    return makes->prototype.mass > 0 ? makes->prototype.mass : density_of_grains(world, makes) * sphere_volume(radius);
}

// By all the emitters so far.
static inline uint64_t spheres_emitted(const model *world) {
    uint64_t total = 0;
    for (size_t e = 0; e < world->emitters.count; e++)
        total += world->emitters.items[e].emitted * spheres_per_grain(world, &world->emitters.items[e].makes);
    return total;
}

#endif
