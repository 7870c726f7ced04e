// What a world is made of, in double and in the user's units: all that a back end needs to take it up.
#ifndef PRILL_MODEL_MODEL_H
#define PRILL_MODEL_MODEL_H

#include "base/ranks.h"
#include "geometry/box.h"
#include "geometry/wall.h"
#include "layout/columns.h"
#include "model/bond.h"
#include "model/clump.h"
#include "model/periodic_cell.h"
#include "model/probe.h"
#include "model/sources.h"
#include "physics/drag.h"
#include "prill/fill.h"
#include "prill/fluid.h"
#include "prill/measure.h"

typedef ARRAY(prill_sphere) sphere_array;
typedef ARRAY(prill_contact) contact_array;
typedef ARRAY(uint32_t) place_array; // indices among spheres

// An optional column's numbers, in the order of the spheres. The capacity counts spheres.
typedef struct optional_numbers {
    double *items;
    size_t capacity;
    bool is_there;
} optional_numbers;

typedef struct material {
    char *name;
    double density;
    prill_surface surface;
} material;

// What a contact remembers: under the impulse solver the load that it carried in the last step, and under the force
// solver the stretch of the springs that give that load. Each of its moving spheres has a copy.
typedef struct contact_history {
    uint32_t id;
    uint32_t partner; // an id, or a wall's key: see physics/pose.h
    real3 force, rolling_torque;
} contact_history;

typedef ARRAY(contact_history) history_array; // by id, then by partner

static inline bool is_kept(const contact_history *carried) {
    return dot3(carried->force, carried->force) > 0 || dot3(carried->rolling_torque, carried->rolling_torque) > 0;
}

// A number that a contact law remembers besides. These have an array of their own, so that other laws pay nothing.
typedef struct own_number {
    uint32_t id, partner; // as in the contact's entry of the history
    uint32_t index;       // among the law's numbers
    double value;
} own_number;

typedef ARRAY(own_number) own_number_array; // by id, partner and index

// What a scene gives for a key that its contact law adds.
typedef struct own_key_value {
    char name[48];
    uint32_t first, second; // materials; the second is UINT32_MAX for the first one's own value
    double value;
} own_key_value;

// The sum of the normal forces on a sphere in the force solver's last step, and their number.
typedef struct normal_load {
    uint32_t id, touching;
    double normal_force;
} normal_load;

// A component of a sphere's position (numbers 0 to 2) or velocity (3 to 5), as the two floats that a device holds, in
// the user's units. It is kept only where their sum, as one double, would not give the same two floats again.
typedef struct split_number {
    uint32_t id, number;
    double leading, remainder;
} split_number;

enum { SPLIT_NUMBERS = 6 };

// A sphere's part of the virial, as the two floats in which a device sums it, in the user's units. A device goes on
// from these, since a sum that began again at zero would round otherwise.
typedef struct virial_share {
    uint32_t id;
    double leading, remainder;
} virial_share;

typedef struct range {
    double least, greatest;
} range;

// The sizes, in the user's units, of another set.
typedef struct units {
    double length, mass, time;
} units;

// How firm lasting contacts are, counted in the sub-steps that they need.
typedef struct firmness {
    double now;
    double goal;   // a whole number that `now` sinks towards
    double demand; // the most that loads have called for in the last `reviews`
    uint32_t reviews;
    double sway; // as in a strain, but averaged, and in steps
} firmness;

static inline uint32_t substeps_for(firmness contacts) {
    return (uint32_t)ceil(contacts.now);
}

// What the audits of steps have found so far. Overlaps are in smaller diameters.
typedef struct audit_record {
    double worst_overlap, energy_made;
    double last_overlap; // at the end of the last step
    double energy_scale; // the most that has been at stake
    bool is_gaining;     // energy, in the last step
    uint64_t hurried_steps;
    uint32_t halvings; // of the step, when the last one ended
} audit_record;

// One of so many equal stretches of a step. A whole step is the first of one.
typedef struct step_part {
    uint32_t index, count;
} step_part;

#define WHOLE_STEP_PART ((step_part){0, 1})

// How far heat has got, in steps: see world/running/heating.c.
typedef struct heat_clock {
    bool is_frozen;        // nothing moves
    uint64_t frozen_steps; // in all
    uint64_t since;        // when heat began, or was last disturbed
    uint64_t done, due;    // the temperatures are those of the first, until the second; that is zero until it is chosen
} heat_clock;

typedef struct model {
    communicator *ranks; // null unless the world is distributed among several: see ranks/homes.h
    uint64_t elsewhere;  // spheres that the other ranks' models have
    uint64_t seed;
    uint32_t dimensions;
    prill_solver solver;
    prill_law law;
    prill_cohesion cohesion;
    bool sums_apart; // the force solver sums forces in one stage and integrates in another; it changes no result
    ARRAY(struct prill_rule *) rules; // between pairs, and the forces on single spheres
    double dt;
    real3 gravity;
    prill_fluid fluid; // all zero, its size too, where there is none
    real3 origin;      // every position here is relative to it; zero until the world starts
    prill_domain domain;
    periodic_cell cell;
    ARRAY(material) materials;
    prill_surface pairs[PRILL_MAX_MATERIALS][PRILL_MAX_MATERIALS];
    // A bit for each member of a pair's surface that was given for the pair, and so does not follow its materials. Nor
    // does one that differs from what they come to, which is all that prill_world_set_pair and older checkpoints tell.
    uint32_t overrides[PRILL_MAX_MATERIALS][PRILL_MAX_MATERIALS];
    ARRAY(own_key_value) own_keys;
    ARRAY(wall) walls;
    bool totals_walls;       // whether their impulses are summed
    bool sums_patches;       // whether the loads on patches are summed although no wall wears
    uint32_t greatest_clump; // the id of the last that was added
    ARRAY(patch_load)
    patches; // of all the walls, in their order; empty unless they are summed, and zero for a plain wall
    ARRAY(prill_triangle_load) triangle_view; // of one wall, for the user
    sphere_array spheres;                     // in id order
    optional_numbers optional[OPTIONAL_COUNT];
    ARRAY(clump_template) templates;
    ARRAY(prill_member) members; // of the templates, as they were given
    ARRAY(member_place) member_places;
    ARRAY(real3) template_corners; // three for each triangle of their meshes
    ARRAY(clump) clumps;           // in id order, which is also that of their members
    ARRAY(bond_set) bond_sets;
    bond_array bonds;
    bonded_turn_array bonded_turns; // in id order
    bond_partners partners;
    history_array history;
    own_number_array own_history;
    ARRAY(normal_load) normal_loads; // in id order
    ARRAY(split_number) splits;
    sphere_array leavers; // removed, and not yet accounted for by the world; each is where it left
    ARRAY(emitter) emitters;
    ARRAY(real3) region_corners; // three for each triangle of the emitters' meshes
    ARRAY(probe) probes;
    long_sum removed_mass;

    // Of every sphere that a device has held, and of those that move; zero before the first. They decide its units,
    // which must not change when spheres leave.
    range radii, masses;
    units device_units; // zero until a device has held a sphere that moves
    firmness stiffness; // of lasting contacts
    audit_record audit;
    heat_clock heat;
    uint64_t steps, removed, collisions, sphere_steps, pair_tests;
    uint64_t crossings;                // how often the force solver has pressed a centre through a mesh or a tube
    double virial;                     // twice the kinetic energy plus the virial, integrated over time
    double virial_remainder;           // what that has lost to rounding
    ARRAY(virial_share) virial_shares; // included in it
} model;

// What stepping changes, besides the optional columns: arrays, then single values. Copies of a world and its rewinding
// follow these lists.
#define CHANGING_ARRAYS(X)                                                                                             \
    X(spheres)                                                                                                         \
    X(clumps)                                                                                                          \
    X(bond_sets)                                                                                                       \
    X(bonds)                                                                                                           \
    X(bonded_turns)                                                                                                    \
    X(partners.spheres)                                                                                                \
    X(partners.turns)                                                                                                  \
    X(history) X(own_history) X(normal_loads) X(splits) X(virial_shares) X(walls) X(patches) X(emitters) X(probes)
// clang-format off
#define CHANGING_VALUES(X) \
    X(steps) X(domain) X(cell) X(removed) X(removed_mass) X(collisions) X(sphere_steps) X(pair_tests) X(crossings) \
    X(virial) X(virial_remainder) X(radii) X(masses) X(device_units) X(stiffness) X(audit) X(heat) X(greatest_clump) \
    X(elsewhere) X(partners.has_any_bonds) X(partners.widest_gap)
// clang-format on

void model_release(model *world);
void model_release_changing(model *world); // only those arrays, and the optional columns

static inline double model_time(const model *world) {
    return (double)world->steps * world->dt;
}

static inline double part_length(const model *world, step_part part) {
    return world->dt / part.count;
}

// How many parts of this length lie before this part of the next step.
static inline uint64_t parts_before(const model *world, step_part part) {
    return world->steps * part.count + part.index;
}

// The time in the middle of that part, or of one that is so many further on.
static inline double half_step_time(const model *world, step_part part, uint32_t parts_ahead) {
    return ((double)(parts_before(world, part) + parts_ahead) + 0.5) * part_length(world, part);
}

// The domain's length on its periodic axes, and zero on the others.
real3 model_period(const model *world);

// Whether the domain has a fixed volume, and so a pressure over the whole run.
bool model_is_bounded(const model *world);

periods model_periods(const model *world);
periods model_periods_with(const model *world, triangular edges); // as its cell is at another time

// From `second` to `first`, between their nearest images.
static inline real3 nearest_separation(real3 first, real3 second, const periods *box) {
    const real3 apart = subtract3(first, second);
    return 4 * dot3(apart, apart) < box->shortest_squared ? apart : nearest_image(apart, *box);
}

// The same point, within the domain on its periodic axes.
real3 model_wrapped(const model *world, real3 position);

// What a centre must stay within; infinite but for the open faces.
box3 model_open_bounds(const model *world);

// Of the spheres' centres, on all ranks; a point if there are none.
box3 model_bounds(const model *world);
box3 bounds_of_spheres(communicator *ranks, const prill_sphere *spheres, size_t count);

// Zero to zero if there are no spheres.
range radius_range(const model *world);
range range_of_ranks(communicator *ranks, range own);

// Makes the ranges cover a sphere; or the model's, all its present spheres.
void widen_ranges(range *radii, range *masses, const prill_sphere *sphere);
void model_widen_ranges(model *world);

// The sphere with this id, or null.
prill_sphere *model_find_sphere(const model *world, uint32_t id);
prill_sphere *find_sphere_among(prill_sphere *spheres, size_t count, uint32_t id); // they are in id order

// The external force or torque on the sphere of this one's id; zero if there is none.
static inline real3 model_external(const model *world, enum optional_column which, const prill_sphere *sphere) {
    const prill_sphere *found = world->optional[which].is_there ? model_find_sphere(world, sphere->id) : NULL;
    return found ? ((const real3 *)world->optional[which].items)[found - world->spheres.items] : zero3();
}

// Of the sphere at this place; zero in a world that has none.
static inline double model_temperature(const model *world, size_t place) {
    return world->optional[OPTIONAL_temperature].is_there ? world->optional[OPTIONAL_temperature].items[place] : 0;
}

// What a sphere that moves has on top of gravity: its own acceleration, and that of the external force.
static inline real3 model_own_acceleration(const model *world, const prill_sphere *sphere) {
    return world->optional[OPTIONAL_external_force].is_there
               ? add_scaled3(sphere->acceleration, model_external(world, OPTIONAL_external_force, sphere),
                             1 / sphere->mass)
               : sphere->acceleration;
}

// The mass of the fluid in a sphere of unit radius.
static inline double model_displaced_mass(const model *world) {
    return 4 * M_PI / 3 * world->fluid.density;
}

// What buoyancy leaves of it; negative for a sphere that rises.
static inline double model_share_of_gravity(const model *world, const prill_sphere *sphere) {
    return world->fluid.density > 0 ? 1 - buoyant_share(model_displaced_mass(world), sphere->radius, 1 / sphere->mass)
                                    : 1;
}

static inline real3 model_acceleration(const model *world, const prill_sphere *sphere) {
    return sphere->fixed ? zero3()
                         : add_scaled3(model_own_acceleration(world, sphere), world->gravity,
                                       model_share_of_gravity(world, sphere));
}

bool sphere_is_in_range(const model *world, const prill_sphere *sphere);

// Of all the walls, as they were given.
uint64_t model_triangles(const model *world);

// Whether any two materials have rolling friction.
bool model_has_rolling(const model *world);

normal_load model_normal_load_of(const model *world, uint32_t id);

void model_sort_history(model *world);
const contact_history *model_history_of(const model *world, uint32_t id, size_t *count);

// What a sphere's contact with this partner remembers, or null. A facet goes on from the one that was most like it.
const contact_history *model_recall(const model *world, uint32_t id, uint32_t partner);

double model_own_number(const model *world, const contact_history *entry, uint32_t index);

// A plane that begins or ceases to move has another kind of key. This gives its contacts' history the new one.
void model_rekey_wall(model *world, uint32_t index);

// Drops the history, normal loads and splits of spheres that have gone. Their partners keep their own until the next
// step.
void model_drop_orphans(model *world);

// Drops the partners' too, so that the ids can be used again.
void model_forget_absent(model *world);

// Why a sphere cannot be in any world of so many dimensions, or null. The reason is static text.
const char *sphere_fault(const prill_sphere *sphere, uint32_t dimensions);

double sphere_volume(double radius);

// The volume of a sphere or, in two dimensions, the area of its disc.
static inline double covered_by(uint32_t dimensions, double radius) {
    return dimensions == 2 ? M_PI * radius * radius : sphere_volume(radius);
}

static inline double sphere_inverse_mass(const prill_sphere *sphere) {
    return sphere->fixed ? 0 : 1 / sphere->mass;
}

// Its own or, where that is zero, what its material's density gives.
static inline double model_mass_of(const model *world, const prill_sphere *sphere) {
    return sphere->mass != 0 ? sphere->mass
                             : world->materials.items[sphere->material].density * sphere_volume(sphere->radius);
}

#endif
