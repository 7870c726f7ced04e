// Between two steps, the cell's edges take new rates, and its tilts may be folded back. Every sphere gets the same
// change in the flow round it, so that the change does not come in from the faces as a shock.
#include "core/entry.h"
#include "core/state.h"

STAGE(strain_spheres) {
    FOR_BLOCKS (first, w->set.count) {
        global uint *home = w->state + HOME(first);
        real3 position = read3(home, POSITION), remainder = read3(home, POSITION + 3);
        real3 velocity = read3(home, VELOCITY), velocity_remainder = read3(home, VELOCITY + 3);
        accumulate3(&velocity, &velocity_remainder, times_vector(TRIANGULAR(w->set.cell.kick), position));
        accumulate3(&velocity, &velocity_remainder, wrap_into_cell(w, &position, &remainder, 0.0f));
        write3(home, POSITION, position);
        write3(home, POSITION + 3, remainder);
        write3(home, VELOCITY, choose3(has_trait(WORDS_IN(home, TRAITS), FIXED), zero3(), velocity));
        write3(home, VELOCITY + 3, velocity_remainder);
    }
}

AS_KERNEL(strain_spheres)
