// A member's part in a step. Its load goes to its clump, and it is then put where the clump has gone.
#ifndef PRILL_CLUMPS_MEMBERS_H
#define PRILL_CLUMPS_MEMBERS_H

#include "clumps/fine_rotation.h"
#include "clumps/storage.h"
#include "force/half_step.h"
#include "force/net_loads.h"

// Gravity, buoyancy and drag act on the clump as a whole. What else acts on a member joins its contacts.
FORMULA net_load with_own_loads(const world *w, uint first, moving_sphere own, net_load net) {
    if (!(w->set.has_accelerations || w->set.has_pulls || HAS_OPTIONAL(w, external_force) ||
          HAS_OPTIONAL(w, external_torque)))
        return net;
    const mask carried = is_carried(w, first, own.traits);
    real3 pull = own_acceleration(w, w->state, w->optional, first);
    if (w->set.has_pulls)
        pull = add3(pull, read3(pulls_of(w, first), PULL));
    const net_load made = {choose3(carried, add3(net.force, divide3(pull, own.inverse_mass)), net.force),
                           choose3(carried, with_external_torque(w, first, net.torque), net.torque)};
    return made;
}

// Asks for the words of a far block, and for the clumps of a nearer one, whose words have come by now.
FORMULA void prefetch_members(const world *w, uint far, uint near) {
    if (LANES == 1 || near >= w->set.count)
        return;
    prefetch_columns(member_home(w, far) + MEMBER_CLUMP * SLICE, MEMBER_WORDS - MEMBER_CLUMP);
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        const size_t number = ((global volatile const uint *)member_home(w, near))[MEMBER_CLUMP * SLICE + lane];
        prefetch(w->clumps + CLUMP_LINES_AT(w->set) - 16 + 16 * number);
    }
}

typedef struct {
    mask is_carried;
    twofold3 arm;
    clump_motion clump;
} member_block;

// One float turns a short arm about as exactly as it holds the member's radius.
FORMULA twofold3 arms_from(const world *w, word slots, quaternion turn, real3 offset, real radius) {
    const real3 rough = rotated_by(turn, offset);
    const mask is_long = dot3(offset, offset) > 4.0f * radius * radius;
    if (!any_lane(is_long))
        return (twofold3){rough, zero3()};
    const twofold3 fine =
        finely_rotated((fine_rotation){turn, gather_turns(w, slots, CLUMP_TURN + CLUMP_NUMBERS)}, offset);
    return (twofold3){choose3(is_long, fine.value, rough), choose3(is_long, fine.remainder, zero3())};
}

FORMULA member_block find_members(const world *w, uint first, moving_sphere own) {
    const mask carried = is_carried(w, first, own.traits);
    const word slots = carrying_slots(w, first, carried);
    const clump_motion clump = shown_clumps(w, slots);
    const real3 offset = read3(member_home(w, first), MEMBER_OFFSET);
    const member_block made = {carried, arms_from(w, slots, clump.turn, offset, own.radius), clump};
    return made;
}

// Replaces the members' own steps. Each is put in its place, with nothing left to do but to wrap it into the domain.
FORMULA carriage carry_members(const world *w, member_block at, real3 force, recorded *own, step_change *change) {
    const mask carried = at.is_carried;
    const moving_sphere was = own->sphere;
    const real3 velocity = add3(at.clump.velocity, cross3(at.clump.spin, at.arm.value));
    const carriage made = {carried,
                           {was.position, was.remainder},
                           choose3(carried, scale3(add3(was.velocity, velocity), 0.5f * w->set.dt), change->travel),
                           at.clump.position.value};
    own->sphere.position = choose3(carried, at.clump.position.value, was.position);
    own->sphere.remainder = choose3(carried, add3(at.clump.position.remainder, at.arm.remainder), was.remainder);
    own->sphere.velocity = choose3(carried, velocity, was.velocity);
    own->spin = choose3(carried, at.clump.spin, own->spin);
    change->travel = choose3(carried, at.arm.value, change->travel);
    change->gained = choose3(carried, zero3(), change->gained);
    change->is_unstable &= !carried;
    if (w->set.sums_virial) {
        const real held = virial_of_member(1.0f / was.inverse_mass, velocity, at.clump.velocity, at.arm.value, force);
        change->virial += carried ? held * w->set.dt : REAL(0.0);
    }
    return made;
}

#endif
