// The force solver, compiled for one law. A step drifts for half of dt, kicks for all of it, and drifts again.
//
// One kernel does it all, unless SUMS_APART. Then one sums each sphere's force and torque and a second integrates them,
// so that other stages can come between, to add loads of their own or to move several spheres as one body.
#include "core/entry.h" // first, since it may declare the built-in functions

#include "bonds/loads.h"
#include "clumps/members.h"
#include "core/fluid.h"
#include "force/springs.cl"
#include "force/wall_forces.h"
#include "neighbours/predicted_paths.h"

// What a block feels of the sums over its contacts. A fixed sphere feels nothing, but its overlaps count.
FORMULA gathered felt_by(moving_sphere own, gathered all, chunk_contacts *chunk) {
    if (any_lane(all.deepest > REAL(0.0)))
        chunk->deepest = greatest(chunk->deepest, ratio(all.deepest, 2.0f * own.radius));
    return gathered_where(!has_trait(own.traits, FIXED), all);
}

FORMULA void write_normal_load(global uint *home, gathered all) {
    write1(home, NORMAL_FORCE, all.normal_force);
    WORDS_IN(home, TOUCHING) = to_word(all.touching);
}

// Also gives the block its new spin, and turns the spheres that have bonds.
FORMULA step_change kick(const world *w, uint first, recorded *own, net_load net, real virial) {
    const half_step_state halfway = at_half_step(w, *own);
    const float dt = w->set.dt;
    const soft_body pushed = soft_body_of(halfway);
    real3 acceleration = add_scaled3(acceleration_with(w, first, halfway.traits), net.force, pushed.inverse_mass);
#ifdef DRAGS
    const real3 slip = slip_through_fluid(w, pushed.velocity);
    acceleration = dragged(drag_in(w, pushed.radius, pushed.inverse_mass, slip), slip, acceleration, dt);
#endif
    const real3 gained = scale3(acceleration, dt);
    const real3 spun = spin_gained(with_external_torque(w, first, net.torque), pushed, dt);
    if (HAS_BONDS)
        turn_nodes(w, first, scale3(add_scaled3(own->spin, spun, 0.5f), dt));
    own->spin = add3(own->spin, spun);
    const step_change made = {scale3(add_scaled3(halfway.velocity, gained, 0.5f), dt), gained,
                              read3(w->state + HOME(first), VELOCITY + 3), virial * dt,
                              is_unstable(net.force, pushed, dt)};
    return made;
}

// Moves a block through the step, and writes its records for the next one.
FORMULA recorded drift(const world *w, uint first, recorded own, step_change change, carriage way) {
    own.sphere = after_step(w, first, own.sphere, change, way);
    write_motion(w, first, !parity_of(w), own);
    if (any_lane(has_trait(own.sphere.traits, REMOVED)))
        write_constants(w, first, !parity_of(w), own);
    write_balls(w, first, !parity_of(w), own.sphere);
    check_lists(w, first, own.sphere, w->control->list_age + w->step + 1);
    return own;
}

// Pair tests are counted only in a batch's first step. The lists do not change within a batch, so the host multiplies
// by the number of steps.
FORMULA void tally_contacts(const world *w, uint item, const chunk_contacts *chunk) {
    tally_greatest(&w->control->end_overlap, chunk->deepest, as_float(w->control->worst_overlap));
    if (w->step == 0)
        tally(w, PAIR_TESTS, count_tests(w, item));
}

// Only the host reads this count.
FORMULA void count_step(const world *w, uint item) {
    if (item == 0)
        w->control->steps_done = w->step + 1;
}

// Each part reads the block's records for itself, so that a GPU need not hold them in registers throughout.
STAGE(force_step) {
    chunk_contacts chunk;
    begin_contacts(w, item, &chunk);
    FOR_BLOCKS (first, w->set.count) {
        const gathered sums = with_bonds(w, first, with_walls(w, first, contacts_of(w, item, first, &chunk)));
        recorded own = own_records(w, first);
        const gathered all = felt_by(own.sphere, sums, &chunk);
        const step_change change = kick(w, first, &own, net_load_of(all.sum, own.sphere.radius), all.sum.virial);
        const recorded moved = drift(w, first, own, change, uncarried(own.sphere, change.travel));
        if (is_last_step(w)) {
            write_state(w->state + HOME(first), moved.sphere, moved.spin);
            write_normal_load(w->state + HOME(first), all);
        }
    }
    tally_contacts(w, item, &chunk);
    count_step(w, item);
}

STAGE(sum_forces) {
    item = item_in_pass(w, phase);
    chunk_contacts chunk;
    begin_contacts(w, item, &chunk);
    FOR_BLOCKS (first, w->set.count) {
        const gathered sums = with_bonds(w, first, with_walls(w, first, contacts_of(w, item, first, &chunk)));
        const moving_sphere own = recorded_in_state(w, first).sphere; // only for what no step changes
        const gathered all = felt_by(own, sums, &chunk);
        const net_load net = net_load_of(all.sum, own.radius);
        write_net_load(w, first, CLUMPS ? with_own_loads(w, first, own, net) : net, all.sum.virial);
        if (is_last_step(w))
            write_normal_load(w->state + HOME(first), all);
    }
    tally_contacts(w, item, &chunk);
}

STAGE(integrate_loads) {
    item = item_in_pass(w, phase);
    FOR_BLOCKS (first, w->set.count) {
        prefetch_integration(w, first + BLOCKS_AHEAD * LANES);
        recorded own = own_records(w, first);
#if CLUMPS
        prefetch_members(w, first + BLOCKS_AHEAD * LANES, first + 2 * LANES);
        const member_block at = find_members(w, first, own.sphere);
#endif
        summed_load sums = {{zero3(), zero3()}, REAL(0.0)};
        step_change change = {zero3(), zero3(), zero3(), REAL(0.0), 0};
#if CLUMPS
        if (any_lane(!at.is_carried) || w->set.sums_virial) // or else the clumps have taken all its loads
#endif
        {
            prefetch_records(w->net_loads + first + BLOCKS_AHEAD * LANES, 8);
            sums = read_net_load(w, first);
            change = kick(w, first, &own, sums.net, sums.virial);
        }
#if CLUMPS
        const carriage way = carry_members(w, at, sums.net.force, &own, &change);
#else
        const carriage way = uncarried(own.sphere, change.travel);
#endif
        const recorded moved = drift(w, first, own, change, way);
        if (is_last_step(w))
            write_state(w->state + HOME(first), moved.sphere, moved.spin);
    }
    count_step(w, item);
}

STAGE(write_neighbour_records) {
    FOR_BLOCKS (first, w->set.count) {
        const recorded own = recorded_in_state(w, first);
        write_motion(w, first, w->control->parity, own);
        for (uint parity = 0; parity <= w->set.is_soft; parity++)
            write_constants(w, first, parity, own);
        if (w->set.is_soft)
            write_balls(w, first, w->control->parity, own.sphere);
        check_lists(w, first, own.sphere, w->control->list_age + w->control->steps_done);
    }
}

// A sphere that was changed between steps may have left its skin.
STAGE(end_records) {
    if (item == 0 && (w->control->has_drifted || w->control->has_left_prediction))
        w->control->halt = LISTS_STALE;
}

// Lists the pairs that touch now. The lists are valid in the middle of the last step and of the next, so they are also
// valid now, between the two. It reads the state, because records would overwrite the packed history, which alone
// remembers the pairs that a change has parted since the last step.
STAGE(find_pressed) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        global const uint *home = w->state + HOME(first);
        for (uint slot = 0; slot < rows.longest; slot++) {
            const word other = listed_spheres(w, rows, slot);
            const word traits = WORDS_IN(home, TRAITS) | gather_column(w, other, TRAITS);
            const real3 apart =
                separation_between(w, read3(home, POSITION), gather_vectors(w, other, POSITION),
                                   subtract3(read3(home, POSITION + 3), gather_vectors(w, other, POSITION + 3)));
            report_touching(w, (slot < rows.count) & !has_trait(traits, REMOVED), WORDS_IN(home, ID),
                            gather_ids(w, other),
                            REALS_IN(home, RADIUS) + as_real(gather_column(w, other, RADIUS)) - length3(apart));
        }
    }
}

RECORD_STAGES(AS_KERNEL)
SPRING_STAGES(AS_KERNEL)
#if SUMS_APART
APART_STAGES(AS_NUMBERED_KERNEL)
#else
// For a small world on a CPU, launching a step costs more than taking it, so one work-item takes `phase` of them.
STAGE_KERNEL(force_step) {
    world w = WORLD;
    const bool is_alone = LANES > 1 && set.is_alone;
    w.set.is_soft = w.is_numbered = true;
    for (w.step = is_alone ? 0 : phase; is_work_item() && may_take_step(&w);) {
        for (uint item = 0; HAS_BONDS && is_alone && item * set.chunk < w.bonds[BOND_COUNT]; item++)
            load_bonds_stage(&w, item, 0);
        force_step_stage(&w, item_in_pass(&w, w.step), w.step);
        if (!is_alone || ++w.step == phase)
            break;
    }
}
#endif
