// The host's share of the walls on a device.
#ifndef PRILL_OPENCL_ENGINE_WALLS_H
#define PRILL_OPENCL_ENGINE_WALLS_H

#include "layout/wall_layout.h"
#include "model/model.h"

typedef struct engine engine;

typedef struct wall_totals {
    int64_t bins[LOAD_COMPONENTS][LOAD_BINS]; // since the model was loaded
    long_sum before[LOAD_COMPONENTS];         // before that
} wall_totals;

// A wall as the device has it.
typedef struct sent_wall {
    wall as_sent; // borrows its name and its mesh
    wall_shape shape;

    // The spheres' marks hold while the wall's pivot goes less far than this, and it turns by less about the axis that
    // it had when they were made. Both count from the time `since`.
    double drift_left, turn_left, since;
    real3 marked_spin;

    // Of a wall that yields: where it was then, and the room that it was given.
    yield_motion marked;
    double drift_room, turn_room;
} sent_wall;

typedef struct wall_keeping {
    const model *world;
    ARRAY(sent_wall) sent;
    box3 spheres;          // where they were when the trees were made
    double length_unit;    // that they were uploaded in
    double greatest_speed; // of any shape, in the device's lengths a step
    uint64_t marks_end;    // the first step that the spheres' marks do not cover
    ARRAY(wall_pose) poses;
    ARRAY(uint32_t) bins; // as on the device, the low word first
    ARRAY(wall_totals) totals;
    ARRAY(yielding_wall) yielding;
    bool sums_patches;  // as the shapes were sent
    size_t patch_count; // that the device has
} wall_keeping;

// wall_shapes.c
prill_status upload_walls(engine *self, const model *world, prill_error *error);
void release_walls(wall_keeping *held);

// wall_poses.c
prill_status mark_near_walls(engine *self, prill_error *error); // after a sort
void retire_marks(engine *self);                                // if the walls may have moved too far for the next step

// Before the device is told of a wall's new motion or place. Shortens the life of the marks to suit, or ends it.
void spend_marks(engine *self, sent_wall *was, const wall *now);

// For the next batch, which this may shorten.
prill_status upload_poses(engine *self, uint32_t *steps, prill_error *error);

// For measuring: as the last step left them.
prill_status upload_present_poses(engine *self, prill_error *error);

// yielding.c. The device moves these walls through a batch, and the model has them between batches.
void give_room(engine *self, const wall *own, sent_wall *sent, double room); // as the spheres are marked
prill_status upload_yielding(engine *self, prill_error *error);
prill_status download_yielding(engine *self, model *world, prill_error *error);

// patches.c. The device has what has come to each since the last download.
double unit_of_wear(const wall *own); // the coefficient that the device's are shares of
prill_status clear_patches(engine *self, const model *world, prill_error *error);
prill_status collect_patches(engine *self, model *world, prill_error *error);

// wall_loads.c
prill_status reserve_wall_loads(engine *self, const model *world, prill_error *error);
prill_status zero_wall_loads(engine *self, bool earlier_too, prill_error *error);
prill_status read_wall_loads(engine *self, model *world, prill_error *error);

// For a step in parts: the loads of the parts that have been kept, to the host and back.
prill_status hold_wall_loads(engine *self, prill_error *error);
prill_status restore_wall_loads(engine *self, prill_error *error);

#endif
