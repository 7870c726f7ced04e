// Moving clumps, between the force solver's two stages, and keeping them in the order of their members.
#include "core/entry.h" // first, since it may declare the built-in functions

#include "clumps/fine_rotation.h"
#include "clumps/storage.h"
#include "core/fluid.h"
#include "core/state.h"
#include "force/net_loads.h"

// The old copy of the sphere's clump, or null if it is plain or has been removed.
FORMULA global uint *old_clump_of(const world *w, uint sphere) {
    const uint number = member_home(w, sphere)[MEMBER_CLUMP * SLICE];
    const bool is_member = number && !(w->state[HOME(sphere) + TRAITS * SLICE] & REMOVED);
    return is_member ? clump_home(w, !w->set.clump_copy, number - 1) : 0;
}

FORMULA global uint *clump_led_by(const world *w, uint sphere) {
    return member_home(w, sphere)[MEMBER_NUMBER * SLICE] ? 0 : old_clump_of(w, sphere);
}

// After a sort, clumps take the order of their first members, so that a step reads both from near places in memory.
STAGE(order_clumps) {
    uint clumps = 0, members = 0;
    FOR_SPHERES (sphere, w->set.count) {
        global const uint *old = clump_led_by(w, sphere);
        clumps += old != 0;
        members += old ? old[CLUMP_MEMBERS * SLICE] : 0;
    }
    if (!clumps)
        return;
    uint slot = atomic_add(&w->control->clumps, clumps), place = atomic_add(&w->control->members, members);
    FOR_SPHERES (sphere, w->set.count) {
        global uint *old = clump_led_by(w, sphere);
        if (!old)
            continue;
        global uint *home = clump_home(w, w->set.clump_copy, slot);
        for (uint column = 0; column < CLUMP_ROLL; column++)
            home[column * SLICE] = old[column * SLICE];
        home[CLUMP_ROLL * SLICE] = place;
        place += old[CLUMP_MEMBERS * SLICE];
        old[CLUMP_ROLL * SLICE] = slot++;
    }
}

STAGE(enrol_members) {
    FOR_SPHERES (sphere, w->set.count) {
        global const uint *old = old_clump_of(w, sphere);
        global uint *own = member_home(w, sphere);
        own[MEMBER_CLUMP * SLICE] = old ? old[CLUMP_ROLL * SLICE] + 1 : 0;
        if (!old)
            continue;
        const uint start = clump_home(w, w->set.clump_copy, old[CLUMP_ROLL * SLICE])[CLUMP_ROLL * SLICE];
        global const uint *offset = own + MEMBER_OFFSET * SLICE;
        roll_of(w)[start + own[MEMBER_NUMBER * SLICE]] =
            as_float4((uint4)(offset[0], offset[SLICE], offset[2 * SLICE], sphere));
    }
}

// In the template's order, so that the sum does not depend on where the members lie in memory.
FORMULA net_load load_on_clumps(const world *w, uint first, word count, quaternion turn, real3 spin) {
    net_load sum = {zero3(), zero3()};
    for (uint number = 0; number < greatest_lane(count); number++) {
        const enrolled member = enrolled_member(w, first, count, number);
        const net_load own = summed_load_from(gather_pairs(w->net_loads, member.slot)).net;
        const net_load more = with_member_load(sum, own, rotated_by(turn, member.offset), spin, w->set.dt);
        sum.force = choose3(member.is_there, more.force, sum.force);
        sum.torque = choose3(member.is_there, more.torque, sum.torque);
    }
    return sum;
}

FORMULA real3 acceleration_of_clumps(const world *w, real3 force, soft_body whole) {
    const real weight = 1.0f - buoyant_share(w->set.fluid.displaced, whole.radius, whole.inverse_mass);
    const real3 driven = add_scaled3(scale3(SPREAD(w->set.gravity), weight), force, whole.inverse_mass);
    if (w->set.fluid.viscous == 0.0f && w->set.fluid.inertial == 0.0f)
        return driven;
    const real3 slip = slip_through_fluid(w, whole.velocity);
    return dragged(drag_in(w, whole.radius, whole.inverse_mass, slip), slip, driven, w->set.dt);
}

FORMULA quaternion read_turn(global const uint *home, uint column) {
    const quaternion made = {read3(home, column), REALS_IN(home, column + 3)};
    return made;
}

FORMULA void write_turn(global uint *home, uint column, quaternion turn) {
    write3(home, column, turn.axial);
    write1(home, column + 3, turn.dip);
}

// Returns the new spin.
FORMULA real3 turn_clumps(const world *w, global uint *home, quaternion *turn, clump_ease ease, real3 torque) {
    twofold3 momentum = read_twofold(home, CLUMP_ANGULAR_MOMENTUM);
    const real3 mean = add_scaled3(momentum.value, torque, 0.5f * w->set.dt);
    const fine_rotation turned = finely_turned((fine_rotation){*turn, read_turn(home, CLUMP_TURN + CLUMP_NUMBERS)},
                                               free_rotation(*turn, ease, mean, w->set.dt));
    accumulate3(&momentum.value, &momentum.remainder, scale3(torque, w->set.dt));
    write_twofold(home, CLUMP_ANGULAR_MOMENTUM, momentum);
    write_turn(home, CLUMP_TURN, turned.value);
    write_turn(home, CLUMP_TURN + CLUMP_NUMBERS, turned.remainder);
    *turn = turned.value;
    return spin_of_clump(*turn, ease, momentum.value);
}

// A clump leaves when its centre of mass does. Its members make the same test, and so go with it.
FORMULA clump_motion step_clumps(const world *w, uint first) {
    global uint *home = clump_home(w, w->set.clump_copy, first);
    const word count = members_in(w, first);
    const clump_ease ease = {read3(home, CLUMP_INVERSE_MOMENTS), REALS_IN(home, CLUMP_INVERSE_MASS)};
    const mask moves = (count != 0u) & (ease.inverse_mass > REAL(0.0));
    quaternion turn = read_turn(home, CLUMP_TURN);
    const net_load net =
        load_on_clumps(w, first, count, turn, spin_of_clump(turn, ease, read3(home, CLUMP_ANGULAR_MOMENTUM)));
    twofold3 position = read_twofold(home, CLUMP_POSITION), velocity = read_twofold(home, CLUMP_VELOCITY);
    const soft_body whole = {velocity.value, zero3(), REALS_IN(home, CLUMP_RADIUS), ease.inverse_mass};
    real3 gained = choose3(moves, scale3(acceleration_of_clumps(w, net.force, whole), w->set.dt), zero3());
    move_within(w, &position.value, &position.remainder, scale3(add_scaled3(velocity.value, gained, 0.5f), w->set.dt),
                &gained);
    accumulate3(&velocity.value, &velocity.remainder, gained);
    write_twofold(home, CLUMP_POSITION, position);
    write_twofold(home, CLUMP_VELOCITY, velocity);
    const real3 spin = turn_clumps(w, home, &turn, ease, net.torque);
    report_lost(w, moves & is_unstable(net.force, whole, w->set.dt), home, CLUMP_FIRST_ID);
    const mask leaves = moves & is_beyond_open_faces(w, position.value);
    if (any_lane(leaves))
        WORDS_IN(home, CLUMP_MEMBERS) = leaves ? (word)(0) : count;
    const clump_motion made = {position, velocity.value, spin, turn};
    return made;
}

// Asks for the block after the next, and for the loads on the next one's members, which adjoin in the roll unless a
// sort's work-items parted there.
FORMULA void prefetch_clumps(const world *w, uint first) {
    const uint next = first + LANES, far = next + LANES;
    if (LANES == 1 || far >= w->set.clump_count || next % CHUNK == 0) // another work-item may be writing that
        return;
    prefetch_columns(clump_home(w, w->set.clump_copy, far), CLUMP_COLUMNS);
    prefetch_records(w->clumps + CLUMP_LINES_AT(w->set) + 16 * (size_t)next, 16);
    const uint from = clump_home(w, w->set.clump_copy, next)[CLUMP_ROLL * SLICE];
    const uint count = min(sum_of_lanes(members_in(w, next)), min(8u * LANES, w->set.count - from));
    for (size_t place = from; place < from + count; place++) {
        prefetch(w->net_loads + as_uint(roll_of(w)[place].w));
        prefetch(roll_of(w) + place + count);
    }
}

// It goes against the two stages round it, so that each begins with what the last has left in the cache.
STAGE(move_clumps) {
    item = item_in_pass(w, phase + 1);
    FOR_BLOCKS (first, w->set.clump_count) {
        prefetch_clumps(w, first);
        show_clumps(w, first, step_clumps(w, first));
    }
}

AS_KERNEL(order_clumps)
AS_KERNEL(enrol_members)
AS_NUMBERED_KERNEL(move_clumps)
