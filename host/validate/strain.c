// A periodic domain that deforms. Expected values come from Galilean invariance, the balance of energy, and Hertz's
// law summed over a lattice.
#include "physics/stress.h"
#include "validate/experiments.h"

#define SIDE 6.0

static void deform(laboratory *lab, prill_deformation wanted) {
    lab_require(lab, prill_world_deform(lab->world, &wanted, &lab->error));
}

static void shear(laboratory *lab, double rate) {
    prill_deformation wanted = prill_default_deformation();
    wanted.rate[STRESS_XZ] = rate;
    deform(lab, wanted);
}

static prill_domain_state domain_of(laboratory *lab) {
    prill_domain_state state = {.size = sizeof state};
    lab_require(lab, prill_world_read_domain(lab->world, &state, &lab->error));
    return state;
}

static void open_sheared(laboratory *lab, double tilt, double rate) {
    lab->def.domain = box_of(make3(SIDE, SIDE, SIDE), PRILL_BOUNDARY_PERIODIC);
    lab->def.tilt.y = tilt;
    lab_open_variant(lab, 0.7, 0.5);
    shear(lab, rate);
}

static void leave_through_the_top(laboratory *lab) {
    const double tilt = 0.5, rate = 0.25;
    open_sheared(lab, tilt, rate);
    lab_add(lab, SPHERE(.position = {3, 3, SIDE - 0.2}, .velocity = {1, 0, 1}, .radius = 0.5));
    const double time = lab_run_for(lab, 0.5);
    const prill_sphere *found = lab_spheres(lab);
    lab_expect(lab, "place past the top", found->position.x, 3 + time - tilt - rate * SIDE * time, 1e-5);
    lab_expect(lab, "speed past the top", found->velocity.x, 1 - rate * SIDE, 1e-6);
}

// Gives the velocities and spins with which two spheres leave an oblique impact, as the lower one's side of the face
// sees them. The tilt passes half of the length at the time 0.215, which is while they touch.
static void collide_at(laboratory *lab, double height, real3 after[4]) {
    const double rate = 0.25, jump = rate * SIDE, tilt = 0.5 * SIDE - 0.215 * jump;
    open_sheared(lab, tilt, rate);
    const bool is_across = height + 0.5 > SIDE;
    prill_sphere upper = {.position = {5.4, 3.2, height + 0.6}, .velocity = {0.3, 0.2, -0.5}, .radius = 0.5};
    upper.position = subtract3(upper.position, is_across ? make3(tilt, 0, SIDE) : zero3());
    upper.velocity.x -= is_across ? jump : 0;
    lab_add(lab, SPHERE(.position = {5, 3, height - 0.5}, .velocity.z = 0.6, .spin = {1, -2, 0.5}, .radius = 0.5));
    lab_add(lab, upper);
    lab_run_for(lab, 0.4);
    const prill_sphere *found = lab_spheres(lab);
    for (size_t i = 0; i < 2; i++) {
        after[2 * i] = found[i].velocity;
        after[2 * i + 1] = scale3(found[i].spin, found[i].radius);
    }
    after[2].x += is_across ? jump : 0;
}

static void collide_across_the_face(laboratory *lab) {
    real3 inside[4], across[4];
    collide_at(lab, 0.5 * SIDE, inside);
    collide_at(lab, SIDE, across);
    for (size_t k = 0; k < 4; k++)
        lab_expect(lab, "impact across the face", length3(subtract3(across[k], inside[k])), 0, 1e-5);
}

static void cross_the_face(laboratory *lab) {
    leave_through_the_top(lab);
    collide_across_the_face(lab);
}

// Of motion about the flow.
static double heat_of(laboratory *lab, size_t count, double rate) {
    const prill_sphere *spheres = lab_spheres(lab);
    double heat = 0;
    for (size_t i = 0; i < count; i++) {
        const real3 own = subtract3(spheres[i].velocity, make3(rate * spheres[i].position.z, 0, 0));
        heat += 0.5 * dot3(own, own);
    }
    return heat;
}

// Hooke's springs hold a part of the heat.
static double stored_in_springs(laboratory *lab, double stiffness) {
    const prill_contact *contacts = NULL;
    size_t count = 0;
    lab_require(lab, prill_world_contacts(lab->world, &contacts, &count, &lab->error));
    double energy = 0;
    for (size_t i = 0; i < count; i++)
        energy += 0.5 * stiffness * contacts[i].overlap * contacts[i].overlap;
    return energy;
}

static void heat_a_gas(laboratory *lab) {
    const size_t count = 120, samples = 1000;
    const double rate = 0.5, stiffness = 300;
    lab->def.domain = box_of(make3(SIDE, SIDE, SIDE), PRILL_BOUNDARY_PERIODIC);
    lab->def.dt = 2e-3;
    lab_open_soft(lab, PRILL_LAW_HOOKE, springy(stiffness, surface_with(1, 0, 0)));
    shear(lab, rate);
    lab_fill(lab, zero3(), lab->def.domain.max, count, (range){0.5, 0.5}, 1);
    const double before = heat_of(lab, count, rate);
    double stress = 0.5 * domain_of(lab).stress[STRESS_XZ];
    for (size_t k = 1; k <= samples; k++) {
        lab_run(lab, 4);
        stress += (k < samples ? 1 : 0.5) * domain_of(lab).stress[STRESS_XZ];
    }
    lab_expect_share(lab, "heat", heat_of(lab, count, rate) + stored_in_springs(lab, stiffness) - before,
                     -pow(SIDE, 3) * rate * stress * 4 * lab->def.dt, 0.01);
}

#define CRYSTAL_RADIUS 1e-3
#define CRYSTAL_PRESSURE 32828.5

// Face-centred cubic, with every sphere just touching twelve.
static void open_crystal(laboratory *lab) {
    enum { SITES = 6 }; // along an edge, of which every other one is taken
    const double spacing = M_SQRT2 * CRYSTAL_RADIUS, side = SITES * spacing;
    prill_surface glassy = springy(1e9, surface_with(0.5, 0, 0));
    glassy.poisson = 0.3;
    lab->def.domain = box_of(make3(side, side, side), PRILL_BOUNDARY_PERIODIC);
    lab->def.dt = 1e-8;
    lab_open_soft(lab, PRILL_LAW_HERTZ, glassy);
    for (int k = 0; k < SITES * SITES * SITES; k++) {
        const int x = k % SITES, y = k / SITES % SITES, z = k / (SITES * SITES);
        if ((x + y + z) % 2 == 0)
            lab_add(lab,
                    SPHERE(.position = scale3(make3(x + 0.5, y + 0.5, z + 0.5), spacing), .radius = CRYSTAL_RADIUS));
    }
}

static void squeeze_a_crystal(laboratory *lab) {
    const uint64_t steps = 500;
    prill_deformation steady = prill_default_deformation(), held = steady;
    open_crystal(lab);
    for (int axis = 0; axis < 3; axis++) {
        steady.rate[axis] = log1p(-1e-3) / ((double)steps * lab->def.dt);
        held.stress[axis] = CRYSTAL_PRESSURE;
    }
    held.max_rate = -steady.rate[0];
    deform(lab, steady);
    lab_run(lab, steps);
    deform(lab, prill_default_deformation());
    lab_run(lab, 100);
    for (int axis = 0; axis < 3; axis++)
        lab_expect_share(lab, "pressure at a strain", domain_of(lab).stress[axis], CRYSTAL_PRESSURE, 1e-3);
    open_crystal(lab);
    deform(lab, held);
    lab_run(lab, 16 * steps);
    for (int axis = 0; axis < 3; axis++)
        lab_expect_share(lab, "strain at a pressure", expm1(domain_of(lab).strain[axis]), -1e-3, 1e-3);
}

#define CROSSING "place past the top", "speed past the top", "impact across the face"

const experiment strain_experiments[] = {
    {"strain, rigid", cross_the_face, {CROSSING}, PRILL_SOLVER_IMPULSE},
    {"strain, soft", cross_the_face, {CROSSING}, PRILL_SOLVER_FORCE},
    {"strain of a gas", heat_a_gas, {"heat"}, 0},
    {"strain of a crystal", squeeze_a_crystal, {"pressure at a strain", "strain at a pressure"}, 0},
    {0},
};
