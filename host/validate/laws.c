// The force solver's laws, against their closed forms.
#include "validate/experiments.h"

typedef struct impact_record {
    double duration, overlap, force;
} impact_record;

// Sphere 1 strikes sphere 2, or the floor if it is alone, along z, from just touching. The approach is plotted in
// units of the expected overlap and force.
static impact_record watch_impact(laboratory *lab, const plot *on, const char *series, impact_record expected) {
    const bool has_partner = lab_stats(lab).spheres > 1;
    const double dt = lab->def.dt;
    impact_record most = {0};
    double speed = lab_spheres(lab)->velocity.z, last_overlap = 0, next_mark = 0.02 + 0.025 * (double)lab->variant;
    while (most.duration < 2 * expected.duration) {
        lab_run(lab, 1);
        const prill_sphere *spheres = lab_spheres(lab);
        const double surface = has_partner ? spheres[1].position.z + spheres[1].radius : 0;
        const double overlap = surface + spheres->radius - spheres->position.z;
        const double force = spheres->mass * (spheres->velocity.z - speed) / dt;
        if (overlap < 0)
            break;
        if (overlap > next_mark * expected.overlap) {
            lab_plot(lab, on, series, (overlap + last_overlap) / 2 / expected.overlap, force / expected.force);
            next_mark += 0.1;
        }
        most = (impact_record){most.duration + dt, greatest(most.overlap, overlap), greatest(most.force, force)};
        speed = spheres->velocity.z;
        last_overlap = overlap;
    }
    return most;
}

static double hertz_force(double overlap) {
    return pow(overlap, 1.5);
}

static const plot hertz_plot = {
    "Force against overlap, Hertz", "overlap / greatest", "force / greatest", 1, 1, hertz_force, 1};

// Chung and Ooi's materials; the results follow from Hertz's solution.
static const struct {
    const char *name;
    double young, poisson, density, radius, speed;
    impact_record expected;
} hertz_impacts[] = {{"48 GPa pair", 48e9, 0.2, 2800, 0.01, 10, {40.34e-6, 274.11e-6, 10697}},
                     {"20 GPa pair", 20e9, 0.25, 2500, 0.01, 10, {54.20e-6, 368.30e-6, 7108}},
                     {"70 GPa, plane", 70e9, 0.3, 2699, 0.1, 0.2, {731.66e-6, 49.72e-6, 11370}},
                     {"40 GPa, plane", 40e9, 0.35, 1800, 0.1, 0.2, {767.07e-6, 52.12e-6, 7233}}};

static void hertz_impact(laboratory *lab) {
    const size_t k = lab->variant;
    const impact_record expected = hertz_impacts[k].expected;
    const double radius = hertz_impacts[k].radius, speed = hertz_impacts[k].speed;
    const double mass = hertz_impacts[k].density * sphere_volume(radius);
    prill_surface between = springy(hertz_impacts[k].young, surface_with(1, 0, 0));
    between.poisson = hertz_impacts[k].poisson;
    lab->def.dt = expected.duration / 400;
    lab_open_soft(lab, PRILL_LAW_HERTZ, between);
    lab_add(lab, SPHERE(.radius = radius, .mass = mass, .position.z = radius, .velocity.z = -speed));
    between.young = INFINITY;
    const uint32_t rigid = lab_add_material(lab, "rigid", between);
    if (k < 2)
        lab_add(lab, SPHERE(.radius = radius, .mass = mass, .position.z = -radius, .velocity.z = speed));
    else
        lab_add_plane(lab, zero3(), make3(0, 0, 1), rigid);
    const impact_record found = watch_impact(lab, &hertz_plot, hertz_impacts[k].name, expected);
    lab_expect_share(lab, "duration", found.duration, expected.duration, 0.01);
    lab_expect_share(lab, "greatest overlap", found.overlap, expected.overlap, 0.01);
    lab_expect_share(lab, "greatest force", found.force, expected.force, 0.01);
}

// E = 400 and 600, both with a Poisson's ratio of 0.2, make E* = 250.
static void unlike_moduli(laboratory *lab) {
    lab->def.dt = 1e-6;
    prill_surface between = springy(400, surface_with(1, 0, 0));
    between.poisson = 0.2;
    lab_open_soft(lab, PRILL_LAW_HERTZ, between);
    between.young = 600;
    const uint32_t other = lab_add_material(lab, "other", between);
    lab_add_floor(lab);
    lab_add(lab, SPHERE(.radius = 1, .position.z = 0.99, .material = other));
    lab_add(lab, SPHERE(.radius = 1, .position.z = 5, .mass = 1));
    lab_add(lab, SPHERE(.radius = 1, .position.z = 6.99, .material = other));
    lab_run(lab, 1);
    const double per_modulus = -4.0 / 3 * pow(0.01, 1.5);
    lab_expect_share(lab, "E* on a wall", lab_wall_force(lab, 0).z / per_modulus, 250, 1e-4);
    lab_expect_share(lab, "E* on a sphere", lab_spheres(lab)[1].velocity.z / lab->def.dt / per_modulus / sqrt(0.5), 250,
                     1e-4);
}

// A heavy sphere, pressed 0.02 into the floor, is moved along it far less than it takes to slip. Returns the force on
// the floor.
static real3 shear_floor(laboratory *lab, prill_law law, prill_surface between, real3 velocity, uint64_t steps) {
    lab->def.dt = 1e-6;
    lab_open_soft(lab, law, between);
    lab_add_floor(lab);
    lab_add(lab, SPHERE(.radius = 2, .mass = 1e6, .position.z = 1.98, .velocity = velocity));
    lab_run(lab, steps);
    return lab_wall_force(lab, 0);
}

static void mindlin_shear(laboratory *lab) {
    const double spring = 8 * 1000 / (2 * 2 * (2 - 0.3) * (1 + 0.3)) * sqrt(2 * 0.02);
    const double ratio_of_half = log(2) / hypot(M_PI, log(2)),
                 damping = 2 * sqrt(5.0 / 6 * spring * 1e6) * ratio_of_half;
    real3 force = shear_floor(lab, PRILL_LAW_HERTZ, springy(1000, surface_with(1, 0.5, 0)), make3(1, 0, 0), 10);
    lab_expect_share(lab, "stiffness", force.x / 1e-5, spring, 1e-4);
    force = shear_floor(lab, PRILL_LAW_HERTZ, springy(1000, surface_with(0.5, 0.5, 0)), make3(1e-5, 0, 0), 1);
    lab_expect_share(lab, "damping", force.x / 1e-5, damping, 1e-4);
}

static prill_surface hooke_surface(double damping, double friction) {
    prill_surface between = springy(7e4, surface_with(0.5, friction, 0));
    between.damping = damping;
    return between;
}

// The coefficients that are left out are 2/7 of the stiffness and half of the damping.
static void hooke_on_a_wall(laboratory *lab) {
    real3 force = shear_floor(lab, PRILL_LAW_HOOKE, hooke_surface(0, 0.5), make3(1, 0, 0), 10);
    lab_expect_share(lab, "stiffness", -force.z / 0.02, 7e4, 1e-4);
    lab_expect_share(lab, "tangential stiffness", force.x / 1e-5, 2e4, 1e-4);
    force = shear_floor(lab, PRILL_LAW_HOOKE, hooke_surface(4, 0.5), make3(1e-4, 0, 1e-3), 1);
    lab_expect_share(lab, "pull on leaving", force.z, 1e6 * 4 * 1e-3 - 7e4 * 0.02, 1e-4);
    lab_expect_share(lab, "tangential damping", force.x / (1e6 * 1e-4), 2, 1e-4);
    force = shear_floor(lab, PRILL_LAW_HOOKE, hooke_surface(4, 0.5), make3(1, 0, 1e-3), 1);
    lab_expect_share(lab, "friction", force.x / force.z, 0.5, 1e-4);
    lab_expect_share(lab, "lever", lab_spheres(lab)->spin.y * 0.4 * 1e6 * 2 * 2 / lab->def.dt / force.x, 2, 1e-4);
}

// The spring slips at a force of 0.14, after 7e-6. So going back by 3e-6, however far it slid, leaves 0.08.
static void spring_after_slipping(laboratory *lab) {
    shear_floor(lab, PRILL_LAW_HOOKE, hooke_surface(0, 1e-4), make3(1, 0, 0), 20);
    lab_require(lab, prill_world_set_velocities(lab->world, &(uint32_t){1}, &(real3){-1, 0, 0}, 1, &lab->error));
    lab_run(lab, 3);
    lab_expect_share(lab, "force after slipping", lab_wall_force(lab, 0).x, 0.08, 1e-4);
}

// A heavy sphere is dragged over a fixed one without slipping. A spring that stays in the tangent plane adds nothing
// to the normal force.
static void spring_as_the_normal_turns(laboratory *lab) {
    const double dt = lab->def.dt = 1e-3;
    lab_open_soft(lab, PRILL_LAW_HOOKE, hooke_surface(0, 100));
    lab_add(lab, SPHERE(.radius = 1, .mass = 1e5, .position.z = 1.9, .velocity.x = 1));
    lab_add(lab, SPHERE(.radius = 1, .fixed = true));
    lab_run(lab, 300);
    const prill_sphere before = *lab_spheres(lab);
    lab_run(lab, 1);
    const real3 force = scale3(subtract3(lab_spheres(lab)->velocity, before.velocity), before.mass / dt);
    const real3 midway = add_scaled3(before.position, before.velocity, dt / 2);
    lab_expect_share(lab, "normal force as it turns", dot3(force, midway) / length3(midway),
                     7e4 * (2 - length3(midway)), 1e-3);
}

// The overlap 0.02 - 4 t + 100 t^2 is gone from t = 0.006 to 0.034, so the spring has gathered 0.006 of slip since.
static void spring_on_touching_again(laboratory *lab) {
    lab->def.dt = 1e-3;
    lab_open_soft(lab, PRILL_LAW_HOOKE, hooke_surface(0, 1000));
    lab_add_floor(lab);
    lab_add(lab, SPHERE(.radius = 2, .mass = 1e6, .position.z = 1.98, .velocity = {1, 0, 4}, .acceleration.z = -200));
    lab_run(lab, 40);
    lab_expect_share(lab, "force on touching again", lab_wall_force(lab, 0).x, 2e4 * 0.006, 1e-4);
}

static void hooke_spring(laboratory *lab) {
    spring_on_touching_again(lab);
    spring_after_slipping(lab);
    spring_as_the_normal_turns(lab);
}

// Spheres of mass 2 press 0.02 into a free one of mass 6, and into a fixed one, closing at 0.5.
static void hooke_reduced_mass(laboratory *lab) {
    lab->def.dt = 1e-7;
    lab_open_soft(lab, PRILL_LAW_HOOKE, hooke_surface(1000, 0));
    for (int fixed = 0; fixed < 2; fixed++) {
        lab_add(lab, SPHERE(.radius = 1, .mass = 2, .position = {0, 5.0 * fixed, 0}, .velocity.x = 0.5));
        lab_add(lab, SPHERE(.radius = 1, .mass = 6, .position = {1.98, 5.0 * fixed, 0}, .fixed = fixed));
    }
    lab_run(lab, 1);
    for (size_t fixed = 0; fixed < 2; fixed++) {
        const double force = 2 * (0.5 - lab_spheres(lab)[2 * fixed].velocity.x) / lab->def.dt;
        lab_expect_share(lab, fixed ? "against a fixed sphere" : "of a pair", (force - 7e4 * 0.02) / (1000 * 0.5),
                         fixed ? 2 : 1.5, 1e-3);
    }
}

static const double DEEPEST = 0.270382; // where the lens of two unit spheres holds the energy of the impact

static double unit_lens(double overlap) {
    return M_PI * overlap * overlap * (6 - overlap) / 12;
}

static double volume_force(double overlap) {
    return unit_lens(overlap * DEEPEST) / unit_lens(DEEPEST);
}

static const plot volume_plot = {
    "Force against overlap, volume law", "overlap / greatest", "force / greatest", 1, 1, volume_force, 1};

static void volume_impact(laboratory *lab) {
    lab->def.dt = 1e-3;
    lab_open_soft(lab, PRILL_LAW_VOLUME, springy(100, surface_with(0.5, 0.5, 0)));
    lab_add(lab, SPHERE(.radius = 1, .mass = 1, .position.z = 1, .velocity.z = -1));
    lab_add(lab, SPHERE(.radius = 1, .mass = 1, .position.z = -1, .velocity.z = 1));
    const impact_record expected = {0.4, DEEPEST, 100 * unit_lens(DEEPEST)}; // the duration is rough
    lab_expect_share(lab, "greatest overlap", watch_impact(lab, &volume_plot, "pair", expected).overlap, DEEPEST, 1e-4);
    lab_expect_share(lab, "speed on leaving", lab_spheres(lab)->velocity.z, 1, 1e-4);
}

// Each partner passes at a speed of 2, which matters only where there is viscosity.
static void expect_volumes(laboratory *lab, double viscosity) {
    const struct {
        const char *quantity;
        double radius, distance, volume;
    } partners[] = {{"radii 1 and 1", 1, 1, 1.3089969},
                    {"radii 1 and 2", 2, 2, 1.7016960},
                    {"one inside another", 3, 0.5, 4 * M_PI / 3},
                    {"apart", 1, 2.001, 0}};
    lab->def.dt = 1e-7;
    prill_surface between = springy(1, surface_with(0.5, 0.5, 0));
    between.viscosity = viscosity;
    lab_open_soft(lab, PRILL_LAW_VOLUME, between);
    lab_add_floor(lab);
    for (size_t k = 0; k < COUNT_OF(partners); k++) {
        lab_add(lab, SPHERE(.radius = 1, .mass = 1, .position = {0, 20.0 * (double)k, 10}));
        lab_add(lab, SPHERE(.radius = partners[k].radius, .position = {-partners[k].distance, 20.0 * (double)k, 10},
                            .velocity.z = 2));
    }
    lab_add(lab, SPHERE(.radius = 1, .position = {50, 0, 0.75}));
    lab_run(lab, 1);
    for (size_t k = 0; k < COUNT_OF(partners); k++) {
        const real3 force = divide3(lab_spheres(lab)[2 * k].velocity, lab->def.dt);
        lab_expect_share(lab, partners[k].quantity, force.x, partners[k].volume, 1e-5);
        lab_expect(lab, viscosity > 0 ? "viscous drag" : "drag with no viscosity", force.z,
                   partners[k].volume * viscosity * 2, 1e-5 * partners[k].volume * fmax(viscosity * 2, 1));
    }
    lab_expect_share(lab, "on a plane", -lab_wall_force(lab, 0).z, M_PI * 0.25 * 0.25 * (3 - 0.25) / 3, 1e-5);
}

static void shared_volumes(laboratory *lab) {
    expect_volumes(lab, 3);
    expect_volumes(lab, 0);
}

static double as_asked(double restitution) {
    return restitution;
}

static const plot restitution_plot = {"Restitution", "asked for", "measured", 1, 1, as_asked, 1};

enum { PARTNERS = 3, PHASES = 8 };

// Unit spheres strike, at unit speed, a wall, an equal sphere and one of ten times the radius, first touching at eight
// moments of a step. With `steps` of zero, dt is automatic.
static void expect_restitution(laboratory *lab, double restitution, double steps, double tolerance) {
    static const char *const quantities[][PARTNERS] = {
        {"wall", "equal sphere", "large sphere"}, {"wall, dt auto", "equal sphere, dt auto", "large sphere, dt auto"}};
    static const char *const series[][2] = {{"Hertz", "Hertz, dt auto"}, {"Hooke", "Hooke, dt auto"}};
    const prill_law law = (prill_law)lab->variant;
    const double stiffness = 1e5, modulus = stiffness / (2 * (1 - 0.3 * 0.3));
    const double time =
        law == PRILL_LAW_HOOKE ? M_PI * sqrt(0.5 / stiffness) : 2.868 * pow(0.25 / (0.25 * modulus * modulus), 0.2);
    lab->def.dt = steps > 0 ? time / steps : 0;
    lab_open_soft(lab, law, springy(stiffness, surface_with(restitution, 0, 0)));
    lab_add_floor(lab);
    lab_add(lab, SPHERE(.radius = 0.5, .position = {-50, 0, 50}, .velocity.x = 1));
    const double dt = lab_start(lab);
    for (int k = 0; k < PARTNERS * PHASES; k++) {
        const double partner = k % PARTNERS == 1 ? 0.5 : 5, base = k % PARTNERS ? 20 : 0;
        const double gap = dt * (k + 0.5) / (PARTNERS * PHASES);
        lab_add(lab, SPHERE(.radius = 0.5, .position = {20.0 * k, 0, base + 0.5 + gap}, .velocity.z = -1));
        lab_add(lab, SPHERE(.radius = partner, .position = {20.0 * k, 0, 20 - partner}));
    }
    lab_run_for(lab, 4 * time);
    const prill_sphere *spheres = lab_spheres(lab) + 1;
    for (size_t k = 0; k < PARTNERS * PHASES; k++) {
        const double parting = spheres[2 * k].velocity.z - spheres[2 * k + 1].velocity.z;
        lab_plot(lab, &restitution_plot, series[law][steps == 0], restitution, parting);
        lab_expect_share(lab, quantities[steps == 0][k % PARTNERS], parting, restitution, tolerance);
    }
}

static void restitution_as_asked(laboratory *lab) {
    const double values[] = {0.05, 0.3, 0.5, 0.75, 0.95};
    for (size_t k = 0; k < COUNT_OF(values); k++) {
        expect_restitution(lab, values[k], 2000, 0.01);
        if (values[k] >= 0.3)
            expect_restitution(lab, values[k], 0, 0.03);
    }
}

#define HERTZ_IMPACT "duration", "greatest overlap", "greatest force"
#define RESTITUTION                                                                                                    \
    "wall", "equal sphere", "large sphere", "wall, dt auto", "equal sphere, dt auto", "large sphere, dt auto"

const experiment law_experiments[] = {
    {"Hertz, 48 GPa pair", hertz_impact, {HERTZ_IMPACT}, 0},
    {"Hertz, 20 GPa pair", hertz_impact, {HERTZ_IMPACT}, 1},
    {"Hertz, 70 GPa on a plane", hertz_impact, {HERTZ_IMPACT}, 2},
    {"Hertz, 40 GPa on a plane", hertz_impact, {HERTZ_IMPACT}, 3},
    {"Hertz, unlike materials", unlike_moduli, {"E* on a wall", "E* on a sphere"}, 0},
    {"Hertz, shear", mindlin_shear, {"stiffness", "damping"}, 0},
    {"Hooke, on a wall",
     hooke_on_a_wall,
     {"stiffness", "tangential stiffness", "pull on leaving", "tangential damping", "friction", "lever"},
     0},
    {"Hooke, shear spring",
     hooke_spring,
     {"force on touching again", "force after slipping", "normal force as it turns"},
     0},
    {"Hooke, reduced mass", hooke_reduced_mass, {"of a pair", "against a fixed sphere"}, 0},
    {"volume law, impact", volume_impact, {"greatest overlap", "speed on leaving"}, 0},
    {"volume law, force",
     shared_volumes,
     {"radii 1 and 1", "radii 1 and 2", "one inside another", "apart", "on a plane", "viscous drag",
      "drag with no viscosity"},
     0},
    {"restitution, Hertz", restitution_as_asked, {RESTITUTION}, PRILL_LAW_HERTZ},
    {"restitution, Hooke", restitution_as_asked, {RESTITUTION}, PRILL_LAW_HOOKE},
    {0},
};
