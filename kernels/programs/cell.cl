// Between two steps, the cell's edges take new rates, and its tilts may be folded back. Every sphere gets the same
// change in the flow round it, so that the change does not come in from the faces as a shock.
#include "core/entry.h" // first, since it may declare the built-in functions

#include "clumps/storage.h"
#include "core/state.h"

// The body takes the change in the flow at `centre`.
FORMULA void strain_body(const world *w, real3 centre, twofold3 *position, twofold3 *velocity) {
    accumulate3(&velocity->value, &velocity->remainder, times_vector(TRIANGULAR(w->set.cell.kick), centre));
    accumulate3(&velocity->value, &velocity->remainder,
                wrap_into_cell(w, &position->value, &position->remainder, 0.0f));
}

// Zero for a plain sphere.
FORMULA real3 arms_of(const world *w, uint first, mask carried) {
    const quaternion turn = gather_turns(w, carrying_slots(w, first, carried), CLUMP_TURN);
    return choose3(carried, rotated_by(turn, read3(member_home(w, first), MEMBER_OFFSET)), zero3());
}

STAGE(strain_spheres) {
    FOR_BLOCKS (first, w->set.count) {
        global uint *home = w->state + HOME(first);
        const word traits = WORDS_IN(home, TRAITS);
        twofold3 position = {read3(home, POSITION), read3(home, POSITION + 3)};
        twofold3 velocity = {read3(home, VELOCITY), read3(home, VELOCITY + 3)};
        const mask carried = HAS_OPTIONAL(w, clump) ? is_carried(w, first, traits) : (mask)(0);
        strain_body(w, any_lane(carried) ? subtract3(position.value, arms_of(w, first, carried)) : position.value,
                    &position, &velocity);
        write3(home, POSITION, position.value);
        write3(home, POSITION + 3, position.remainder);
        write3(home, VELOCITY, choose3(has_trait(traits, FIXED), zero3(), velocity.value));
        write3(home, VELOCITY + 3, choose3(carried, zero3(), velocity.remainder));
    }
    FOR_BLOCKS (first, w->set.clump_count) {
        global uint *home = clump_home(w, w->set.clump_copy, first);
        twofold3 position = read_twofold(home, CLUMP_POSITION), velocity = read_twofold(home, CLUMP_VELOCITY);
        strain_body(w, position.value, &position, &velocity);
        write_twofold(home, CLUMP_POSITION, position);
        write_twofold(home, CLUMP_VELOCITY, velocity);
    }
}

AS_KERNEL(strain_spheres)
