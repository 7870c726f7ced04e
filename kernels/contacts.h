// Where lasting contacts, their loads and the spheres' bodies are kept.
#ifndef PRILL_CONTACTS_H
#define PRILL_CONTACTS_H

#include "paths.h"
#include "physics/contact.h"

// A block's contacts, in order of the partner's key. A slot whose gap is NEVER is empty.
typedef struct {
    global uint *contacts, *loads;
    uint contact_stride, load_stride;
} contact_rows;

FORMULA uint first_load(const world *w, uint first) {
    return ROW_HOME(rows_of(w, CONTACT_ROWS)[first / SLICE], first, LOAD_COLUMNS(w->set.has_rolling));
}

FORMULA contact_rows contact_rows_of(const world *w, uint first) {
    const uint columns = CONTACT_COLUMNS(w->set.has_rolling);
    const contact_rows rows = {w->contacts + ROW_HOME(rows_of(w, CONTACT_ROWS)[first / SLICE], first, columns),
                               (w->control->parity ? w->odd_loads : w->even_loads) + first_load(w, first),
                               columns * SLICE, LOAD_COLUMNS(w->set.has_rolling) * SLICE};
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

FORMULA body body_from(real4 velocity, real4 rim, real4 travel) {
    const body made = {velocity.xyz, velocity.w, rim.xyz, rim.w, travel.xyz, travel.w};
    return made;
}

FORMULA void store_bodies(const world *w, uint substep, uint first, body shown) {
    store_records(body_plane(w, substep, BODY_VELOCITY), first, shown.velocity, shown.split_inverse_mass);
    store_records(body_plane(w, substep, BODY_RIM), first, shown.rim, shown.radius);
    store_records(body_plane(w, substep, BODY_TRAVEL), first, shown.travel, shown.inverse_mass);
}

FORMULA mover load_movers(const world *w, uint first, real3 gained) {
    const real4 spin = load_records(path_plane(w, PATH_SPIN), first);
    const mover self = {load_records(path_plane(w, PATH_VELOCITY), first).xyz,
                        load_records(path_plane(w, PATH_ACCELERATION), first).xyz, gained, spin.xyz, spin.w};
    return self;
}

FORMULA substep substep_in(const world *w, uint index) {
    return substep_of(w->set.dt, (float)w->set.substeps, (float)index);
}

#endif
