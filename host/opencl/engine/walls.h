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

typedef struct wall_keeping {
    const model *world;
    uint64_t moves;        // of all of them, when they were uploaded
    double length_unit;    // that they were uploaded in
    double greatest_speed; // of any shape, in the device's lengths a step
    uint64_t marks_end;    // the first step that the spheres' marks do not cover
    ARRAY(wall_pose) poses;
    ARRAY(uint32_t) bins; // as on the device, the low word first
    ARRAY(wall_totals) totals;
} wall_keeping;

// wall_shapes.c
prill_status upload_walls(engine *self, const model *world, prill_error *error);
void release_walls(wall_keeping *held);

// wall_poses.c
prill_status mark_near_walls(engine *self, prill_error *error); // after a sort
void retire_marks(engine *self);                                // if the walls may have moved too far for the next step

// For the next batch, which this may shorten.
prill_status upload_poses(engine *self, uint32_t *steps, prill_error *error);

// wall_loads.c
prill_status reserve_wall_loads(engine *self, const model *world, prill_error *error);
prill_status zero_wall_loads(engine *self, bool earlier_too, prill_error *error);
prill_status read_wall_loads(engine *self, model *world, prill_error *error);

// For a step in parts: the loads of the parts that have been kept, to the host and back.
prill_status hold_wall_loads(engine *self, prill_error *error);
prill_status restore_wall_loads(engine *self, prill_error *error);

#endif
