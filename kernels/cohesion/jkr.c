// Johnson, Kendall and Roberts's adhesion of elastic spheres, in place of Hertz's law. A contact forms when the
// surfaces touch, and lasts until its neck snaps, across a gap.
//
// With u^2 = a / sqrt(R*), for the contact's radius a, the overlap is u^4 - 4 c^3 u, and the force is
// 4/3 E* sqrt(R*) (u^6 - 6 c^3 u^3). The neck snaps at u = c, where the gap is 3 c^4. With no adhesion c is zero, and
// this is Hertz's law.
#include "cohesion/cohesion.h"
#include "laws/elastic.h"

struct coefficients {
    dashpot springs;
    real snap; // the gap at which the neck snaps, over the cube root of R*
};

enum { HAS_TOUCHED };

FORMULA real law_reach(const coefficients *with, real radius, real other_radius) {
    const real reduced = reduced_radius(radius, other_radius), root = inverse_cube_root(reduced);
    return with->snap * (reduced * root * root);
}

FORMULA mask law_acts(const coefficients *with, soft_pair pair, const soft_history *history) {
    return (pair.overlap > REAL(0.0)) | (history->own[HAS_TOUCHED] > REAL(0.0));
}

// Solves for u by three Newton steps, which give six digits. They are taken on t = u - c, since the slope is zero at
// t = 0, and the terms in u would cancel there.
FORMULA real root_of_radius(real overlap, real snap_gap, real c) {
    const real lead = greatest(overlap + snap_gap, REAL(0.0)), root = sqrt(greatest(overlap, REAL(0.0)));
    const mask is_near = lead < REAL(4.0) * snap_gap;
    const real outer = sqrt(is_near ? lead / REAL(6.0) : root);
    const real quotient = ratio(is_near ? outer : c * c * c, is_near ? c : root);
    real t = is_near ? quotient : outer + quotient - c;
    for (int step = 0; step < 3; step++)
        t -= ratio(t * t * (t * (t + REAL(4.0) * c) + REAL(6.0) * c * c) - lead,
                   REAL(4.0) * t * (t * (t + REAL(3.0) * c) + REAL(3.0) * c * c));
    return t + c;
}

typedef struct {
    real radius, force, pull_off;
} neck;

FORMULA neck neck_of(const coefficients *with, soft_pair pair) {
    const real snap_gap = law_reach(with, pair.own.radius, pair.other.radius), c = sqrt(sqrt(snap_gap / REAL(3.0)));
    const real u = root_of_radius(pair.overlap, snap_gap, c), u3 = u * u * u, c3 = c * c * c;
    const real root = sqrt(reduced_radius(pair.own.radius, pair.other.radius));
    const real modulus = REAL(2.0) / REAL(3.0) * with->springs.stiffness * root;
    const neck made = {root * u * u, modulus * u3 * (u3 - REAL(6.0) * c3), REAL(9.0) * modulus * c3 * c3};
    return made;
}

#define OWN_CONTACT_RADIUS
FORMULA real law_contact_radius(const coefficients *with, soft_pair pair) {
    return neck_of(with, pair).radius;
}

// Adhesion presses the surfaces together with twice the force that would part them, so they grip even in tension.
FORMULA soft_contact law_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    const neck held = neck_of(with, pair);
    friction_springs springs = damped_springs(with->springs, pair, held.radius, REAL(0.0));
    springs.normal_force += held.force;
    springs.pressing = magnitude(springs.normal_force + REAL(2.0) * held.pull_off);
    springs.twists = true;
    history->own[HAS_TOUCHED] = with->snap > REAL(0.0) ? REAL(1.0) : REAL(0.0);
    return with_friction(springs, pair, history, rolls, dt);
}

#ifndef __OPENCL_VERSION__
static const char *derive(const law_materials *given, coefficients *with) {
    const char *missing = derive_elastic(given, &with->springs);
    const double work = given->pair.work_of_adhesion;
    with->snap = 0.75 * cbrt(pow(2 * PI * work / with->springs.stiffness, 2));
    return missing ? missing : isnan(work) ? "work_of_adhesion, for each material; 0 is none" : NULL;
}

// The force jumps as a contact forms, so the energy that a slow impact loses is out by that force times a step's
// travel. At the sticking speed a step covers at most a sixteenth of the neck's length, which keeps that speed right to
// 2%, and gives a pair at rest 140 steps to a swing.
static time_scale time_scale_of(const coefficients *with, head_on_impact hit) {
    const soft_pair pair = {.own.radius = hit.radius, .other.radius = hit.radius};
    const double gap = law_reach(with, hit.radius, hit.radius);
    const double crossing = sqrt(hit.reduced_mass * gap / (2 * neck_of(with, pair).pull_off));
    return damped_time_scale(with->springs, fmin(elastic_duration(with->springs, hit), 1.5 * crossing));
}

static const contact_law jkr_law = {
    .keys = {ELASTIC_KEYS},
    .history = {{"has_touched", {0, 0, 0}}},
    .derive = derive,
    .time_scale = time_scale_of,
    .contact_radius = law_contact_radius,
    LAW_FORMULAS,
};

const cohesion_model jkr_cohesion = {
    .keys = {{.offset = SURFACE(work_of_adhesion), .unit = {1, 0, -2}}},
    .law = &jkr_law,
    .in_place_of = PRILL_LAW_HERTZ,
};
#endif
