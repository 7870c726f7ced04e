// The fluid's drag under the impulse solver, as a pull that is held through the step. It comes after all other pulls.
#include "core/entry.h"
#include "core/fluid.h"
#include "core/history.h"
#include "core/state.h"

// In order of the partners' keys. A restart drops only the entries that are zero, and so gives the same bits.
FORMULA real3 last_contact_force(const world *w, global const uint *home) {
    history_cursor past = history_of(w->control->parity ? w->even_history : w->odd_history, home);
    real3 sum = zero3();
    for (uint slot = 0, slots = greatest_lane(past.left); slot < slots; slot++) {
        sum = add3(sum, recall3(&past, FORCE, slot < past.left));
        past.at += SLICE * HISTORY_COLUMNS(w->set);
    }
    return sum;
}

// The phase says whether an earlier kernel has written this step's pulls.
STAGE(hold_drag) {
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        global uint *pulls = pulls_of(w, first);
        const word traits = WORDS_IN(home, TRAITS);
        const real inverse_mass = REALS_IN(home, INVERSE_MASS);
        const real3 others = phase ? read3(pulls, PULL) : zero3();
        const real3 driven = add_scaled3(add3(constant_acceleration(w, w->state, w->optional, first, traits), others),
                                         last_contact_force(w, home), inverse_mass);
        const real3 slip = slip_through_fluid(w, read3(home, VELOCITY));
        const real3 drag = held_drag(drag_in(w, REALS_IN(home, RADIUS), inverse_mass, slip), slip, driven, w->set.dt);
        write3(pulls, PULL, choose3(has_trait(traits, FIXED), zero3(), add3(others, drag)));
        if (!phase)
            write1(pulls, PULL_VIRIAL, REAL(0.0));
    }
}

AS_KERNEL(hold_drag)
