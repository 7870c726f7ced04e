// Where lasting contacts, their history and the spheres' bodies are kept.
#ifndef PRILL_IMPULSE_CONTACTS_H
#define PRILL_IMPULSE_CONTACTS_H

#include "core/history.h"
#include "physics/audit.h"
#include "physics/bridge.h"
#include "walls/facets.h"
#include "walls/wall_tally.h"

// A block's contacts, in order of the partner's key. A slot whose gap is NEVER is empty.
typedef struct {
    global uint *contacts, *history;
    uint contact_stride, history_stride;
} contact_rows;

FORMULA contact_rows contact_rows_of(const world *w, uint first) {
    const uint columns = CONTACT_COLUMNS(w->set);
    const contact_rows rows = {w->contacts + ROW_HOME(rows_of(w, CONTACT_ROWS)[first / SLICE], first, columns),
                               (w->control->parity ? w->odd_history : w->even_history) + first_history(w, first),
                               columns * SLICE, HISTORY_COLUMNS(w->set) * SLICE};
    return rows;
}

FORMULA global uint *contact_at(contact_rows rows, uint slot) {
    return rows.contacts + (size_t)slot * rows.contact_stride;
}

FORMULA global uint *history_at(contact_rows rows, uint slot) {
    return rows.history + (size_t)slot * rows.history_stride;
}

FORMULA word facets_in(const world *w, global const uint *contact) {
    return w->set.shape_count ? WORDS_IN(contact, FACET_COLUMN(w->set)) : (word)(NONE);
}

FORMULA real3 image_velocity_at(const world *w, global const uint *contact) {
    return w->set.deforms ? read3(contact, IMAGE_COLUMN(w->set)) : zero3();
}

FORMULA real friction_in(const world *w, global const uint *contact) {
    return w->set.materials > 1 ? REALS_IN(contact, FRICTION) : (real)(w->surfaces[0].y);
}

FORMULA real pull_in(const world *w, global const uint *contact) {
    return REALS_IN(contact, BRIDGE_COLUMN(w->set) + BRIDGE_PULL);
}

FORMULA load read_history(const world *w, global const uint *home) {
    const load carried = {read3(home, FORCE), w->set.has_rolling ? read3(home, ROLLING_TORQUE) : zero3()};
    return carried;
}

FORMULA void write_history(const world *w, global uint *home, load carried) {
    write3(home, FORCE, carried.force);
    if (w->set.has_rolling)
        write3(home, ROLLING_TORQUE, carried.rolling_torque);
}

// Each sub-step reads one set of bodies and writes the other.
FORMULA global float4 *body_plane(const world *w, uint substep, uint plane) {
    return w->bodies + (substep % 2 * BODY_PLANES + plane) * w->set.plane;
}

FORMULA global float8 *body_pairs(const world *w, uint substep) {
    return (global float8 *)body_plane(w, substep, BODY_MOTION);
}

FORMULA body body_from(real8 motion, real4 travel) {
    const body made = {motion.first.xyz, motion.first.w, motion.second.xyz, motion.second.w, travel.xyz, travel.w};
    return made;
}

FORMULA body load_bodies(const world *w, uint substep, uint first) {
    return body_from(load_pairs(body_pairs(w, substep), first),
                     load_records(body_plane(w, substep, BODY_TRAVEL), first));
}

FORMULA void store_bodies(const world *w, uint substep, uint first, body shown) {
    store_pairs(body_pairs(w, substep), first,
                to_pairs(shown.velocity, shown.split_inverse_mass, shown.rim, shown.radius));
    store_records(body_plane(w, substep, BODY_TRAVEL), first, shown.travel, shown.inverse_mass);
}

// What a block's spheres have gained so far in the sub-steps, in columns: velocity, then virial.
enum gain_column { GAINED_VELOCITY, GAINED_VIRIAL = 3, GAIN_COLUMNS };
FORMULA global uint *gains_of(const world *w, uint first) {
    return (global uint *)(w->bodies + GAINS * w->set.plane) + ROW_HOME(first / SLICE, first, GAIN_COLUMNS);
}

// The rest of what the step makes of them, which stays out of the state until it has passed its audit.
FORMULA global uint *movers_of(const world *w, uint first) {
    return w->movers + ROW_HOME(first / SLICE, first, MOVER_COLUMNS);
}

FORMULA mover load_movers(const world *w, uint first) {
    global const uint *home = movers_of(w, first), *gains = gains_of(w, first);
    const mover self = {read3(home, MOVER_VELOCITY), acceleration_of(w, first),      read3(gains, GAINED_VELOCITY),
                        read3(home, MOVER_SPIN),     REALS_IN(gains, GAINED_VIRIAL), REALS_IN(home, MOVER_LIFTED)};
    return self;
}

FORMULA void store_movers(const world *w, uint first, mover self) {
    write3(gains_of(w, first), GAINED_VELOCITY, self.gained);
    write1(gains_of(w, first), GAINED_VIRIAL, self.virial);
    write3(movers_of(w, first), MOVER_SPIN, self.spin);
    write1(movers_of(w, first), MOVER_LIFTED, self.lifted);
}

// What becomes of a sphere with no lasting contact that flies for so long.
FORMULA real3 flown(path own, real time) {
    const motion flight = {zero3(), own.velocity, own.acceleration};
    return travel_by(flight, time);
}

FORMULA mover flying_mover(const world *w, uint first, path own, real time) {
    const real4 spin = load_records(path_plane(w, PATH_SPIN), first);
    mover self = {own.velocity, own.acceleration, scale3(own.acceleration, time), spin.xyz, spin.w, REAL(0.0)};
    if (HAS_OPTIONAL(w, external_torque)) {
        const real inverse_mass = unless_fixed(own.traits, REALS_IN(w->state + HOME(first), INVERSE_MASS));
        self.spin = add_scaled3(self.spin, with_external_torque(w, first, zero3()),
                                inverse_inertia(inverse_mass, own.radius) * w->set.dt);
    }
    return self;
}

FORMULA word flying_traits(path own) {
    return (own.traits & ~(uint)(LOADED | PILED | CROWDED)) | one_if(own.time > REAL(0.0)) * (uint)STRUCK;
}

// Whether walls, the cell or bridges can do work, which the audit must then allow for.
FORMULA bool is_worked_on(const world *w) {
    return w->set.shape_count || w->set.deforms || w->set.is_wet;
}

FORMULA void add_work(const world *w, uint first, real work) {
    write1(movers_of(w, first), MOVER_WALL_WORK, REALS_IN(movers_of(w, first), MOVER_WALL_WORK) + work);
}

// What lasting contacts with walls do to the walls, and the work that the walls do. The twist is about the centre.
FORMULA void tally_contact(const world *w, uint first, mask on_wall, word key, word places, real3 normal, real3 impulse,
                           real3 twist, real wear) {
    places = on_wall ? places : (word)(NONE);
    real work = 0.0f;
    if (any_lane(places != NONE)) {
        work = work_of_facet(w, places, impulse, twist);
        add_work(w, first, work);
        load_facets(w, places, impulse, normal, wear);
        if (w->set.yielding_count)
            load_yielding(w, yielding_of(w, places),
                          reaction_to(facet_record(w, places, FACET_ARM).xyz, impulse, twist), REAL(0.0), REAL(0.0));
    }
    if (!measures_walls(w) || !any_lane(on_wall))
        return;
    const word point = (on_wall & (places == NONE)) ? (key - FIRST_WALL_KEY) * (uint)WALL_RECORDS : (word)(0);
    real3 arm = subtract3(load_pairs(path_pairs(w, PATH_SWEEP), first).first.xyz,
                          gather_records(w->walls + WALL_POINT, point).xyz);
    if (w->set.shape_count)
        arm = choose3(places != NONE, facet_record(w, places, FACET_ARM).xyz, arm);
    tally_wall_loads(w, on_wall, wall_of_key(key), reaction_to(arm, impulse, twist), work, wear);
}

// The term of a wall that yields in a contact's split inverse mass.
FORMULA real split_of_wall(const world *w, word entries, word places, real3 normal, real radius) {
    return split_inverse_mass_at(mobility_of(w, entries), answer_at(w, entries, ANSWER_SHARES).x,
                                 facet_record(w, places, FACET_ARM).xyz, normal, radius);
}

FORMULA float notable_in(const world *w) {
    return notable_overlap(as_float(w->control->worst_overlap));
}

FORMULA substep substep_in(const world *w, uint index) {
    const tempo whole = {(real)(w->set.whole_dt), (real)(w->set.firmness), (real)(w->set.relaxation_time),
                         w->set.parts > 1, w->control->is_gaining != 0};
    return substep_of(whole, w->set.dt, (float)w->set.substeps, (float)index);
}

#endif
