// Several changes to a world, of which all take effect or none does. They are gathered in a revision, which is checked
// as a whole and only then applied.
#ifndef PRILL_WORLD_REVISION_H
#define PRILL_WORLD_REVISION_H

#include "world/walls.h"

typedef struct emitter_revision {
    size_t index;
    prill_emitter_def pace;
} emitter_revision;

// Start it as {.world = world}, and release it whether or not it is applied.
typedef struct revision {
    prill_world *world;
    bool has_gravity;
    real3 gravity;
    bool has_fluid;
    prill_fluid fluid;
    bool has_deformation;
    deformation deformation;
    bool has_frozen, is_frozen;
    bool is_gradual;  // it is one stair of a ramp
    model *materials; // null until they change: the world's model, but with materials and pairs of its own
    ARRAY(wall_revision) walls;
    ARRAY(emitter_revision) emitters;
} revision;

// Each gives the part to be changed, as the revision has it so far. It lasts until the next call.
real3 *revised_gravity(revision *self);
prill_fluid *revised_fluid(revision *self);
deformation *revised_deformation(revision *self);
prill_status revised_materials(revision *self, model **draft, prill_error *error);
prill_status revised_wall(revision *self, size_t index, wall_revision **draft, prill_error *error);
prill_status revised_emitter(revision *self, size_t index, emitter_revision **draft, prill_error *error);

// Changes nothing if any part is refused. Past that, only the device can fail, and the world then keeps the fault.
prill_status revision_apply(revision *self, prill_error *error);

void revision_release(revision *self);

#endif
