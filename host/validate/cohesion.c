// Dry cohesion under the force solver, against the closed forms of Johnson, Kendall and Roberts, and of the simplified
// models. Spheres have a radius of 1 mm, a density of 2500 and a modulus of 10 MPa.
#include "validate/experiments.h"

static const double RADIUS = 1e-3, DENSITY = 2500, YOUNG = 1e7, WORK = 0.1, ENERGY_DENSITY = 1e5;

typedef enum partner { A_SPHERE, A_PLANE, A_MESH } partner;

// What follows from R* and E*, and from the reduced mass.
typedef struct jkr_scales {
    double pull_off, snap_gap, sticking_speed;
} jkr_scales;

static jkr_scales scales_against(partner other) {
    const double share = other == A_SPHERE ? 0.5 : 1;
    const double radius = share * RADIUS, young = share * YOUNG / (1 - 0.3 * 0.3);
    const double loss = 7.0922 * cbrt(pow(WORK, 5) * pow(radius, 4) / (young * young));
    return (jkr_scales){1.5 * M_PI * WORK * radius, 0.75 * cbrt(pow(M_PI * WORK / young, 2) * radius),
                        sqrt(2 * loss / (share * DENSITY * sphere_volume(RADIUS)))};
}

// The partner's top is at the origin, and sphere 1 stands on it. A wall is rigid.
static void open_pair(laboratory *lab, prill_cohesion kind, partner other, prill_surface between, double speed) {
    const double mass = DENSITY * sphere_volume(RADIUS);
    between.young = YOUNG;
    between.work_of_adhesion = WORK;
    between.cohesion_energy_density = ENERGY_DENSITY;
    lab->def.cohesion = kind;
    lab_open_soft(lab, PRILL_LAW_HERTZ, between);
    between.young = INFINITY;
    const uint32_t rigid = lab_add_material(lab, "rigid", between);
    lab_add(lab, SPHERE(.radius = RADIUS, .mass = mass, .position.z = RADIUS, .velocity.z = -speed));
    if (other == A_SPHERE)
        lab_add(lab, SPHERE(.radius = RADIUS, .mass = mass, .position.z = -RADIUS));
    else if (other == A_PLANE)
        lab_add_plane(lab, zero3(), make3(0, 0, 1), rigid);
    else
        lab_add_strip(lab, RADIUS, rigid);
}

// Holds the pair at an overlap for a step, in which sphere 1 has a velocity, and gives the force on it.
static real3 force_moving(laboratory *lab, double overlap, double x, real3 velocity) {
    return lab_force_from(lab, make3(x, 0, RADIUS - overlap), velocity, make3(0, 0, -RADIUS));
}

static double force_at(laboratory *lab, double overlap) {
    return force_moving(lab, overlap, 0, zero3()).z;
}

static double greatest_pull(laboratory *lab, double low, double high) {
    double pull = 0;
    for (int k = 40; k >= 0; k--)
        pull = greatest(pull, -force_at(lab, low + (high - low) * k / 40));
    return pull;
}

static double overlap_of_balance(laboratory *lab, double low, double high) {
    for (int k = 0; k < 16; k++) {
        const double middle = (low + high) / 2;
        *(force_at(lab, middle) < 0 ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static void jkr_forces(laboratory *lab) {
    static const double overlaps[] = {1e-5, 1e-6, 0, -0.2e-6}, resting[] = {1.07026e-6, 0.849470e-6};
    static const double forces[][4] = {{5016.48e-6, -18.292e-6, -209.440e-6, -227.555e-6},
                                       {14326.4e-6, 104.03e-6, -418.879e-6, -461.432e-6}};
    const partner other = (partner)lab->variant;
    const jkr_scales scale = scales_against(other);
    lab->def.dt = 1e-6;
    open_pair(lab, PRILL_COHESION_JKR, other, surface_with(1, 0, 0), 0);
    lab_expect(lab, "force before touching", force_at(lab, -0.2e-6), 0, 0);
    for (size_t k = 0; k < COUNT_OF(overlaps); k++)
        lab_expect(lab, "force", force_at(lab, overlaps[k]), forces[other][k], 1e-3 * scale.pull_off);
    lab_expect_share(lab, "overlap at rest", overlap_of_balance(lab, 0, 2e-6), resting[other], 1e-3);
    lab_expect_share(lab, "pull-off", greatest_pull(lab, -0.9 * scale.snap_gap, 0), scale.pull_off, 1e-3);
    double gap = 0.99 * scale.snap_gap;
    while (force_at(lab, -gap) < 0 && gap < 1.01 * scale.snap_gap)
        gap += 2e-4 * scale.snap_gap;
    lab_expect_share(lab, "gap at which it snaps", gap, scale.snap_gap, 1e-3);
    lab_expect(lab, "force after snapping", force_at(lab, -0.2e-6), 0, 0);
}

static double jkr_rebound(double speed) {
    return sqrt(greatest(1 - 1 / (speed * speed), 0));
}

static const plot rebound_plot = {"Rebound under JKR", "speed / sticking speed", "restitution", 5, 1, jkr_rebound, 1};

// Zero if the pair has not parted by the time that the slowest one would have.
static double rebound_at(laboratory *lab, partner other, double share) {
    const jkr_scales scale = scales_against(other);
    const double speed = share * scale.sticking_speed;
    open_pair(lab, PRILL_COHESION_JKR, other, surface_with(1, 0, 0), speed);
    lab_run_for(lab, 40 * scale.snap_gap / scale.sticking_speed);
    const prill_sphere *spheres = lab_spheres(lab);
    const prill_sphere below = other == A_SPHERE ? spheres[1] : SPHERE(.position.z = -RADIUS);
    const bool has_parted = spheres->position.z - below.position.z - 2 * RADIUS > scale.snap_gap;
    return has_parted ? (spheres->velocity.z - below.velocity.z) / speed : 0;
}

static void jkr_impacts(laboratory *lab) {
    const partner other = (partner)lab->variant;
    static const double shares[] = {1.5, 2, 5};
    lab->def.dt = 0;
    lab_expect(lab, "sticks at 0.97, dt auto", rebound_at(lab, other, 0.97), 0, 0);
    lab_expect(lab, "leaves at 1.03, dt auto", rebound_at(lab, other, 1.03) > 0, 1, 0);
    lab->def.dt = 1e-6;
    lab_expect(lab, "sticks at 0.97", rebound_at(lab, other, 0.97), 0, 0);
    lab_expect(lab, "leaves at 1.03", rebound_at(lab, other, 1.03) > 0, 1, 0);
    for (size_t k = 0; k < COUNT_OF(shares); k++) {
        const double found = rebound_at(lab, other, shares[k]);
        lab_plot(lab, &rebound_plot, other == A_SPHERE ? "pair" : "wall", shares[k], found);
        lab_expect(lab, "rebound", found, jkr_rebound(shares[k]), 0.005);
    }
}

// A neck that is stretched across a gap must outlast whatever moves its history.
static void jkr_across_a_gap(laboratory *lab) {
    const partner other = (partner)lab->variant;
    const double expected = other == A_SPHERE ? -227.555e-6 : -461.432e-6,
                 within = 1e-3 * scales_against(other).pull_off;
    lab->def.dt = 1e-6;
    open_pair(lab, PRILL_COHESION_JKR, other, surface_with(1, 0, 0), 0);
    force_at(lab, 1e-6);
    force_at(lab, -0.2e-6);
    lab_rebuild_lists(lab);
    lab_expect(lab, "pull after new lists", force_at(lab, -0.2e-6), expected, within);
    lab_reload(lab);
    lab_expect(lab, "pull after reloading", force_at(lab, -0.2e-6), expected, within);
    for (int k = 0; other == A_MESH && k < 100; k++)
        lab_expect(lab, "pull from triangle to triangle", force_moving(lab, -0.2e-6, 0.02 * k * RADIUS, zero3()).z,
                   expected, within);
}

// At no overlap a^3 = 16 times its value at snapping. The pull is then 8/9 of the pull-off, so friction has 10/9 of it.
static void jkr_friction(laboratory *lab) {
    const jkr_scales scale = scales_against(A_PLANE);
    const double radius = cbrt(2 * M_PI * WORK * RADIUS * RADIUS * (1 - 0.3 * 0.3) / YOUNG);
    lab->def.dt = 1e-6;
    open_pair(lab, PRILL_COHESION_JKR, A_PLANE, surface_with(1, 0.5, 0), 0);
    force_at(lab, 1e-6);
    lab_expect_share(lab, "shear stiffness in tension", -force_moving(lab, 0, 0, make3(1e-3, 0, 0)).x / 1e-9,
                     8 * YOUNG / (2 * (2 - 0.3) * (1 + 0.3)) * radius, 1e-3);
    lab_expect_share(lab, "friction in tension", -force_moving(lab, 0, 0, make3(1, 0, 0)).x,
                     0.5 * 10 / 9 * scale.pull_off, 2e-3);
}

// On a wall both areas are near 2 pi r times the overlap; sjkr's is less by pi times its square.
static void simplified(laboratory *lab) {
    const prill_cohesion kind = (prill_cohesion)lab->variant;
    const bool is_first = kind == PRILL_COHESION_SJKR;
    const double resting = is_first ? 3.6711e-6 : 14.711e-6, depth = 1e-5;
    lab->def.dt = 1e-6;
    open_pair(lab, kind, A_SPHERE, surface_with(1, 0, 0), 0);
    lab_expect_share(lab, "pull-off", greatest_pull(lab, 0.35 * resting, 0.55 * resting),
                     is_first ? 170.97e-6 : 1369.4e-6, 1e-3);
    lab_expect_share(lab, "overlap at rest", overlap_of_balance(lab, resting / 2, 2 * resting), resting, 1e-3);
    if (is_first)
        lab_expect_share(lab, "force at 10 um", force_at(lab, depth), 2046.53e-6, 1e-3);
    lab_expect(lab, "force across a gap", force_at(lab, -1e-8), 0, 0);

    open_pair(lab, kind, A_PLANE, surface_with(1, 0.5, 0), 0);
    const double hertz = 4.0 / 3 * YOUNG / (1 - 0.3 * 0.3) * sqrt(RADIUS) * pow(depth, 1.5);
    lab_expect_share(lab, "pull on a wall", hertz - force_at(lab, depth),
                     ENERGY_DENSITY * M_PI * depth * (2 * RADIUS - is_first * depth), 1e-3);
    lab_expect_share(lab, "friction", -force_moving(lab, depth, 0, make3(10, 0, 0)).x, 0.5 * hertz, 1e-3);
}

#define FORCES                                                                                                         \
    "force before touching", "force", "overlap at rest", "pull-off", "gap at which it snaps", "force after snapping"
#define IMPACTS "sticks at 0.97, dt auto", "leaves at 1.03, dt auto", "sticks at 0.97", "leaves at 1.03", "rebound"
#define STRETCHED "pull after new lists", "pull after reloading"
#define SIMPLIFIED "pull-off", "overlap at rest", "force across a gap", "pull on a wall", "friction"

const experiment cohesion_experiments[] = {
    {"JKR, forces of a pair", jkr_forces, {FORCES}, A_SPHERE},
    {"JKR, forces on a wall", jkr_forces, {FORCES}, A_PLANE},
    {"JKR, impacts of a pair", jkr_impacts, {IMPACTS}, A_SPHERE},
    {"JKR, impacts on a wall", jkr_impacts, {IMPACTS}, A_PLANE},
    {"JKR, a pair stretched", jkr_across_a_gap, {STRETCHED}, A_SPHERE},
    {"JKR, stretched from a wall", jkr_across_a_gap, {STRETCHED}, A_PLANE},
    {"JKR, stretched from a mesh", jkr_across_a_gap, {STRETCHED, "pull from triangle to triangle"}, A_MESH},
    {"JKR, shear", jkr_friction, {"shear stiffness in tension", "friction in tension"}, 0},
    {"sjkr", simplified, {SIMPLIFIED, "force at 10 um"}, PRILL_COHESION_SJKR},
    {"sjkr2", simplified, {SIMPLIFIED}, PRILL_COHESION_SJKR2},
    {0},
};
