// The reference's working state within a step, and its stages. The model itself holds all that lasts between steps.
#ifndef PRILL_REFERENCE_STAGES_H
#define PRILL_REFERENCE_STAGES_H

#include "base/error.h"
#include "model/backend.h"
#include "model/bridges.h"
#include "physics/audit.h"
#include "physics/blow.h"
#include "physics/bond.h"
#include "physics/bridge.h"
#include "physics/mobility.h"
#include "physics/wear.h"
#include "reference/conduction.h"
#include "reference/grid.h"

#define NOBODY UINT32_MAX

// What the quick test reads of a path; kept apart so that it is dense in the cache.
typedef struct sweep {
    real3 position, velocity; // carried back to the start of the step
    double reach;
    bool outsized; // too large or too fast to be found through its cell
} sweep;

// A sphere's next impact. The partner is a place, or FIRST_WALL_KEY plus an index among the touches.
typedef struct proposal {
    double time;
    uint32_t hash, partner;
} proposal;

typedef struct path {
    prill_sphere *sphere;
    real3 acceleration, spin;
    real3 pulled; // its acceleration, were no load to hold it up
    double radius, inverse_mass, pull;
    double time; // of its last impact
    proposal next;
    uint32_t id, material;
    uint32_t last_key; // of its last partner
    uint32_t first_touch, touch_count;
    uint32_t first_claim; // the place whose proposal comes first among those that involve this sphere
    uint32_t settler;     // its index among the spheres with lasting contacts
    motion end;           // where the step would leave it
    bool fixed, loaded, piled, crowded, searching, may_last, ends_inside, is_suspect;
} path;

typedef struct contact {
    uint32_t key, partner; // the partner is as in a proposal
    contact_shape shape;
    load carried;
    double pull; // of its bridge
    blow_load blow;
    const prill_surface *between;
} contact;

typedef struct settler {
    uint32_t place, first_contact, contact_count;
    mover self;
    body shown, next;
    stricken struck, next_struck;
    double bridge_pull, bridge_work; // as the last sub-step summed them
    bool is_stirred, is_deep;
} settler;

// A wall through one step. All is zero unless it yields.
typedef struct yielder {
    wall_drive drive;
    wall_step step;
    screw taken;          // from the spheres, in the present stage
    double weight, timed; // a count, a resistance or an impulse, as the stage has it; and that times the time
    uint32_t proposals;
} yielder;

// What one contact gives a patch. It is kept apart until the step stands.
typedef struct patch_entry {
    size_t patch;
    real3 impulse, normal; // on the sphere
    double wear;
} patch_entry;

typedef struct reference {
    backend base;
    bool is_wet, all_pairs, has_rolling, has_shapes, is_last_try;
    model *world;
    step_part part; // that is being taken
    double dt;      // its length
    periods box;
    double image_travel; // the farthest that a neighbouring image moves in this part
    grid cells;
    double cover;        // a path that is not outsized stays this close to its place in the grid, reach included
    ARRAY(sweep) sweeps; // these two are in the grid's order, indexed by place
    ARRAY(path) paths;
    size_t most_outsized; // before the cover is widened
    place_array outsized, searchers, neighbours, stirred;
    run_array runs;
    ARRAY(placement) placements;
    ARRAY(yielder) yielders; // one for each wall
    ARRAY(patch_entry) patch_entries;
    ARRAY(wall_touch) touches; // under the impulse solver, carried back to the start of the step
    place_array struck;        // in a wet world: for each path and round, the key of the partner that it struck
    ARRAY(contact) contacts;
    ARRAY(settler) settlers;
    ARRAY(real3) pulls; // accelerations that vary, in the model's order; empty if there are none
    ARRAY(coefficients) laws;
    ARRAY(soft_sum) sums;        // in the model's order
    ARRAY(bond_terms) bond_sums; // likewise
    heat_network network;
    history_array new_history;
    own_number_array new_own_history;
    double law_reach, extra_reach;
    int round;                       // of impacts
    double start_overlap, wall_work; // of this try
    ARRAY(wall) walls_before;        // for their loads, should it fail
    uint64_t pair_tests;
} reference;

static inline motion motion_of(const reference *self, uint32_t place) {
    const sweep *swept = &self->sweeps.items[place];
    return (motion){swept->position, swept->velocity, self->paths.items[place].acceleration};
}

// paths.c
prill_status begin_paths(reference *self, prill_error *error);
prill_status note_sweep_change(reference *self, uint32_t place, prill_error *error);
prill_status note_path_change(reference *self, uint32_t place, prill_error *error);
prill_status find_neighbours(reference *self, uint32_t place, prill_error *error); // fills self->neighbours
prill_status find_neighbours_by_key(reference *self, uint32_t place, prill_error *error);
real3 acceleration_of(const reference *self, const prill_sphere *sphere);
load recalled_load(const model *world, uint32_t id, uint32_t key);                         // zero for a new contact
motion dragged_flight(const model *world, const prill_sphere *sphere, real3 acceleration); // through a force step
void move_within_domain(const reference *self, prill_sphere *sphere, real3 position, real3 velocity);
void finish_move(const reference *self, prill_sphere *sphere, real3 position, real3 velocity);
pairing pair_of(const reference *self, uint32_t place, uint32_t partner);
real3 image_velocity_of(const reference *self, uint32_t place, uint32_t partner); // on top of the partner's own
contact_shape shape_of(const reference *self, uint32_t place, uint32_t partner, double time);
encounter encounter_of(const reference *self, uint32_t place, uint32_t partner);
const prill_surface *surface_of(const reference *self, uint32_t place, uint32_t partner);

// walls.c
prill_status place_walls(reference *self, prill_error *error);
prill_status find_touches(reference *self, uint32_t place, prill_error *error); // whenever its path has changed
void clear_wall_loads(model *world);
void total_wall_loads(model *world);
prill_status remove_leavers(reference *self, prill_error *error);

// The impulse and the twist, which is about its centre, act on a sphere that is `arm` from the wall's pivot.
prill_status load_wall(reference *self, uint32_t partner, real3 arm, real3 impulse, real3 twist, double wear,
                       prill_error *error);
wear_law wear_law_of(const reference *self, uint32_t partner);
void keep_patch_loads(reference *self);

// bridges.c, for a wet world
prill_status begin_bridges(reference *self, prill_error *error);
void note_struck(reference *self, uint32_t place, uint32_t partner);
pairing wet_pairing(const reference *self, uint32_t place, uint32_t partner, pairing pair);
bool is_within_bridge_reach(const reference *self, uint32_t place, uint32_t partner, pairing pair);
// Gives a pair within that reach its pull, and a shape if it is not lasting. Returns whether it has a bridge.
bool find_bridge(const reference *self, uint32_t place, bool is_lasting, contact *with);

// yielding.c. Each wall that yields answers every stage that loads it.
typedef enum yield_stage { AFTER_ROUND, AFTER_GATHERING, AFTER_PASS, AFTER_BLOW, AFTER_SUBSTEP } yield_stage;
placement begin_yielding(reference *self, size_t index); // gives the wall's placement in this step
void answer_stage(reference *self, yield_stage stage);
void audit_yielding(reference *self, step_findings *found);
void end_yielding(reference *self);
wall_touch answered_touch(const reference *self, uint32_t partner); // with what the wall has gained in this step
double split_of_wall(const reference *self, uint32_t partner, double radius);

// rigid.c, and the stages that it runs
prill_status move_rigid_spheres(reference *self, prill_error *error);
prill_status resolve_impacts(reference *self, prill_error *error);
prill_status find_contacts(reference *self, prill_error *error);
prill_status resolve_blows(reference *self, prill_error *error);
prill_status settle_contacts(reference *self, strain *strained, prill_error *error);
prill_status audit_step(reference *self, step_findings *found, prill_error *error);
prill_status keep_history(reference *self, prill_error *error);

// one_body.c, after all other pulls
prill_status add_one_body_pulls(reference *self, prill_error *error);

// bonds.c
prill_status load_bonds(reference *self, prill_error *error); // before the contacts, which need its allowances
void add_bond_sums(const reference *self, const prill_sphere *sphere, soft_sum *sum, normal_load *pressed);
void turn_bonded_sphere(const model *world, const prill_sphere *sphere, real3 spin_before); // once it has its new spin

// clumps.c
prill_status move_clump(reference *self, clump *grain, prill_error *error);

// soft.c
prill_status apply_rules(reference *self, prill_error *error);
prill_status take_force_step(reference *self, prill_error *error);

static inline size_t model_place_of(const reference *self, uint32_t place) {
    return (size_t)(self->paths.items[place].sphere - self->world->spheres.items);
}

static inline bool is_hurried(const reference *self) {
    return self->part.count >= HURRIED_PARTS;
}

static inline const coefficients *coefficients_between(const reference *self, uint32_t first, uint32_t second) {
    return &self->laws.items[first * self->world->materials.count + second];
}

static inline bool is_wall(uint32_t partner) {
    return partner >= FIRST_WALL_KEY;
}

static inline const wall_touch *touch_of(const reference *self, uint32_t partner) {
    return &self->touches.items[partner - FIRST_WALL_KEY];
}

static inline real3 wall_normal_of(const reference *self, uint32_t partner) {
    return is_wall(partner) ? touch_of(self, partner)->normal : zero3();
}

static inline yielder *yielder_of(const reference *self, uint32_t partner) {
    return &self->yielders.items[wall_of_key(touch_of(self, partner)->key)];
}

static inline void load_yielder(const reference *self, uint32_t partner, real3 arm, real3 impulse, real3 twist) {
    yielder *own = yielder_of(self, partner);
    own->taken = plus_screw(own->taken, reaction_to(arm, impulse, twist), 1);
}

static inline settler *settler_of(const reference *self, uint32_t place) {
    return &self->settlers.items[self->paths.items[place].settler];
}

static inline uint32_t key_of(const reference *self, uint32_t partner) {
    return is_wall(partner) ? touch_of(self, partner)->key : self->paths.items[partner].id;
}

#endif
