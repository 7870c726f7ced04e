// Where lasting contacts, their loads and the spheres' bodies are kept.
#ifndef PRILL_CONTACTS_H
#define PRILL_CONTACTS_H

#include "history.h"
#include "paths.h"

// A block's contacts, in order of the partner's key. A slot whose gap is NEVER is empty.
typedef struct {
    global uint *contacts, *loads;
    uint contact_stride, load_stride;
} contact_rows;

FORMULA contact_rows contact_rows_of(const world *w, uint first) {
    const uint columns = CONTACT_COLUMNS(w->set);
    const contact_rows rows = {w->contacts + ROW_HOME(rows_of(w, CONTACT_ROWS)[first / SLICE], first, columns),
                               (w->control->parity ? w->odd_loads : w->even_loads) + first_load(w, first),
                               columns * SLICE, LOAD_COLUMNS(w->set) * SLICE};
    return rows;
}

FORMULA global uint *contact_at(contact_rows rows, uint slot) {
    return rows.contacts + slot * rows.contact_stride;
}

FORMULA global uint *load_at(contact_rows rows, uint slot) {
    return rows.loads + slot * rows.load_stride;
}

FORMULA void write_load(const world *w, global uint *home, load carried) {
    write3(home, FORCE, carried.force);
    if (w->set.has_rolling)
        write3(home, ROLLING_TORQUE, carried.rolling_torque);
}

// Each sub-step reads one set of bodies and writes the other.
FORMULA global float4 *body_plane(const world *w, uint substep, uint plane) {
    return spare_plane(w, substep % 2 * BODY_PLANES + plane);
}

FORMULA global float8 *body_pairs(const world *w, uint substep) {
    return (global float8 *)body_plane(w, substep, BODY_MOTION);
}

FORMULA body body_from(real8 motion, real4 travel) {
    const body made = {motion.first.xyz, motion.first.w, motion.second.xyz, motion.second.w, travel.xyz, travel.w};
    return made;
}

FORMULA void store_bodies(const world *w, uint substep, uint first, body shown) {
    store_pairs(body_pairs(w, substep), first,
                to_pairs(shown.velocity, shown.split_inverse_mass, shown.rim, shown.radius));
    store_records(body_plane(w, substep, BODY_TRAVEL), first, shown.travel, shown.inverse_mass);
}

// What a block's spheres have gained so far in the sub-steps, in columns: velocity, then virial. Their spin, and their
// velocity at the start, are in the state: by now nothing can make the step start again.
enum gain_column { GAINED_VELOCITY, GAINED_VIRIAL = 3, GAIN_COLUMNS };
FORMULA global uint *gains_of(const world *w, uint first) {
    return (global uint *)spare_plane(w, GAINS) + ROW_HOME(first / SLICE, first, GAIN_COLUMNS);
}

FORMULA mover load_movers(const world *w, uint first) {
    global const uint *home = w->state + HOME(first), *gains = gains_of(w, first);
    const mover self = {read3(home, VELOCITY), acceleration_of(w, first), read3(gains, GAINED_VELOCITY),
                        read3(home, SPIN), REALS_IN(gains, GAINED_VIRIAL)};
    return self;
}

FORMULA void store_movers(const world *w, uint first, mover self) {
    write3(gains_of(w, first), GAINED_VELOCITY, self.gained);
    REALS_IN(gains_of(w, first), GAINED_VIRIAL) = self.virial;
    write3(w->state + HOME(first), SPIN, self.spin);
}

FORMULA substep substep_in(const world *w, uint index) {
    return substep_of(w->set.dt, w->set.firmness, (float)w->set.substeps, (float)index);
}

#endif
