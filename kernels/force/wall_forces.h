// Summing the force solver's contacts with walls.
#ifndef PRILL_FORCE_WALL_FORCES_H
#define PRILL_FORCE_WALL_FORCES_H

#include "force/contact_forces.h"
#include "walls/wall_tally.h"

// The impulse and its moment that a wall takes in a step, from a sphere that is `arm` from it.
FORMULA screw reaction_in_step(const world *w, real3 arm, real radius, soft_sum term) {
    return reaction_to(arm, scale3(term.force, w->set.dt), scale3(net_load_of(term, radius).torque, w->set.dt));
}

// Where the contacts with shapes have been summed.
FORMULA global uint *sum_home(const world *w, uint first) {
    return (global uint *)w->facets + ROW_HOME(first / SLICE, first, SUM_COLUMNS);
}

FORMULA void write_sum(global uint *home, gathered all) {
    write3(home, SUM_FORCE, all.sum.force);
    write3(home, SUM_TURN, all.sum.turn);
    if (ROLLS)
        write3(home, SUM_ROLLING, all.sum.rolling_torque);
    write1(home, SUM_NORMAL_FORCE, all.normal_force);
    write1(home, SUM_TOUCHING, all.touching);
    write1(home, SUM_DEEPEST, all.deepest);
}

FORMULA gathered read_sum(global const uint *home) {
    const gathered all = {
        {read3(home, SUM_FORCE), read3(home, SUM_TURN), ROLLS ? read3(home, SUM_ROLLING) : zero3(), REAL(0.0)},
        REALS_IN(home, SUM_NORMAL_FORCE),
        REALS_IN(home, SUM_TOUCHING),
        REALS_IN(home, SUM_DEEPEST)};
    return all;
}

FORMULA gathered with_walls(const world *w, uint first, gathered all) {
    const wall_rows rows = wall_rows_of(w, first);
    const soft_body ground = {zero3(), zero3(), REAL(0.0), REAL(0.0)};
    for (uint slot = 0; slot < rows.count; slot++) {
        const uint key = wall_row(rows, slot)[KEY];
        if (key >= FIRST_FACET_KEY)
            return gathered_with(all, read_sum(sum_home(w, first)));
        const half_step_state own = at_half_step(w, own_records(w, first));
        const plane wall = plane_at(w, key - FIRST_WALL_KEY);
        const real3 offset = offset_from(own.position, own.remainder, wall);
        const soft_pair pair = {soft_body_of(own), ground, wall.normal,
                                own.radius - height_above(own.position, own.remainder, wall)};
        soft_history history = read_soft_history(wall_springs(rows, slot));
        const mask moves = !has_trait(own.traits, IDLE);
        const coefficients with = coefficients_between(w, own.traits, wall.traits);
        const soft_pair met = with_met_masses(w, moves, with, pair, first + LANE_NUMBERS, (word)(0), false, &history);
        const gathered term = contact_terms(moves, with, met, REAL(0.0), &history, w->set.dt);
        write_soft_history(wall_springs(rows, slot), history);
        all = gathered_with(all, term);
        if (measures_walls(w))
            tally_wall_loads(w, has_acted(term), (word)(key - FIRST_WALL_KEY),
                             reaction_in_step(w, offset, own.radius, term.sum), REAL(0.0), REAL(0.0));
    }
    return all;
}

#endif
