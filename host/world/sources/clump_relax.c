#include "world/sources/clump_relax.h"

#include "base/error.h"
#include "geometry/unit_quaternion.h"

#include <stdlib.h>

#define GROWTH 0.04     // of its size, that a clump gains in a sweep
#define STEP_SHARE 0.45 // of its members' mean push, that it moves
#define MOMENTUM 0.8    // of its last move, that it repeats

enum {
    MAX_SWEEPS = 600,
    SWEEPS_TO_IMPROVE = 15,
    SWEEPS_ASLEEP = 4, // of a clump that is clear; one that runs into it feels the overlap meanwhile
    ONE_IN = 16,       // of the clumps that are stuck, so few are given up at a time; more if they are deeply stuck
};

typedef struct last_move {
    real3 shift, turn;
    double excess; // of its deepest overlap, beyond its swelling
    bool is_asleep;
} last_move;

typedef struct relaxing {
    clump_space *space;
    pose_array *poses;
    last_move *moves;
    double scale;
} relaxing;

static occupant swollen_member(const relaxing *self, size_t index, size_t number) {
    const clump_pose *grain = &self->poses->items[index];
    occupant own = member_of_pose(self->space, grain, number, self->scale);
    own.radius += self->space->swell * grain->size;
    own.grain = (uint32_t)index + 1;
    return own;
}

static prill_status restock(const relaxing *self, prill_error *error) {
    clump_space_empty(self->space);
    for (size_t i = 0; i < self->poses->count; i++)
        for (size_t number = 0; number < self->space->member_count; number++)
            TRY(space_occupy_as(&self->space->room, swollen_member(self, i, number), error));
    return PRILL_OK;
}

static crowding with_faces(const fill_box *box, const occupant *own, crowding felt) {
    for (int axis = 0; axis < 3; axis++) {
        const double offset = along(own->position, axis) - box->min[axis];
        const double below = greatest(own->radius - offset, 0),
                     above = greatest(offset + own->radius - box->size[axis], 0);
        if (box->wraps[axis])
            continue;
        *component(&felt.push, axis) += below - above;
        felt.deepest = greatest(felt.deepest, greatest(below, above));
    }
    return felt;
}

// A member of a finely made clump overlaps many of another's, so no push may be more than its deepest overlap.
static void nudge(const relaxing *self, size_t index) {
    clump_space *space = self->space;
    clump_pose *grain = &self->poses->items[index];
    occupant *members = space->room.occupants.items + space->first_occupant + index * space->member_count;
    real3 push = zero3(), torque = zero3();
    double deepest = 0, touching = 0;
    for (const occupant *own = members; own < members + space->member_count; own++) {
        const crowding felt = with_faces(&space->room.box, own, space_crowding(&space->room, own));
        const real3 way = capped3(felt.push, felt.deepest);
        push = add3(push, way);
        torque = add3(torque, cross3(subtract3(own->position, grain->position), way));
        deepest = greatest(deepest, felt.deepest);
        touching += felt.deepest > 0;
    }
    last_move *move = &self->moves[index];
    if (touching == 0) {
        *move = (last_move){.is_asleep = true};
        return;
    }
    const double reach = space->reach * grain->size, share = STEP_SHARE / touching;
    *move = (last_move){
        .shift = capped3(add_scaled3(scale3(move->shift, MOMENTUM), push, share), 0.2 * reach),
        .turn = capped3(add_scaled3(scale3(move->turn, MOMENTUM), torque, 2 * share / (reach * reach)), 0.2),
        .excess = greatest(deepest - 0.9 * space->swell * grain->size, 0)};
    grain->position = add3(grain->position, move->shift);
    grain->turn = quaternion_sum(grain->turn, change_of_rotation(grain->turn, move->turn));
    for (size_t number = 0; number < space->member_count; number++)
        members[number].position = swollen_member(self, index, number).position;
}

// Returns the sum of the excesses.
static double sweep(const relaxing *self, size_t number, bool wakes_all) {
    double excess = 0;
    for (size_t i = 0; i < self->poses->count; i++) {
        if (wakes_all || !self->moves[i].is_asleep || (number + i) % SWEEPS_ASLEEP == 0)
            nudge(self, i);
        excess += self->moves[i].excess;
    }
    return excess;
}

// Gives the rest of a jam room to come clear. The first that is stuck always goes.
static void give_up_some(const relaxing *self) {
    size_t kept = 0;
    double owed = 1;
    for (size_t i = 0; i < self->poses->count; i++) {
        const double depth = self->moves[i].excess / (self->space->swell * self->poses->items[i].size);
        owed += depth > 0 ? clamped(depth / 3, 1, 4) / ONE_IN : 0;
        if (depth > 0 && owed >= 1) {
            owed--;
            continue;
        }
        self->moves[kept] = self->moves[i];
        self->poses->items[kept++] = self->poses->items[i];
    }
    self->poses->count = kept;
}

static prill_status push_apart(relaxing *self, prill_error *error) {
    double earlier = INFINITY;
    for (size_t number = 1; number <= MAX_SWEEPS; number++) {
        const bool grows = self->scale < 1;
        self->scale = least(self->scale + GROWTH, 1);
        TRY(restock(self, error));
        const double excess = sweep(self, number, grows);
        if (self->scale == 1 && excess == 0)
            break;
        if (self->scale < 1 || number % SWEEPS_TO_IMPROVE)
            continue;
        if (excess > 0.8 * earlier)
            give_up_some(self);
        earlier = excess;
    }
    return PRILL_OK;
}

prill_status grow_clumps(clump_space *space, double scale, pose_array *poses, prill_error *error) {
    relaxing self = {.space = space, .poses = poses, .scale = scale};
    TRY(ALLOCATE(self.moves, poses->count, error));
    const prill_status status = push_apart(&self, error);
    free(self.moves);
    TRY(status);
    clump_space_empty(space);
    size_t kept = 0;
    for (size_t i = 0; i < poses->count; i++) {
        clump_pose grain = poses->items[i];
        grain.turn = of_unit_length(grain.turn);
        if (!clump_is_free(space, &grain, 1))
            continue;
        TRY(clump_occupy(space, &grain, 1, error));
        poses->items[kept++] = grain;
    }
    poses->count = kept;
    return PRILL_OK;
}
