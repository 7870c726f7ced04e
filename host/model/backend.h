// What a world asks of whatever steps it.
#ifndef PRILL_MODEL_BACKEND_H
#define PRILL_MODEL_BACKEND_H

#include "model/columns.h"
#include "model/measurements.h"
#include "model/model.h"

// Overlap that loads account for, over the contacts that pressed in the last step, in smaller diameters.
typedef struct strain {
    double mean, greatest;
    double sway; // the time in which the loaded spheres sway through a radian; zero if nothing pulls them
} strain;

// From the sums of what the contacts store, and of sway_weight.
static inline double sway_time(double stored, double weight) {
    return weight > 0 ? sqrt(stored / weight) : 0;
}

// How evenly a distributed world's spheres are shared: the greatest share over the mean.
typedef struct balance {
    double imbalance, worst; // now, and in any step that counts
    bool is_counted;         // the ranks have enough spheres to share them evenly
    uint64_t ghosts;         // on this rank
} balance;

typedef struct backend backend;
struct backend_packer; // in model/drawing/snapshot.h

// What a back end with a state of its own offers for small changes and reads; world/changes.h says how they are used.
// All but `collect_leavers` need the model to have the same spheres as the back end, apart from those being added.
typedef struct state_access {
    // One column of some spheres, into the model or from it. A distributed world can write only to spheres that have
    // just been appended, since those are still on the device of their home.
    prill_status (*read)(backend *self, model *world, table_row row, selection chosen, prill_error *error);
    prill_status (*write)(backend *self, model *world, table_row row, selection chosen, prill_error *error);

    // Drops from the model the spheres that have been removed. Those that `are_counted` go to its leavers.
    prill_status (*collect_leavers)(backend *self, model *world, bool are_counted, prill_error *error);

    // The spheres that reach into a box or its periodic images, and perhaps a few more. In a distributed world it also
    // reads their positions, since `read` then takes all the spheres.
    prill_status (*find_within)(backend *self, model *world, box3 within, place_array *places, prill_error *error);

    // The model has the new spheres already, and still has those that are to go.
    prill_status (*append)(backend *self, model *world, const prill_sphere *added, size_t count, prill_error *error);
    prill_status (*remove)(backend *self, model *world, selection gone, prill_error *error);

    // Takes up the model's gravity, materials, walls and ranges, if its units and the layout of its state still suit.
    bool (*can_follow)(const backend *self, const model *world);
    prill_status (*follow)(backend *self, model *world, prill_error *error);

    // Gives every contact with one wall this key.
    prill_status (*renew_wall_keys)(backend *self, model *world, uint32_t index, uint32_t key, prill_error *error);
} state_access;

struct backend {
    // Takes up the model, in place of whatever it held.
    prill_status (*upload)(backend *self, model *world, prill_error *error);

    // Steps, and brings the model's counters up to date; with `measure_walls`, the forces on walls too.
    prill_status (*step)(backend *self, model *world, uint32_t steps, bool measure_walls, prill_error *error);

    // Brings the model's spheres, history and virial up to date. Changes nothing in the back end.
    prill_status (*download)(backend *self, model *world, prill_error *error);

    // Appends the touching pairs in any order; a pair may come more than once. Changes no result.
    prill_status (*touching)(backend *self, model *world, contact_array *contacts, prill_error *error);

    // Destroy the packer whether or not this succeeds, and before the back end.
    prill_status (*create_packer)(backend *self, struct backend_packer **created, prill_error *error);

    // Builds the neighbour lists again whether or not they are stale, for timing. Null if it keeps no lists.
    prill_status (*rebuild_lists)(backend *self, prill_error *error);

    // Measures the present state, and each sphere's load only if asked. Of the model's spheres it needs the right ids,
    // but not their motion. Changes no result.
    prill_status (*measure)(backend *self, model *world, bool with_loads, measurements *found, prill_error *error);

    // Takes up the cell's new rates, and gives every sphere this change in the gradient of its flow. If the tilts have
    // been folded back, the spheres are wrapped into the new cell.
    prill_status (*strain)(backend *self, model *world, triangular change, bool is_folded, prill_error *error);

    // Finds the conductance of every contact, as things are now. `stable` gets the least of the spheres' heat
    // capacities over the sums of their conductances, and is infinite if nothing conducts.
    prill_status (*find_conductances)(backend *self, model *world, double *stable, prill_error *error);

    // Takes so many explicit steps of the temperatures through those, each as long as `span`, and brings the walls'
    // heat up to date. It may be called again, if nothing else has come between.
    prill_status (*conduct)(backend *self, model *world, double span, uint32_t passes, prill_error *error);

    void (*destroy)(backend *self);

    // What it runs on: the queue, the counts of work, profiles and sharing with OpenGL. Null on the reference.
    struct device *device;

    const state_access *state; // null on the reference, which works on the model itself

    const char *device_name;
    uint64_t device_bytes;
    strain last_strain;
    balance shares; // zero for a rank that is alone
};

// What the definitions of a world and of a meeter share.
prill_status check_backend_choice(prill_backend kind, uint32_t lanes, prill_error *error);

// The failure of a step that left a sphere's state out of range.
prill_status diverged(const model *world, uint32_t id, prill_error *error);

#endif
