// What stands behind the public handle.
#ifndef PRILL_WORLD_WORLD_H
#define PRILL_WORLD_WORLD_H

#include "base/compiler.h"
#include "base/error.h"
#include "model/backend.h"
#include "model/measurements.h"
#include "world/sources/sphere_index.h"

// The last measurement that the public functions took.
typedef struct measuring_cache {
    measurements found;
    ARRAY(prill_contact_force) forces;
    uint64_t steps;
    bool is_valid, has_loads;
} measuring_cache;

enum { OVERLAP_WARNING, HURRY_WARNING, CROSSING_WARNING, RUNNING_WARNINGS };

// What io keeps with a world. It is the first member of a larger struct.
typedef struct world_attachment {
    void (*release)(struct world_attachment *self);
    bool is_running;   // a run has begun, and it alone may step the world
    bool is_recording; // that run writes a column for each wall and probe
} world_attachment;

// What has another thread read copies of a world. It is the first member of a larger struct.
typedef struct world_reader {
    void (*await)(struct world_reader *self); // until that thread has finished
} world_reader;

// A scene's stages, which io carries out. It is the first member of a larger struct.
typedef struct world_stages {
    // Until they have ended, one comes before every batch of steps and the other after it. `room` gets how many steps
    // may be taken before the stages have more to do.
    prill_status (*before_step)(prill_world *world, uint64_t *room, prill_error *error);
    prill_status (*after_steps)(prill_world *world, prill_error *error);

    prill_status (*shorten_dt)(const prill_world *world, double *dt, prill_error *error); // to suit what they set

    // For world_remember and world_rewind. Only the latest moment is kept.
    prill_status (*remember)(prill_world *world, prill_error *error);
    prill_status (*rewind)(prill_world *world, prill_error *error);

    void (*release)(struct world_stages *self);
    bool have_ended;
    bool stop_world; // it takes no step past their end
} world_stages;

struct prill_world {
    prill_world_def def; // with its own copy of the device's name
    model model;
    backend *backend;        // null until the world starts
    prill_backend chosen;    // never AUTO once it has
    bool backend_is_behind;  // the model has changed since it was loaded
    bool model_is_behind;    // steps have been taken since it was stored
    row_set fresh_rows;      // columns that are up to date even so
    uint64_t departure_step; // the last after which spheres were found gone; until the next, history may name them
    bool is_checked;         // its contents can be stepped
    prill_error fault;       // why a step failed; a world that has one cannot go on
    prill_status fault_status;

    bool has_stand_in_material; // material 0 is the default, and the first one added replaces it
    bool is_placed;             // the model's origin has been chosen
    bool is_trusted;            // its device needs no self-test
    uint32_t tested_variant;    // of the self-test that its device last passed
    bool is_reviewed;
    char *running_warnings[RUNNING_WARNINGS]; // those among the warnings whose figures are kept up to date
    uint32_t greatest_id, unnamed_walls;
    uint64_t fills;
    double seconds;
    traffic exchanged; // by this rank, as it stepped
    ARRAY(char *) warnings;
    sphere_array sphere_view;
    ARRAY(prill_clump) clump_view;
    contact_array contact_view;
    bond_list bond_view;
    size_t reviewed_bond_sets; // at step 0, no warning is repeated for these
    sphere_index index;        // for fills and emitters; emptied by any change but the appending of spheres
    measuring_cache measured;
    struct backend_packer *packer; // null until the user packs a snapshot

    // Each may be null.
    world_attachment *attachment;
    world_reader *reader;
    world_stages *stages;
};

// For code above this folder, which reads a world through these and changes it only through functions.

// All that the host always knows: materials, walls, rules, gravity, the domain and the clock. Once steps have been
// taken, the spheres' ids and sizes are right only after prill_world_count, and their motion only after world_refresh.
static inline const model *world_model(const prill_world *world) {
    return &world->model;
}

static inline uint64_t world_steps(const prill_world *world) {
    return world->model.steps;
}

// For a loader, which may change the model of a world that has not started.
static inline model *world_model_to_load(prill_world *world) {
    return &world->model;
}

// Null until the world starts.
static inline backend *world_backend(const prill_world *world) {
    return world->backend;
}

// Has the impulses on walls summed from now on. It changes no result.
static inline void world_sum_wall_impulses(prill_world *world) {
    world->model.totals_walls = true;
}

// Whether the world is to take no step past the end of its stages, if it has any. A run cannot tell beforehand at which
// step that is.
static inline void world_stop_with_stages(prill_world *world, bool stops) {
    if (world->stages)
        world->stages->stop_world = stops;
}

static inline bool world_stops_with_stages(const prill_world *world) {
    return world->stages && world->stages->stop_world;
}

static inline bool world_has_stopped(const prill_world *world) {
    return world_stops_with_stages(world) && world->stages->have_ended;
}

// As advised_dt, but it suits every stage too.
prill_status world_advised_dt(const prill_world *world, double *dt, prill_error *error);

// The first half of starting: fixes dt and makes the back end, but gives it nothing yet.
prill_status world_open_backend(prill_world *world, prill_error *error);

// As prill_world_step, for the run that has the world.
prill_status world_step(prill_world *world, uint64_t steps, prill_error *error);

// Refuses a new wall or probe, which `what` names, while a run writes their columns.
prill_status world_check_new_columns(const prill_world *world, const char *what, prill_error *error);

// The failure that the world has had, if any.
prill_status world_fault(const prill_world *world, prill_error *error);

// Accounts for the model's leavers.
void world_note_leavers(prill_world *world);

// Brings the whole model up to date. changes.h has what fetches less.
prill_status world_refresh(prill_world *world, prill_error *error);

// The same, before a change that the back end must then take up.
prill_status world_edit(prill_world *world, prill_error *error);

// The same, for a change that leaves every sphere where it is, in space and in the model's order.
prill_status world_extend(prill_world *world, prill_error *error);

PRINTF_LIKE(3) prill_status world_warn(prill_world *world, prill_error *error, const char *format, ...);

prill_status world_check_material(const prill_world *world, uint32_t index, prill_error *error);
prill_status check_gravity(real3 gravity, uint32_t dimensions, prill_error *error);
prill_status check_fits_period(const model *contents, double radius, prill_error *error);
prill_status world_add_faces(prill_world *world, prill_error *error);

#endif
