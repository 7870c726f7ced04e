// Where a shape is in this step.
#ifndef PRILL_WALLS_POSES_H
#define PRILL_WALLS_POSES_H

#include "core/world.h"

FORMULA global const wall_pose *pose_at(const world *w, uint number) {
    return w->poses + steps_done(w) * w->set.shape_count + number;
}

FORMULA pose frame_of(global const wall_pose *posed) {
    const pose frame = {SPREAD(posed->x),
                        SPREAD(posed->y),
                        SPREAD(posed->z),
                        SPREAD(posed->lever),
                        SPREAD(posed->velocity),
                        SPREAD(posed->spin),
                        SPREAD(posed->acceleration),
                        posed->slides != 0,
                        SPREAD(posed->surface_velocity),
                        SPREAD(posed->surface_spin)};
    return frame;
}

#endif
