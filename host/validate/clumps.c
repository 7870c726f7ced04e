// Single clumps: free, against a wall, and in a fluid. Most are a dimer, whose spheres of radius 1 lie at z = +-0.5.
#include "physics/rotation.h"
#include "validate/experiments.h"

// Of the dimer, at a density of 1: two spheres, each less a cap half a radius high.
#define VOLUME (9 * M_PI / 4)
#define AXIAL_MOMENT (153 * M_PI / 160)
#define CROSS_MOMENT (531 * M_PI / 320)

static void open_with_dimer(laboratory *lab, prill_template_def def, prill_clump first) {
    static const prill_member dimer[] = {{{0, 0, -0.5}, 1}, {{0, 0, 0.5}, 1}};
    def.name = "dimer";
    def.members = dimer;
    def.member_count = COUNT_OF(dimer);
    lab_open_soft(lab, PRILL_LAW_HOOKE, springy(1e7, surface_with(0.85, 0, 0)));
    lab_require(lab, prill_world_add_template(lab->world, &def, &first.shape, &lab->error));
    lab_require(lab, prill_world_add_clumps(lab->world, &first, 1, &lab->error));
}

static prill_clump only_clump(laboratory *lab) {
    const prill_clump *clumps = NULL;
    size_t count;
    lab_require(lab, prill_world_clumps(lab->world, &clumps, &count, &lab->error));
    return *clumps;
}

static quaternion turn_of(prill_clump it) {
    return (quaternion){make3(it.orientation[1], it.orientation[2], it.orientation[3]), it.orientation[0] - 1};
}

static real3 own_spin_of(prill_clump it) {
    return rotated_by(inverse_rotation(turn_of(it)), it.spin);
}

// By the template's own moments, whose small error must not count as a drift.
static real3 angular_momentum_of(laboratory *lab, prill_clump it) {
    prill_template shape = {.size = sizeof shape};
    prill_world_template(lab->world, it.shape, &shape);
    const real3 spin = own_spin_of(it);
    return rotated_by(turn_of(it),
                      make3(shape.moments[2] * spin.x, shape.moments[2] * spin.y, shape.moments[0] * spin.z));
}

static void precession(laboratory *lab) {
    const real3 momentum = make3(CROSS_MOMENT, 0, 2 * AXIAL_MOMENT), along_it = unit3(momentum);
    lab->def.dt = 0.004;
    open_with_dimer(lab, prill_default_template_def(), (prill_clump){.spin = {1, 0, 2}});
    const real3 first = angular_momentum_of(lab, only_clump(lab));
    real3 last = tangential3(make3(0, 0, 1), along_it);
    double time = 0, angle = 0;
    for (int look = 0; look < 20; look++) {
        time += lab_run_for(lab, 0.5);
        const real3 axis = subtract3(lab_spheres(lab)[1].position, lab_spheres(lab)[0].position);
        const real3 aside = tangential3(axis, along_it);
        angle += atan2(dot3(cross3(last, aside), along_it), dot3(last, aside));
        last = aside;
        lab_expect_share(lab, "degrees from the angular momentum", acos(dot3(unit3(axis), along_it)) / radians(1),
                         acos(along_it.z) / radians(1), 1e-3);
        lab_expect(lab, "change in angular momentum",
                   length3(subtract3(angular_momentum_of(lab, only_clump(lab)), first)) / length3(first), 0, 1e-6);
    }
    lab_expect_share(lab, "period", 2 * M_PI * time / angle, 2 * M_PI * CROSS_MOMENT / length3(momentum), 1e-3);
}

// The spin about the middle axis is an elliptic function of time, and passes zero at odd multiples of its quarter
// period.
static void flips(laboratory *lab) {
    static const char *const names[] = {"first", "second", "third"};
    static const double times[] = {16.5391, 49.6174, 82.6956};
    prill_template_def def = prill_default_template_def();
    def.mass = 1;
    def.inertia[0] = 2, def.inertia[1] = 3, def.inertia[2] = 4;
    lab->def.dt = 0.03125;
    open_with_dimer(lab, def, (prill_clump){.spin = {0.01, 1, 0}});
    double time = 0, last = 1;
    for (size_t flip = 0; flip < COUNT_OF(times);) {
        const double span = lab_run_for(lab, 0.125), now = own_spin_of(only_clump(lab)).y;
        time += span;
        if (now * last < 0 || time > 2 * times[flip]) {
            lab_expect_share(lab, names[flip], time - span * now / (now - last), times[flip], 1e-3);
            flip++;
        }
        last = now;
    }
}

// The lower sphere strikes, half a radius along the axis from the centre.
static void strikes_a_wall(laboratory *lab) {
    for (int degrees = 15; degrees < 90; degrees += 15) {
        const double slope = radians(degrees), arm = 0.5 * cos(slope), half_turn = (M_PI / 2 - slope) / 2;
        const double gyration = CROSS_MOMENT / VOLUME, impulse = 1.85 / (1 + arm * arm / gyration);
        open_with_dimer(lab, prill_default_template_def(),
                        (prill_clump){.position.z = 1.001 + 0.5 * sin(slope),
                                      .velocity.z = -1,
                                      .orientation = {cos(half_turn), 0, sin(half_turn), 0}});
        lab_add_floor(lab);
        lab_run_for(lab, 0.01);
        lab_expect_share(lab, "spin", length3(only_clump(lab).spin), impulse * arm / gyration, 0.02);
        lab_expect_share(lab, "rebound", only_clump(lab).velocity.z, impulse - 1, 0.02);
    }
}

// The overlap of its members must count once, in its weight, its buoyancy and its drag.
static void settles(laboratory *lab) {
    const prill_fluid oil = {sizeof oil, .density = 1, .viscosity = 20, .drag = PRILL_DRAG_STOKES};
    const double weight = (UNIT_MASS_DENSITY - oil.density) * VOLUME, radius = cbrt(VOLUME / sphere_volume(1));
    lab->def.gravity.z = -1;
    lab->def.dt = 2e-4;
    lab->def.sums_wall_impulses = true;
    open_with_dimer(lab, prill_default_template_def(), (prill_clump){.position.z = 1.007, .orientation = {1, 0, 1, 0}});
    lab_add_floor(lab);
    lab_require(lab, prill_world_set_fluid(lab->world, &oil, &lab->error));
    lab_run_for(lab, 0.35);
    lab_expect_share(lab, "final speed", -only_clump(lab).velocity.z, weight / (6 * M_PI * oil.viscosity * radius),
                     1e-3);
    lab_run_for(lab, 0.65);
    // It overlaps the floor by a few of a float's last digits, so only the mean force is exact.
    const double before = lab_wall(lab, 0).impulse.z, time = lab_run_for(lab, 0.5);
    lab_expect_share(lab, "weight on the floor", (before - lab_wall(lab, 0).impulse.z) / time, weight, 1e-3);
}

const experiment clump_experiments[] = {
    {"a free clump precesses",
     precession,
     {"degrees from the angular momentum", "period", "change in angular momentum"},
     0},
    {"a free clump flips", flips, {"first", "second", "third"}, 0},
    {"a clump strikes a wall", strikes_a_wall, {"spin", "rebound"}, 0},
    {"a clump settles in oil", settles, {"final speed", "weight on the floor"}, 0},
    {0},
};
