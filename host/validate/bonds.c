// Bonded spheres of 1 mm radius in a line: a cantilever, a free pair, and a long chain. Units are SI. The line runs
// along no axis, so that every component of the formulas takes part.
#include "model/bonds.h"
#include "validate/experiments.h"
#include "world/world.h"

#define RADIUS 1e-3
#define DENSITY 2500
#define YOUNG 1e9
#define POISSON 0.25
#define STRENGTH 1e6

enum { BEAM_SPHERES = 11, CHAIN_SPHERES = 500 };

static const real3 along_line = {2.0 / 7, 3.0 / 7, 6.0 / 7}, across_line = {3.0 / 7, -6.0 / 7, 2.0 / 7};

static real3 start_of(size_t place) {
    return scale3(along_line, 2 * RADIUS * (double)place);
}

static prill_sphere sphere_at(real3 position) {
    return SPHERE(.position = position, .radius = RADIUS, .mass = DENSITY * sphere_volume(RADIUS));
}

static void open_bonded(laboratory *lab, double damping_ratio, double strength) {
    lab_open_soft(lab, PRILL_LAW_HOOKE, springy(1e4, surface_with(1, 0, 0)));
    prill_bond_def def = prill_default_bond_def();
    def.young = YOUNG;
    def.poisson = POISSON;
    def.damping_ratio = damping_ratio;
    def.tensile_strength = def.shear_strength = strength;
    lab_require(lab, prill_world_add_bonds(lab->world, &def, &lab->error));
}

static void open_beam(laboratory *lab, double damping_ratio, double strength) {
    open_bonded(lab, damping_ratio, strength);
    for (size_t i = 0; i < BEAM_SPHERES; i++) {
        prill_sphere sphere = sphere_at(start_of(i));
        sphere.fixed = i == 0;
        lab_add(lab, sphere);
    }
}

static void set_on(laboratory *lab, uint32_t id, const char *column, real3 value) {
    const double numbers[] = {value.x, value.y, value.z};
    lab_require(lab, prill_world_set_column(lab->world, column, &id, 1, numbers, &lab->error));
}

static const prill_bond *bonds_of(laboratory *lab) {
    const prill_bond *bonds;
    size_t count;
    lab_require(lab, prill_world_bonds(lab->world, &bonds, &count, &lab->error));
    return bonds;
}

// Stopping the beam a quarter of a period after it was at rest takes all the energy of the mode of this frequency.
static void stop_after_quarter(laboratory *lab, double hertz) {
    const double rest[3 * BEAM_SPHERES] = {0};
    lab_run_for(lab, 0.25 / hertz);
    lab_require(lab, prill_world_set_column(lab->world, "velocity", NULL, BEAM_SPHERES, rest, &lab->error));
    lab_require(lab, prill_world_set_column(lab->world, "spin", NULL, BEAM_SPHERES, rest, &lab->error));
}

// Dashpots between neighbours hardly damp the slow modes, so those are stopped one by one. A rod's overtones are about
// 3 and 5 times its lowest frequency, and a cantilever's 6.2 and 17.
static void settle(laboratory *lab, double hertz, int rounds) {
    static const double overtones[] = {1, 3, 5, 6.2, 17};
    for (int round = 0; round < rounds; round++)
        for (size_t k = 0; k < COUNT_OF(overtones); k++)
            stop_after_quarter(lab, overtones[k] * hertz);
}

#define BENDING_HERTZ 490.68
#define AXIAL_HERTZ 9212.8
#define TWISTING_HERTZ 6514.4 // the axial mode's, times the ratio of the two speeds of waves

// Only a sphere with bonds has an orientation, and no public function gives it.
static double turn_of_tip(laboratory *lab, real3 axis) {
    lab_require(lab, world_refresh(lab->world, &lab->error));
    return 2 * asin(dot3(model_bonded_orientation(world_model(lab->world), BEAM_SPHERES).axial, axis));
}

static double tip_along(laboratory *lab, real3 way) {
    return dot3(subtract3(lab_spheres(lab)[BEAM_SPHERES - 1].position, start_of(BEAM_SPHERES - 1)), way);
}

static void load_the_beam(laboratory *lab) {
    const real3 bending_axis = cross3(along_line, across_line);
    open_beam(lab, 0.3, INFINITY);
    set_on(lab, BEAM_SPHERES, "external_force", scale3(across_line, 0.01));
    settle(lab, BENDING_HERTZ, 3);
    lab_expect_share(lab, "the tip sinks", tip_along(lab, across_line), 34.0273e-6, 1e-3);
    lab_expect_share(lab, "the tip turns", turn_of_tip(lab, bending_axis), 2.54648e-3, 1e-3);
    open_beam(lab, 0.3, INFINITY);
    set_on(lab, BEAM_SPHERES, "external_torque", scale3(along_line, 1e-4));
    settle(lab, TWISTING_HERTZ, 6);
    lab_expect_share(lab, "the tip twists", turn_of_tip(lab, along_line), 3.1831e-3, 1e-3);
}

// A sudden load on the tip sets the beam swinging about its new rest. Damping soon leaves only the lowest mode, whose
// frequency it changes by under 1e-4. The tip's speed then changes sign twice in a period.
static double hertz_along(laboratory *lab, real3 way, double force, double damping_ratio, double roughly) {
    open_beam(lab, damping_ratio, INFINITY);
    set_on(lab, BEAM_SPHERES, "external_force", scale3(way, force));
    double time = lab_run_for(lab, 3.25 / roughly), first = 0, last = 0;
    int turns = 0;
    for (double before = NAN; turns < 5 && time < 8 / roughly;) {
        const double span = lab_run_for(lab, 0.03 / roughly),
                     speed = dot3(lab_spheres(lab)[BEAM_SPHERES - 1].velocity, way);
        time += span;
        if (speed * before < 0) {
            last = time - span * speed / (speed - before);
            first = turns++ ? first : last;
        }
        before = speed;
    }
    return (turns - 1) / (2 * (last - first));
}

static void ring_the_beam(laboratory *lab) {
    lab_expect_share(lab, "bending", hertz_along(lab, across_line, 0.01, 0.5, BENDING_HERTZ), BENDING_HERTZ, 5e-3);
    lab_expect_share(lab, "axial", hertz_along(lab, along_line, 1, 0.2, AXIAL_HERTZ), AXIAL_HERTZ, 5e-3);
}

// The load rises in stairs of a five-hundredth of what should break the beam, from a little under that, and the beam
// comes to rest on each. The first stair is reached in halves, so that no swing overshoots it.
static double breaking_load(laboratory *lab, const char *column, real3 way, double expected, double hertz) {
    open_beam(lab, 0.3, STRENGTH);
    for (int halvings = 1; halvings <= 7; halvings++) {
        set_on(lab, BEAM_SPHERES, column, scale3(way, 0.981 * expected * (1 - ldexp(1, -halvings))));
        settle(lab, hertz, 1);
    }
    for (int stair = 981; stair < 1030; stair += 2) {
        set_on(lab, BEAM_SPHERES, column, scale3(way, expected * stair / 1000));
        stop_after_quarter(lab, hertz);
        if (lab_stats(lab).broken_bonds)
            return expected * stair / 1000;
    }
    return INFINITY;
}

// Of the bond that broke first: its place along the beam, or with `kind` its state.
static double first_break(laboratory *lab, bool kind) {
    const prill_bond *bonds = bonds_of(lab), *first = bonds;
    for (const prill_bond *each = bonds; each < bonds + BEAM_SPHERES - 1; each++)
        first = each->broken_at < fmin(first->broken_at, INFINITY) ? each : first;
    return kind ? (double)first->state : (double)first->first;
}

static void break_the_beam(laboratory *lab) {
    static const struct {
        const char *quantity, *column;
        double load, hertz;
        prill_bond_state state;
        bool is_across;
    } cases[] = {{"pull", "external_force", 3.14159, AXIAL_HERTZ, PRILL_BOND_BROKEN_BY_TENSION, false},
                 {"twist", "external_torque", 1.5708e-3, TWISTING_HERTZ, PRILL_BOND_BROKEN_BY_SHEAR, false},
                 {"bending", "external_torque", 7.854e-4, BENDING_HERTZ, PRILL_BOND_BROKEN_BY_TENSION, true},
                 {"tip load", "external_force", 0.041337, BENDING_HERTZ, PRILL_BOND_BROKEN_BY_TENSION, true}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const real3 way = cases[k].is_across ? across_line : along_line;
        lab_expect_share(lab, cases[k].quantity,
                         breaking_load(lab, cases[k].column, way, cases[k].load, cases[k].hertz), cases[k].load, 0.01);
        lab_expect(lab, "kind of break", first_break(lab, true), cases[k].state, 0);
    }
    lab_expect(lab, "bond that a tip load breaks", first_break(lab, false), 1, 0);
}

static bool does_pair_break(laboratory *lab, double speed) {
    open_bonded(lab, 0, STRENGTH);
    for (size_t i = 0; i < 2; i++) {
        prill_sphere sphere = sphere_at(start_of(i));
        sphere.velocity = scale3(along_line, i ? speed / 2 : -speed / 2);
        lab_add(lab, sphere);
    }
    lab_run(lab, 200);
    return lab_stats(lab).broken_bonds > 0;
}

static void part_a_pair(laboratory *lab) {
    range speeds = {0.5, 2};
    for (int halving = 0; halving < 9; halving++) {
        const double middle = (speeds.least + speeds.greatest) / 2;
        *(does_pair_break(lab, middle) ? &speeds.greatest : &speeds.least) = middle;
    }
    lab_expect_share(lab, "least speed that breaks it", speeds.greatest, 1.09545, 0.02);
}

// Where the centre of the chain's motion is, along its right half.
static double centre_of_pulse(laboratory *lab, bool twists) {
    const prill_sphere *spheres = lab_spheres(lab);
    double weight = 0, moment = 0;
    for (size_t i = CHAIN_SPHERES / 2; i < CHAIN_SPHERES; i++) {
        const double rate = dot3(twists ? spheres[i].spin : spheres[i].velocity, along_line);
        weight += rate * rate;
        moment += rate * rate * 2 * RADIUS * (double)i;
    }
    return moment / weight;
}

// A hump of speed or spin, 15 spheres wide, splits into two pulses.
static double speed_of_waves(laboratory *lab, bool twists) {
    open_bonded(lab, 0, INFINITY);
    for (size_t i = 0; i < CHAIN_SPHERES; i++) {
        prill_sphere sphere = sphere_at(start_of(i));
        const double height = exp(-0.5 * pow(((double)i - CHAIN_SPHERES / 2.0) / 15, 2));
        *(twists ? &sphere.spin : &sphere.velocity) = scale3(along_line, height * (twists ? 100 : 0.1));
        lab_add(lab, sphere);
    }
    lab_run_for(lab, 2.2e-4);
    const double from = centre_of_pulse(lab, twists), time = lab_run_for(lab, 2.4e-4);
    return (centre_of_pulse(lab, twists) - from) / time;
}

static void send_waves(laboratory *lab) {
    lab_expect_share(lab, "speed", speed_of_waves(lab, false), 774.60, 0.01);
    lab_expect_share(lab, "speed in torsion", speed_of_waves(lab, true), 547.72, 0.01);
}

typedef struct momenta {
    real3 linear, angular;
} momenta;

static momenta momenta_of_pair(laboratory *lab) {
    momenta sum = {0};
    for (const prill_sphere *own = lab_spheres(lab), *end = own + 2; own < end; own++) {
        const real3 orbit = cross3(own->position, own->velocity);
        sum.linear = add_scaled3(sum.linear, own->velocity, own->mass);
        sum.angular = add_scaled3(sum.angular, add_scaled3(orbit, own->spin, 0.4 * RADIUS * RADIUS), own->mass);
    }
    return sum;
}

#define TURNING_STRAIN 0.04

// A pair that whirls as one body, at the rate at which its bond is stretched by TURNING_STRAIN. It starts so stretched,
// and drifts along its axis. Returns the bond's pull at the end.
static double whirl_pair(laboratory *lab, bool is_swapped) {
    const double mass = sphere_at(zero3()).mass, arm = RADIUS * (1 + TURNING_STRAIN);
    const double pull = YOUNG * M_PI * RADIUS * RADIUS * TURNING_STRAIN, rate = sqrt(pull / (mass * arm));
    const real3 spin = scale3(across_line, rate), drift = scale3(across_line, 0.1);
    lab->def.dt = 3e-8; // the step itself lengthens the arm by an eighth of the square of its angle
    open_bonded(lab, 0.1, INFINITY);
    lab_add(lab, sphere_at(scale3(along_line, is_swapped ? RADIUS : -RADIUS)));
    lab_add(lab, sphere_at(scale3(along_line, is_swapped ? -RADIUS : RADIUS)));
    lab_start(lab);
    for (uint32_t id = 1; id <= 2; id++) {
        const real3 position = scale3(along_line, (id == 1) == is_swapped ? arm : -arm);
        set_on(lab, id, "position", position);
        set_on(lab, id, "velocity", add3(drift, cross3(spin, position)));
        set_on(lab, id, "spin", spin);
    }
    const momenta before = momenta_of_pair(lab);
    for (int turns = 0; turns < 100; turns += 10) {
        lab_run_for(lab, 10 * 2 * M_PI / rate);
        lab_expect_share(lab, "force", length3(bonds_of(lab)->force), pull, 1e-4);
    }
    const momenta after = momenta_of_pair(lab);
    lab_expect(lab, "momentum", length3(subtract3(after.linear, before.linear)) / length3(before.linear), 0, 1e-4);
    lab_expect(lab, "angular momentum", length3(subtract3(after.angular, before.angular)) / length3(before.angular), 0,
               1e-4);
    return length3(bonds_of(lab)->force);
}

static void whirl_both_ways(laboratory *lab) {
    const double force = whirl_pair(lab, false);
    lab_expect_share(lab, "force with the ids swapped", whirl_pair(lab, true), force, 1e-4);
}

const experiment bond_experiments[] = {
    {"bonds, loaded beam", load_the_beam, .quantities = {"the tip sinks", "the tip turns", "the tip twists"}},
    {"bonds, lowest modes", ring_the_beam, .quantities = {"bending", "axial"}},
    {"bonds, slow breaks", break_the_beam,
     .quantities = {"pull", "twist", "bending", "tip load", "kind of break", "bond that a tip load breaks"}},
    {"bonds, free pair", part_a_pair, .quantities = {"least speed that breaks it"}},
    {"bonds, long waves", send_waves, .quantities = {"speed", "speed in torsion"}},
    {"bonds, 100 turns", whirl_both_ways,
     .quantities = {"force", "force with the ids swapped", "momentum", "angular momentum"}},
    {0},
};
