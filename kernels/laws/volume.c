// The volume law: a push along the normal and a viscous drag, both in proportion to the volume that the two share.
#include "laws/on_touch.h"

struct coefficients {
    real stiffness, viscosity;
};

FORMULA soft_contact law_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    const real3 velocity = subtract3(pair.own.velocity, pair.other.velocity);
    const real volume = lens_volume(pair.own.radius, pair.other.radius, pair.overlap);
    const real3 force = scale3(add_scaled3(scale3(pair.normal, with->stiffness), velocity, -with->viscosity), volume);
    history->shear = history->roll = zero3(); // a start from another law's checkpoint may have brought some
    const soft_contact made = {{force, zero3()}, zero3(), dot3(force, pair.normal)};
    return made;
}

#ifndef __OPENCL_VERSION__
static const char *derive(const law_materials *given, coefficients *with) {
    *with = (coefficients){given->pair.stiffness, given->pair.viscosity};
    return isfinite(with->stiffness) ? NULL : "a stiffness";
}

// The drag is that of a contact which shares a hundredth of the sphere's volume.
static time_scale time_scale_of(const coefficients *with, head_on_impact hit) {
    const double duration = stiffening_duration(with->stiffness * (PI / 3 * hit.radius), 3, hit);
    const double drag = with->viscosity * hit.volume / (100 * hit.reduced_mass);
    return (time_scale){duration, drag * duration / (2 * PI)};
}

const contact_law volume_law = {
    .keys = {{.offset = SURFACE(stiffness), .unit = {1, -2, -2}}, {.offset = SURFACE(viscosity), .unit = {1, -3, -1}}},
    .derive = derive,
    .time_scale = time_scale_of,
    LAW_FORMULAS,
};
#endif
