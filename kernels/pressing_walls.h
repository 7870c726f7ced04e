// Summing the force solver's contacts with walls.
#ifndef PRILL_PRESSING_WALLS_H
#define PRILL_PRESSING_WALLS_H

#include "pressing.h"

FORMULA gathered with_walls(const world *w, gathered all, soft_rows rows, midway own) {
    const soft_body ground = {zero3(), zero3(), REAL(0.0), REAL(0.0)};
    for (uint slot = rows.first_wall; slot < rows.first_wall + rows.walls; slot++) {
        const uint index = rows.entries[slot * SLICE];
        const plane wall = plane_at(w, index);
        const real overlap = own.radius - dot3(offset_from(own.position, own.remainder, wall), wall.normal);
        const mask touches = !has_trait(own.traits, FIXED) & (overlap > REAL(0.0));
        springs stretch = read_springs(springs_at(w, rows, slot), ROLLS);
        const gathered term =
            contact_terms(touches, coefficients_between(w, own.traits, wall.traits), soft_body_of(own), ground,
                          wall.normal, overlap, REAL(0.0), &stretch, w->set.dt);
        write_springs(springs_at(w, rows, slot), ROLLS, stretch);
        all = gathered_with(all, term);
        if (measures_walls(w))
            tally_wall_impulses(w, touches, (word)(FIRST_WALL_KEY + index), scale3(term.sum.force, w->set.dt));
    }
    return all;
}

#endif
