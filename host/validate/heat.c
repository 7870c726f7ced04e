// Heat through contacts, among steel spheres of 1 mm radius. Each case runs under both solvers.
#include "validate/experiments.h"

#define RADIUS 1e-3
#define OVERLAP 1e-5
#define CONDUCTIVITY 50.0
#define YOUNG 2e11
#define MASS (7800 * sphere_volume(RADIUS))
#define CAPACITY (500 * MASS)

// H = 4 a k1 k2 / (k1 + k2), with a = sqrt(R* overlap).
#define BETWEEN_SPHERES (2 * CONDUCTIVITY * sqrt(RADIUS / 2 * OVERLAP))
#define WITH_WALL (4 * CONDUCTIVITY * sqrt(RADIUS * OVERLAP))

// Its modulus is lowered by so many times.
static void open_steel(laboratory *lab, double softening) {
    prill_surface steel = surface_with(0.2, 0.5, 0);
    steel.conductivity = CONDUCTIVITY;
    steel.heat_capacity = CAPACITY / MASS;
    steel.young = YOUNG / softening;
    steel.real_young = softening > 1 ? YOUNG : NAN;
    lab->def.solver = (prill_solver)lab->variant;
    lab_open(lab, steel);
}

static void add_row(laboratory *lab, int count, bool are_fixed) {
    for (int k = 0; k < count; k++)
        lab_add(lab, SPHERE(.position.z = (RADIUS - OVERLAP) + k * (2 * RADIUS - OVERLAP), .radius = RADIUS,
                            .mass = MASS, .fixed = are_fixed));
}

static uint32_t add_perfect_conductor(laboratory *lab) {
    prill_surface perfect = surface_with(0.2, 0.5, 0);
    perfect.conductivity = perfect.young = INFINITY;
    return lab_add_material(lab, "plate", perfect);
}

static void add_plate(laboratory *lab, uint32_t made_of, double height, double temperature) {
    prill_wall_def def = prill_default_wall_def();
    def.material = made_of;
    def.point.z = height;
    def.normal.z = height > 0 ? -1 : 1;
    def.has_temperature = true;
    def.temperature = temperature;
    lab_add_wall(lab, def);
}

static void set_temperatures(laboratory *lab, const double *values, size_t count) {
    lab_require(lab, prill_world_set_column(lab->world, "temperature", NULL, count, values, &lab->error));
}

static void get_temperatures(laboratory *lab, double *values, size_t count) {
    lab_require(lab, prill_world_get_column(lab->world, "temperature", NULL, count, values, &lab->error));
}

static void freeze(laboratory *lab) {
    lab_require(lab, prill_world_set_frozen(lab->world, true, &lab->error));
}

// The world is not frozen, and heat alone sets its dt.
static void two_spheres(laboratory *lab) {
    const double decay_time = CAPACITY / (2 * BETWEEN_SPHERES);
    double both[] = {400, 300};
    open_steel(lab, 1);
    add_row(lab, 2, true);
    set_temperatures(lab, both, 2);
    const double time = lab_run_for(lab, 0.25 * decay_time);
    get_temperatures(lab, both, 2);
    lab_expect_share(lab, "time of decay", time / log(100 / (both[0] - both[1])), decay_time, 1e-3);
    lab_expect_share(lab, "heat in all", CAPACITY * (both[0] + both[1]), CAPACITY * 700, 1e-6);
}

static void on_a_wall(laboratory *lab) {
    const double decay_time = CAPACITY / WITH_WALL;
    double temperature = 300;
    lab->def.dt = 1e-6;
    open_steel(lab, 1);
    add_plate(lab, add_perfect_conductor(lab), 0, 400);
    add_row(lab, 1, true);
    set_temperatures(lab, &temperature, 1);
    freeze(lab);
    const double time = lab_run_for(lab, decay_time);
    get_temperatures(lab, &temperature, 1);
    lab_expect_share(lab, "time of decay", time / log(100 / (400 - temperature)), decay_time, 1e-3);
    lab_expect_share(lab, "heat from the wall", lab_wall(lab, 0).heat, CAPACITY * (temperature - 300), 1e-6);
}

// The slowest change dies in about 25 s.
static void along_a_row(laboratory *lab) {
    enum { COUNT = 10 };
    const double flow = 100 / ((COUNT - 1) / BETWEEN_SPHERES + 2 / WITH_WALL);
    double row[COUNT];
    for (int k = 0; k < COUNT; k++)
        row[k] = 300;
    lab->def.dt = 1e-6;
    open_steel(lab, 1);
    const uint32_t perfect = add_perfect_conductor(lab);
    add_plate(lab, perfect, 0, 400);
    add_plate(lab, perfect, COUNT * 2 * RADIUS - (COUNT + 1) * OVERLAP, 300);
    add_row(lab, COUNT, false);
    set_temperatures(lab, row, COUNT);
    freeze(lab);
    lab_run_for(lab, 400);
    get_temperatures(lab, row, COUNT);
    lab_expect_share(lab, "flow", lab_wall(lab, 0).heat_flow, flow, 1e-3);
    lab_expect_share(lab, "flow", -lab_wall(lab, 1).heat_flow, flow, 1e-3);
    for (int k = 0; k < COUNT; k++)
        lab_expect_share(lab, "profile", row[k] - 300, flow * (1 / WITH_WALL + (COUNT - 1 - k) / BETWEEN_SPHERES),
                         1e-3);
}

// A sphere rests on a rigid plate by its weight. Whether it is rigid or far too soft, it conducts as real steel would,
// through Hertz's circle for that load.
static void under_its_weight(laboratory *lab) {
    const double modulus = YOUNG / (1 - 0.3 * 0.3), weight = MASS * 9.81;
    const double temperature = 300;
    lab->def.gravity.z = -9.81;
    open_steel(lab, 2e4);
    add_plate(lab, add_perfect_conductor(lab), 0, 400);
    lab_add(lab, SPHERE(.position.z = RADIUS, .radius = RADIUS, .mass = MASS));
    set_temperatures(lab, &temperature, 1);
    lab_run_for(lab, lab->variant == PRILL_SOLVER_FORCE ? 0.02 : 0.2);
    lab_expect_share(lab, "conductance", lab_wall(lab, 0).heat_flow / (400 - lab_stats(lab).mean_temperature),
                     4 * CONDUCTIVITY * cbrt(3 * weight * RADIUS / (4 * modulus)), 1e-3);
}

#define UNDER_BOTH(title, perform, ...)                                                                                \
    {title ", rigid", perform, {__VA_ARGS__}, PRILL_SOLVER_IMPULSE}, {                                                 \
        title ", soft", perform, {__VA_ARGS__}, PRILL_SOLVER_FORCE                                                     \
    }

const experiment heat_experiments[] = {
    UNDER_BOTH("heat between two spheres", two_spheres, "time of decay", "heat in all"),
    UNDER_BOTH("heat from a wall", on_a_wall, "time of decay", "heat from the wall"),
    UNDER_BOTH("heat along a row", along_a_row, "flow", "profile"),
    UNDER_BOTH("heat under a sphere's weight", under_its_weight, "conductance"),
    {0},
};
