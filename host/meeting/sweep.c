#include "meeting/sweep.h"

#include "model/model.h"

// A parabola within a slice of time: it strays from the chord between its ends by no more than `sag`.
typedef struct chord {
    real3 from, to;
    double sag;
    double thickness; // the radius, and far more than all rounding
} chord;

static double sum_of_magnitudes(real3 vector) {
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z);
}

static real3 centre_at(const prill_mover *mover, double time) {
    return add_scaled3(mover->position, add_scaled3(mover->velocity, mover->acceleration, 0.5 * time), time);
}

// The mover as the observer sees it, with the observer's radius added to its own.
static inline chord chord_of(const prill_mover *mover, const prill_mover *observer, const time_slice *slice) {
    const prill_mover seen = {subtract3(mover->position, observer->position),
                              subtract3(mover->velocity, observer->velocity),
                              subtract3(mover->acceleration, observer->acceleration), mover->radius + observer->radius};
    const double pull = sum_of_magnitudes(seen.acceleration), duration = slice->end - slice->start;
    const double travel = (sum_of_magnitudes(seen.velocity) + pull * slice->end) * slice->end;
    const double rounding = 0x1p-48 * (sum_of_magnitudes(seen.position) + travel + seen.radius);
    const double underflow = DBL_MIN * (1 + slice->end);
    return (chord){centre_at(&seen, slice->start), centre_at(&seen, slice->end), pull * duration * duration / 8,
                   seen.radius + rounding + underflow};
}

static chord observed_chord(const prill_mover *mover, const time_slice *slice) {
    const prill_mover observer = {.velocity = slice->velocity, .acceleration = slice->acceleration};
    return chord_of(mover, &observer, slice);
}

bounds swept_bounds(const prill_mover *mover, const time_slice *slice) {
    const chord path = observed_chord(mover, slice);
    const double margin = path.thickness + path.sag;
    if (!isfinite(margin))
        return ALL_SPACE;
    return (bounds){{least(path.from.x, path.to.x) - margin, least(path.from.y, path.to.y) - margin,
                     least(path.from.z, path.to.z) - margin},
                    {greatest(path.from.x, path.to.x) + margin, greatest(path.from.y, path.to.y) + margin,
                     greatest(path.from.z, path.to.z) + margin}};
}

double swept_share(const prill_mover *mover, const time_slice *slice) {
    const chord path = observed_chord(mover, slice);
    const double moved = sum_of_magnitudes(subtract3(path.to, path.from)) / 3 + 2 * path.sag;
    const double share = moved / (moved + 2 * path.thickness);
    return isfinite(share) ? share : 0;
}

// They are apart if a plane parts the chord from the origin with room to spare. Any plane proves that, so it does not
// matter how well the chord's nearest point is found. The last term covers underflow in the normal's length.
bool may_touch(const prill_mover *first, const prill_mover *second, const time_slice *slice) {
    const chord path = chord_of(second, first, slice);
    const real3 run = subtract3(path.to, path.from);
    const real3 normal = add_scaled3(path.from, run, clamped(ratio(-dot3(path.from, run), dot3(run, run)), 0, 1));
    const double from = dot3(normal, path.from), to = dot3(normal, path.to);
    const double room = (length3(normal) + 0x1p-500) * (path.thickness + path.sag) + DBL_MIN;
    return !(isfinite(from + to) && least(from, to) > room);
}
