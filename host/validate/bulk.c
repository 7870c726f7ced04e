// Gases against kinetic theory, and piles at rest.
#include "validate/experiments.h"

static double carnahan_starling(double fraction) {
    return (1 + fraction + pow(fraction, 2) - pow(fraction, 3)) / pow(1 - fraction, 3);
}

// Collisions per sphere per unit time, for diameter, mass and kT of 1.
static double enskog_rate(double fraction) {
    return 6 / sqrt(M_PI) * (carnahan_starling(fraction) - 1);
}

static double haff_energy(double time_over_tau) {
    return pow(1 + time_over_tau, -2);
}

static const plot state_plot = {"Equation of state", "packing fraction", "PV / NkT", 0.5, 15, carnahan_starling, 0.5};
static const plot cooling_plot = {"Cooling, e = 0.9", "time / Haff's time", "share of energy", 1, 1, haff_energy, 1};

static void elastic_gas(laboratory *lab) {
    const double count = 2200, fraction = (double)lab->variant / 100;
    lab_open_gas(lab, surface_with(1, 0, 0), (size_t)count, fraction);
    lab_run(lab, 300);
    const prill_stats start = lab_stats(lab);
    lab_run(lab, 1000);
    const prill_stats end = lab_stats(lab);
    const double time = end.time - start.time;
    const double pressure = (end.pressure * end.time - start.pressure * start.time) / time;
    const double compressibility = pressure / (fraction * UNIT_MASS_DENSITY);
    lab_plot(lab, &state_plot, "rigid", fraction, compressibility);
    lab_expect_share(lab, "pressure, PV/NkT", compressibility, carnahan_starling(fraction), 0.01);
    lab_expect_share(lab, "collision rate", 2 * (double)(end.collisions - start.collisions) / count / time,
                     enskog_rate(fraction), 0.02);
    lab_expect(lab, "change of energy", end.kinetic_energy / start.kinetic_energy - 1, 0, 1e-4);
    lab_expect(lab, "change of momentum", length3(subtract3(end.momentum, start.momentum)) / (count * sqrt(8 / M_PI)),
               0, 1e-4);
}

static double energy_of(prill_stats stats) {
    return stats.kinetic_energy + stats.rotational_energy;
}

static void cooling_gas(laboratory *lab) {
    lab_open_gas(lab, surface_with(1, 0, 0), 4000, 0.1);
    lab_run(lab, 100);
    const prill_surface cooling = surface_with(0.9, 0, 0);
    lab_require(lab, prill_world_set_pair(lab->world, 0, 0, &cooling, &lab->error));
    const prill_stats start = lab_stats(lab);
    const double tau = 6 / ((1 - 0.9 * 0.9) * enskog_rate(0.1));
    for (int part = 0; part < 17; part++) {
        lab_run(lab, 35);
        const prill_stats now = lab_stats(lab);
        const double age = (now.time - start.time) / tau, left = energy_of(now) / energy_of(start);
        lab_plot(lab, &cooling_plot, "rigid", age, left);
        lab_expect_share(lab, "energy by Haff's law", left, haff_energy(age), 0.03);
    }
}

static void expect_pile_to_rest(laboratory *lab, double side, size_t count, uint64_t steps, double mean_overlap) {
    const real3 size = make3(side, side, (double)count / UNIT_MASS_DENSITY / 0.45 / (side * side));
    lab->def.dt = 0.03;
    lab->def.gravity.z = -1;
    lab->def.domain = box_of(size, PRILL_BOUNDARY_PERIODIC);
    lab->def.domain.boundary[2][0] = PRILL_BOUNDARY_WALL;
    lab->def.domain.boundary[2][1] = PRILL_BOUNDARY_NONE;
    lab_open(lab, surface_with(0.5, 0.5, 0));
    lab_fill(lab, zero3(), size, count, (range){0.45, 0.55}, 0.1);
    lab_run(lab, steps);
    const prill_sphere *spheres = lab_spheres(lab);
    double weight = 0;
    for (size_t i = 0; i < count; i++)
        weight += spheres[i].mass;
    const prill_stats stats = lab_stats(lab);
    lab_expect_share(lab, "weight on the floor", -lab_wall_force(lab, 0).z, weight, 0.01);
    lab_expect(lab, "energy per mass", stats.kinetic_energy / weight, 0, 1e-5); // speeds under a sixth of a step's fall
    lab_expect(lab, "mean overlap", stats.mean_overlap, 0, mean_overlap);
    lab_expect(lab, "greatest overlap", stats.max_overlap, 0, 0.03);
}

static void shallow_pile(laboratory *lab) {
    expect_pile_to_rest(lab, 5, 520, 1200, 0.005);
}

static void deep_pile(laboratory *lab) {
    expect_pile_to_rest(lab, 3, 1000, 3500, 0.01);
}

#define GAS "pressure, PV/NkT", "collision rate", "change of energy", "change of momentum"
#define PILE "weight on the floor", "energy per mass", "mean overlap", "greatest overlap"

const experiment bulk_experiments[] = {
    {"gas, packed to 0.1", elastic_gas, {GAS}, 10},
    {"gas, packed to 0.3", elastic_gas, {GAS}, 30},
    {"gas, packed to 0.45", elastic_gas, {GAS}, 45},
    {"gas, cooling", cooling_gas, {"energy by Haff's law"}, 0},
    {"pile, shallow", shallow_pile, {PILE}, 0},
    {"pile, 100 diameters deep", deep_pile, {PILE}, 0},
    {0},
};
