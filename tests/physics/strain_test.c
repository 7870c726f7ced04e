// A domain that deforms: random cells and rates against brute force, the back ends against each other, and restarts.
#include "geometry/box.h"
#include "support/scenes.h"
#include "support/walls.h"

TestSuite(strain, .init = enter_scratch_folder, .fini = leave_scenes);

enum { XX, YY, ZZ, XY, XZ, YZ };

static prill_domain_state domain_of(prill_world *world) {
    prill_domain_state state = {.size = sizeof state};
    SUCCEEDS(prill_world_read_domain(world, &state, &last_error));
    return state;
}

// Every part has a rate, and the shears are fast enough to fold the tilts. One scene in three is flat, and in one in
// two the length along x holds a stress.
static prill_world *random_world(prill_world_def def, uint64_t seed) {
    unsigned short state[3] = {(unsigned short)scrambled((uint32_t)seed + 1), 5, 9};
    const bool is_flat = seed % 3 == 2;
    def.gravity = zero3();
    def.seed = seed;
    def.dimensions = is_flat ? 2 : 3;
    def.domain = box_of(scale3(uniform3(state, 5.5, 7.5), is_flat ? 2 : 1), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_wall_world(def, uniform(state, 0.3, 1), uniform(state, 0, 0.6));
    prill_deformation wanted = prill_default_deformation();
    for (int part = 0; part < 6; part++)
        if (!is_flat || part == XX || part == YY || part == XY)
            wanted.rate[part] = uniform(state, -1, 1) * (part <= ZZ ? 0.04 : 0.6);
    wanted.stress[XX] = seed % 2 ? 3 : NAN;
    wanted.max_rate = 0.1;
    SUCCEEDS(prill_world_deform(world, &wanted, &last_error));
    fill_box(world, zero3(), def.domain.max, is_flat ? 100 : 170, (range){0.25, 0.55}, 1);
    return world;
}

static double overlap_of_nearest_images(prill_domain_state cell, const prill_sphere *one, const prill_sphere *other) {
    const real3 size = subtract3(cell.max, cell.min);
    const real3 edges[] = {{size.x, 0, 0}, {cell.tilt.x, size.y, 0}, {cell.tilt.y, cell.tilt.z, size.z}};
    real3 apart = subtract3(one->position, other->position);
    for (int axis = 3; axis-- > 0;)
        apart = add_scaled3(apart, edges[axis], -round(ratio(along(apart, axis), along(size, axis))));
    return one->radius + other->radius - length3(apart);
}

// The count of contacts comes from the solver's own lists.
static void expect_no_contact_lost(prill_world *world, bool is_rigid, uint64_t seed) {
    const prill_stats stats = stats_of(world);
    const prill_domain_state cell = domain_of(world);
    const prill_sphere *spheres = spheres_of(world);
    uint64_t surely = 0, perhaps = 0;
    double deepest = 0;
    for (const prill_sphere *own = spheres; own < spheres + stats.spheres; own++)
        for (const prill_sphere *other = spheres; other < own; other++) {
            const double overlap = overlap_of_nearest_images(cell, own, other);
            surely += overlap > 1e-5;
            perhaps += overlap > -1e-5;
            deepest = greater_or_nan(deepest, overlap / (2 * least(own->radius, other->radius)));
        }
    cr_assert(surely <= stats.contacts && stats.contacts <= perhaps, "scene %d: %d contacts, not %d", (int)seed,
              (int)stats.contacts, (int)surely);
    cr_assert(deepest < (is_rigid ? 0.05 : 0.15) && deepest < stats.worst_overlap + 0.01, "scene %d: an overlap of %g",
              (int)seed, deepest);
}

UNDER_BOTH_SOLVERS(strain, random_cells_lose_no_contact) {
    for (uint64_t seed = 0; seed < (is_long_run() ? 100 : 4); seed++) {
        prill_world *world = random_world(def, seed);
        const uint64_t count = stats_of(world).spheres;
        const double height = domain_of(world).max.y;
        for (int look = 0; look < 20; look++) {
            run_for(world, 0.14);
            expect_no_contact_lost(world, def.solver == PRILL_SOLVER_IMPULSE, seed);
        }
        const prill_domain_state cell = domain_of(world);
        cr_expect_eq(stats_of(world).spheres, count);
        EXPECT_SHARE(cell.max.y, height * exp(cell.rate[YY] * stats_of(world).time), 1e-5); // a stretch is straight
        EXPECT_BELOW(fabs(cell.tilt.x), 0.65 * cell.max.x);
        destroy_worlds();
    }
}

UNDER_BOTH_SOLVERS(strain, a_restart_and_short_calls_change_no_bit) {
    const uint64_t unit = def.solver == PRILL_SOLVER_FORCE ? 101 : 5;
    prill_world *whole = random_world(def, 1), *pieces = random_world(def, 1);
    run(whole, 21 * unit);
    for (uint64_t piece = 1; piece <= 6; piece++) {
        run(pieces, piece * unit);
        domain_of(pieces);
        SUCCEEDS(prill_world_write_checkpoint(pieces, "saved.h5", &last_error));
        pieces = piece % 2 ? world_of_checkpoint(def, "saved.h5") : pieces;
    }
    cr_expect_eq(stats_of(pieces).state_hash, stats_of(whole).state_hash);
    cr_expect_eq(domain_of(pieces).max.x, domain_of(whole).max.x);
    cr_expect_eq(domain_of(pieces).strain[XZ], domain_of(whole).strain[XZ]);
}

static void expect_agreement(uint32_t lanes, prill_solver solver) {
    prill_world_def def = def_with_solver(def_for(PRILL_BACKEND_REFERENCE), solver);
    prill_world *expected = random_world(def, 0);
    def.backend = PRILL_BACKEND_OPENCL;
    def.lanes = lanes;
    prill_world *world = random_world(def, 0);
    run_for(expected, 0.3);
    run_for(world, 0.3);
    const prill_sphere *found = spheres_of(world), *truth = spheres_of(expected);
    int differing = 0;
    for (size_t i = 0; i < 170; i++)
        differing +=
            !(distance3(found[i].position, truth[i].position) + distance3(found[i].velocity, truth[i].velocity) < 1e-3);
    cr_expect_leq(differing, 2);
}

Test(strain, each_width_agrees_with_the_reference) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        if (is_long_run()) // compiling takes a minute, and Oclgrind has run soft spheres at one lane
            expect_agreement(1, solver);
        expect_agreement(0, solver);
    }
}

// LAMMPS gives 0.46 here: see bench/flow_shear.py. Rigid spheres must flow as stiff soft ones do.
UNDER_BOTH_SOLVERS(strain, steady_shear_has_the_friction_of_a_peer) {
    if (def.backend == PRILL_BACKEND_REFERENCE)
        skip_unless_long_run();
    def.gravity = zero3();
    def.dt = def.solver == PRILL_SOLVER_FORCE ? 0.0015 : 0.02;
    def.domain = box_of(make3(6.5, 6.5, 7), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, springy(2000, surface_with(0.7, 0.5, 0)));
    prill_deformation wanted = prill_default_deformation();
    wanted.rate[XZ] = 0.1;
    wanted.stress[ZZ] = 1;
    SUCCEEDS(prill_world_deform(world, &wanted, &last_error));
    fill_box(world, zero3(), def.domain.max, 290, (range){0.45, 0.55}, 0);
    run_for(world, 15);
    double shear = 0, pressure = 0;
    for (int look = 0; look < 400; look++) {
        run_for(world, 0.14);
        shear -= domain_of(world).stress[XZ] / 400;
        pressure += domain_of(world).stress[ZZ] / 400;
    }
    EXPECT_NEAR(pressure, 1, 0.1);
    EXPECT_NEAR(shear / pressure, 0.46, 0.025);
}

// So few spheres jam at once, and from then on are far stiffer than the gas that they were.
BOTH(strain, rigid_spheres_come_to_rest_at_a_stress) {
    for (int seed = 1; seed <= (is_long_run() ? 5 : 1); seed++) {
        prill_world *world = world_of_scene(
            def,
            "dimensions: 2\nmaterials: {sand: {density: 2650}}\n"
            "domain: {min: [0, 0], max: [0.04, 0.04], boundary: periodic, deform: {xx: {stress: 200}, yy: {stress: "
            "200}}}\n"
            "spheres: [{fill: {min: [0, 0], max: [0.04, 0.04]}, fraction: 0.6, radius: [0.0015, 0.0025]}]\n",
            LISTED(formatted("seed=%d", seed)));
        run(world, 5000);
        for (int look = 0; look < 10; look++) {
            run(world, 7);
            EXPECT_SHARE(domain_of(world).stress[XX], 200, 0.02);
            EXPECT_SHARE(domain_of(world).stress[YY], 200, 0.02);
        }
    }
}
