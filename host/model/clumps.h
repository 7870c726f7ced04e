// The model's clumps, and how their members follow them.
#ifndef PRILL_MODEL_CLUMPS_H
#define PRILL_MODEL_CLUMPS_H

#include "laws/law.h"
#include "model/columns.h"
#include "physics/clump.h"

// It stays true once the last has gone.
static inline bool model_has_clumps(const model *world) {
    return model_has_row(world, ROW_clump);
}

// The id of the clump of the sphere at this place; zero for a plain sphere.
static inline uint32_t model_clump_id(const model *world, size_t place) {
    return model_has_clumps(world) ? (uint32_t)*optional_values(world, ROW_clump, place) : 0;
}

static inline bool model_are_one_clump(const model *world, size_t place, size_t other) {
    return model_clump_id(world, place) && model_clump_id(world, place) == model_clump_id(world, other);
}

clump *model_find_clump(const model *world, uint32_t id); // or null

static inline clump *model_clump_at(const model *world, size_t place) {
    return model_clump_id(world, place) ? model_find_clump(world, model_clump_id(world, place)) : NULL;
}

static inline const clump_template *template_of(const model *world, const clump *grain) {
    return &world->templates.items[grain->shape];
}

// The places of a clump's members.
selection members_of(const model *world, const clump *grain);

static inline const member_place *member_place_in(const model *world, const clump *grain, size_t number) {
    return &world->member_places.items[template_of(world, grain)->first_member + number];
}

static inline double member_radius(const model *world, const clump *grain, size_t number) {
    return grain->size * world->members.items[template_of(world, grain)->first_member + number].radius;
}

// In the principal axes.
static inline real3 member_offset(const model *world, const clump *grain, size_t number) {
    return scale3(member_place_in(world, grain, number)->offset, grain->size);
}

double clump_volume(const model *world, const clump *grain);
clump_ease ease_of_clump(const model *world, const clump *grain);
real3 clump_spin(const model *world, const clump *grain);
void set_clump_spin(const model *world, clump *grain, real3 spin);

// The sphere of the same volume, mass and motion, which feels the same gravity, buoyancy and drag. It has no id.
prill_sphere clump_as_sphere(const model *world, const clump *grain);

// Gives a member the position, velocity and spin that it has in its clump. The position is not wrapped.
void place_member(const model *world, const clump *grain, size_t number, prill_sphere *member);

// Does that for all members of a clump, and wraps it and them into the domain as it is now.
void model_place_members(const model *world, clump *grain);

// As model_strain_sphere, for all the clumps and the plain spheres.
void model_strain_all(const model *world, triangular change);

// Drops the clumps whose members have gone.
void model_drop_absent_clumps(model *world);

// Each of these is about the sphere at a place, and serves for a plain one too.

// From its clump's centre of mass.
real3 model_arm(const model *world, size_t place);

// The sphere, with the position and velocity of that centre. Across a periodic face they are those of its nearest
// image.
prill_sphere model_at_centre_of_mass(const model *world, size_t place);

// As covered_by, but a member counts only its share of its clump.
double model_covered(const model *world, size_t place);

// Gives a contact that acts the masses that it meets, which it finds as it forms and keeps in its history. `other` is
// the partner's place, and is not read for a wall.
soft_pair model_with_met_masses(const model *world, size_t place, size_t other, soft_pair pair, soft_history *history);

// After masses have changed, so that contacts find theirs again.
void model_forget_met_masses(const model *world);

// A sphere that stands for a member when a step is chosen. It has the member's radius and the clump's density.
prill_sphere member_stand_in(const model *world, const clump *grain, size_t number, prill_sphere member);

// The mass for which a member's contacts must be resolved.
double member_contact_mass(const model *world, const clump *grain, size_t number);

#endif
