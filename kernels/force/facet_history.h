// Finding a shape's facets within the law's reach, and the history that each takes over from the last step's.
#ifndef PRILL_FORCE_FACET_HISTORY_H
#define PRILL_FORCE_FACET_HISTORY_H

#include "force/chosen_law.h"
#include "physics/touch.h"
#include "walls/near_walls.h"

// The route along which to look for the facets of a shape.
FORMULA trip trip_within_reach(coefficients with, real radius, real3 velocity) {
    return reaching_trip(radius, law_reach(&with, radius, REAL(0.0)), velocity);
}

// What a shape's rows held in the last step. Those in use come first.
typedef struct {
    word keys[MOST_NEAR_FACETS];
    soft_history histories[MOST_NEAR_FACETS];
    uint count;
} past_facets;

FORMULA void read_past(wall_rows rows, uint first_slot, uint slots, past_facets *past) {
    for (past->count = 0; past->count < slots; past->count++) {
        const word key = WORDS_IN(wall_row(rows, first_slot + past->count), KEY);
        if (!any_lane((key & CODE_MASK) > (uint)NEAR_ENTRY))
            return;
        past->keys[past->count] = key;
        past->histories[past->count] = read_soft_history(wall_springs(rows, first_slot + past->count));
    }
}

FORMULA soft_history recall_facet_history(const past_facets *past, word key) {
    soft_history history = no_history();
    real nearest = FAR_KEY;
    for (uint k = 0; k < past->count; k++) {
        const real distance = distance_of_keys(key, past->keys[k]);
        const mask is_nearer = distance < nearest;
        nearest = is_nearer ? distance : nearest;
        history = choose_history(is_nearer, past->histories[k], history);
    }
    return history;
}

FORMULA soft_pair pair_with_facet(soft_body own, placed_facet met, pose frame) {
    const moving_plane felt =
        with_surface_motion(plane_of_facet(met, frame), met, frame, standing_trip(own.radius, own.velocity));
    const soft_body wall = {felt.velocity, scale3(spin_of_surface(frame), rim_lever(own.radius, REAL(0.0))), REAL(0.0),
                            REAL(0.0)};
    const soft_pair pair = {own, wall, felt.normal, own.radius - pressed_height(met, own.radius)};
    return pair;
}

#endif
