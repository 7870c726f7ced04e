// The sums that need no neighbours: energies, momentum, and what each box probe holds.
#include "measure/sums.h"
#include "physics/sphere.h"

#define PARTS_OF(vector) (vector).x, (vector).y, (vector).z

FORMULA void sum_box_contents(const world *w, global const uint *home, word traits, real mass, real3 momentum) {
    const twofold3 centre = wrapped_centres(w, home);
    const real radius = REALS_IN(home, RADIUS);
    const real contents[BOX_DRIFT] = {REAL(1.0), radius * radius * (w->set.depth_axis > 0 ? radius : REAL(1.0)), mass,
                                      PARTS_OF(momentum)};
    for (uint index = 0; index < w->measuring->boxes; index++) {
        const mask inside = is_held(w, box_at(w, index), centre, traits);
        if (any_lane(inside))
            add_to_sums(w, FIRST_BOX_SUM(index), inside, contents, BOX_DRIFT);
    }
}

// It is the last stage of a try, so it also says whether the strays or the links had room.
STAGE(sum_motion) {
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        const word traits = WORDS_IN(home, TRAITS);
        const real radius = REALS_IN(home, RADIUS), mass = REAL(1.0) / REALS_IN(home, INVERSE_MASS);
        const real3 velocity = read3(home, VELOCITY), momentum = scale3(velocity, mass);
        const real3 agitation = velocity_past_flow(w, home), rim = scale3(read3(home, SPIN), radius);
        const real3 weight = scale3(constant_acceleration(w, w->state, w->optional, first, traits), mass);
        const real totals[TOTAL_CONTACTS] = {REAL(0.5) * dot3(momentum, velocity),
                                             REAL(0.5) * mass * dot3(rim, rim) / SPIN_EASE,
                                             -dot3(weight, read3(home, POSITION)),
                                             PARTS_OF(weight),
                                             PARTS_OF(momentum),
                                             radius,
                                             dot3(agitation, agitation)};
        add_to_sums(w, 0, !has_trait(traits, UNCOUNTED), totals,
                    w->measuring->boxes || w->set.deforms ? TOTAL_CONTACTS : TOTAL_RADII);
        if (w->measuring->boxes)
            sum_box_contents(w, home, traits, mass, momentum);
    }
    if (!SOFT && item == 0)
        w->control->overflow = overflow_of(w, 0);
}
