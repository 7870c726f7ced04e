// Discs, cylinders, grids and contacts with walls, and measuring in a domain that deforms.
#include "model/cell.h"
#include "physics/crossing.h"
#include "reference/measuring.h"
#include "reference/near_pairs.h"
#include "support/loaded.h"
#include "support/scenes.h"
#include "support/walls.h"
#include "world/measure/readings.h"

TestSuite(probes, .timeout = 300, .init = enter_scratch_folder, .fini = leave_scenes);

#define REFERENCE def_for(PRILL_BACKEND_REFERENCE)
#define TWO_MATERIALS "materials: {a: {}, b: {}}\n"

static prill_probe_reading reading_of(prill_world *world, size_t index) {
    prill_probe_reading got = {.size = sizeof got};
    SUCCEEDS(prill_world_read_probe(world, index, &got, &last_error));
    return got;
}

// How often a straight path passes within `radius` of a disc that is repeated every 6 along x and z.
static double passes_by_brute_force(real3 from, real3 travel, real3 point, double radius) {
    double count = 0;
    for (int lap = -40; lap <= 40; lap++) {
        const double share = (point.z + 6 * lap - from.z) / travel.z;
        const real3 aside = subtract3(add_scaled3(from, travel, share), point);
        count += share > 0 && share <= 1 && hypot(remainder(aside.x, 6), aside.y) < radius;
    }
    return travel.z > 0 ? count : -count;
}

// The spheres all have one velocity, and so never meet. The disc lies across a periodic face.
UNDER_BOTH_SOLVERS(probes, a_disc_counts_what_goes_through_it) {
    const char *text = "contact: {law: hooke, stiffness: 100}\ndt: 0.02\n" TWO_MATERIALS
                       "domain: {min: [0, 0, 0], max: [6, 6, 6], boundary: [periodic, none, periodic]}\n"
                       "spheres: []\n"
                       "probes:\n"
                       "  - {plane: {point: [5.5, 3, 2], normal: [0, 0, -1], radius: 1.7}}\n"
                       "  - {plane: {point: [5.5, 3, 2], normal: [0, 0, 1], radius: 1.7}, material: b}\n"
                       "  - {plane: {point: [5.5, 3, 2], normal: [0, 0, -1]}, material: a}\n";
    prill_world *world =
        world_of_scene(def, text, LISTED(def.solver == PRILL_SOLVER_FORCE ? "solver=force" : "seed=1"));
    const real3 velocity = make3(13, 0.2, -9);
    unsigned short dice[3] = {3};
    double expected[3] = {0};
    for (uint32_t site = 0; site < 216; site++) {
        const uint32_t x = site % 6, y = site / 6 % 6, z = site / 36, kind = site % 5 == 0;
        const real3 from = add3(make3(x, y, z), uniform3(dice, 0.2, 0.8));
        const double mass = 1 + site % 3;
        add_sphere(world, SPHERE(from, velocity, .radius = 0.1, .mass = mass, .material = kind));
        const double through = mass * passes_by_brute_force(from, scale3(velocity, 2), make3(5.5, 3, 2), 1.7);
        expected[0] -= through;
        expected[1] += kind ? through : 0;
        expected[2] += kind ? 0 : 3 * mass;
    }
    run(world, 100);
    cr_expect(expected[0] > 200 && expected[1] < -20);
    for (size_t p = 0; p < 3; p++)
        EXPECT_SHARE(reading_of(world, p).crossed, expected[p], 1e-6);
}

Test(probes, a_disc_counts_each_lap_of_a_step) {
    const periods box = {{6, 0, 6}, {1.0 / 6, 0, 1.0 / 6}, .shortest_squared = 36};
    unsigned short dice[3] = {4};
    for (int trial = 0; trial < 2000; trial++) {
        const real3 from = uniform3(dice, -3, 3), travel = product3(uniform3(dice, -1, 1), make3(40, 2, 40));
        const real3 end = nearest_image(add3(from, travel), box);
        const double passes = passes_of_plane(from.z, end.z, travel.z, 1.0 / 6);
        EXPECT_NEAR(passes_of_disc(passes, end.z, end, travel, axis_vector(2), 6, 2, box),
                    passes_by_brute_force(from, travel, zero3(), 2), 1e-12);
    }
}

#define GAS                                                                                                            \
    TWO_MATERIALS "dt: 0.01\n"                                                                                         \
                  "domain: {min: [0, 0, 0], max: [10, 10, 10], boundary: [periodic, periodic, none]}\n"                \
                  "spheres:\n"                                                                                         \
                  "  - {fill: {min: [0, 0, 0], max: [10, 10, 10]}, count: 150, radius: [0.1, 0.2], random_speed: 1}\n" \
                  "  - {fill: {min: [0, 0, 0], max: [10, 10, 10]}, count: 150, radius: [0.1, 0.2], random_speed: 1, "  \
                  "material: b}\n"

static void expect_contents(prill_world *world, size_t index, bool (*holds)(const prill_sphere *), double volume) {
    const uint32_t dimensions = world_model(world)->dimensions;
    const prill_sphere *spheres = spheres_of(world);
    double count = 0, covered = 0, mass = 0;
    real3 momentum = zero3();
    for (const prill_sphere *own = spheres; own < spheres + 300; own++) {
        if (!holds(own))
            continue;
        count++, mass += own->mass;
        covered += dimensions == 2 ? M_PI * pow(own->radius, 2) : 4 * M_PI / 3 * pow(own->radius, 3);
        momentum = add_scaled3(momentum, own->velocity, own->mass);
    }
    const prill_probe_reading got = reading_of(world, index);
    cr_expect(count > 10 && (double)got.count == count);
    EXPECT_SHARE(got.fraction, covered / volume, 1e-12);
    EXPECT_NEAR(distance3(got.velocity, divide3(momentum, mass)), 0, 1e-12);
}

static bool is_in_leaning_cylinder(const prill_sphere *sphere) {
    const real3 axis = make3(0.6, 0, 0.8);
    for (int image = 0; image < 2; image++) {
        const real3 offset = subtract3(sphere->position, make3(8 - 10 * image, 5, 2));
        if (dot3(offset, axis) >= 0 && dot3(offset, axis) < 7 && length3(cross3(offset, axis)) < 3)
            return true;
    }
    return false;
}

static bool is_b_in_drum(const prill_sphere *sphere) {
    return sphere->material == 1 && hypot(sphere->position.x - 5, sphere->position.z - 5) < 4;
}

static bool is_in_circle(const prill_sphere *sphere) {
    return hypot(remainder(sphere->position.x - 1, 10), sphere->position.y - 5) < 3;
}

Test(probes, a_cylinder_holds_what_brute_force_finds) {
    prill_world *world =
        world_of_scene(REFERENCE,
                       GAS "probes:\n"
                           "  - {cylinder: {point: [8, 5, 2], axis: [3, 0, 4], radius: 3, length: 7}}\n"
                           "  - {cylinder: {point: [5, 3, 5], axis: [0, -1, 0], radius: 4, length: 10}, material: b}\n",
                       NULL);
    expect_contents(world, 0, is_in_leaning_cylinder, M_PI * 9 * 7);
    expect_contents(world, 1, is_b_in_drum, M_PI * 16 * 10);
    world = world_of_scene(REFERENCE, GAS "probes: [{cylinder: {point: [1, 5], radius: 3}}]", LISTED("dimensions=2"));
    expect_contents(world, 0, is_in_circle, M_PI * 9);
}

// Two spheres in a cell move at (1, 2, 0) plus and minus (3, 0, 1) over their masses. In the next, two are pressed.
Test(probes, a_grids_cells_have_their_closed_forms) {
    prill_world *world =
        world_of_scene(REFERENCE,
                       "solver: force\ncontact: {law: hooke, stiffness: 100}\ndt: 0.01\n"
                       "spheres:\n"
                       "  - {position: [1, 5, 1], velocity: [4, 2, 1], radius: 0.5, mass: 1}\n"
                       "  - {position: [3, 5, 1], velocity: [0, 2, -0.33333333333333333], radius: 0.5, mass: 3}\n"
                       "  - {position: [5, 1, 3], radius: 0.5}\n"
                       "  - {position: [5, 1.9, 3], radius: 0.5}\n"
                       "probes: [{grid: {min: [0, 0, 0], max: [12, 8, 4], cells: [3, 2, 2]}}]\n",
                       NULL);
    const prill_grid_cell *cells;
    uint32_t counts[3];
    SUCCEEDS(prill_world_read_grid(world, 0, &cells, counts, &last_error));
    cr_assert(counts[0] == 3 && counts[1] == 2 && counts[2] == 2);
    for (int c = 0; c < 12; c++)
        EXPECT_NEAR(cells[c].fraction, c == 3 || c == 7 ? M_PI / 3 / 32 : 0, 1e-15);
    EXPECT_NEAR(distance3(cells[3].velocity, make3(1, 2, 0)), 0, 1e-15);
    EXPECT_SHARE(cells[3].granular_temperature, 10 * (1 + 1.0 / 3) / (3 * 4), 1e-14);
    EXPECT_SHARE(cells[3].stress[STRESS_XZ], 3 * (1 + 1.0 / 3) / 32, 1e-14);
    EXPECT_SHARE(cells[7].stress[STRESS_YY], 0.9 * 10 / 32, 1e-14);
    cr_expect(cells[7].granular_temperature == 0 && cells[7].stress[STRESS_XX] == 0);
}

Test(probes, bad_ones_are_refused_with_their_line) {
#define GRID "grid: {min: [0, 0, 0], max: [1, 1, 1], cells: "
    const char *const faults[][2] = {
        {"cylinder: {point: [0, 0, 0], radius: 1}", "needs a radius and a length"},
        {"cylinder: {point: [0, 0, 0], radius: 6, length: 1}", "is 12 long along x"},
        {"cylinder: {point: [0, 0, 0], axis: [0, 0, 0], radius: 1, length: 1}", "axis must be finite and not zero"},
        {"plane: {point: [0, 0, 0], normal: [0, 0, 1], radius: 0}", "radius must be a positive number"},
        {"box: {min: [0, 0, 0], max: [1, 1, 1]}, material: c", "\"c\""},
        {"mixing: {between: [a, a], cell: 1}", "two materials that differ"},
        {"mixing: {between: [a, c], cell: 1}", "\"c\""},
        {"mixing: {between: [a, b], cell: 1}, material: a", "unknown key \"material\""},
        {"heap: {point: [0, 0, 0], up: [1, 0, 1]}", "at right angles to every periodic axis"},
        {"heap: {point: [0, 0, 0], ridge: [0, 0, 2]}", "not along its way up"},
        {"heap: {point: [0, 0, 0]}, " GRID "[1, 1, 1]}", "unknown key \"grid\""},
        {GRID "[1, 0, 1]}", "from 1 to"},
        {GRID "[4000000, 4000000, 4000000]}", "may have 4000000 in all"},
        {GRID "[1, 1, 1]}, name: ../up", "cannot have a slash"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *path = write_file("bad.yaml", formatted(GAS "probes: [{%s}]\n", faults[i][0]));
        expect_refused((scene_request){.source = path}, faults[i][1]);
        expect_refused((scene_request){.source = path}, "bad.yaml:7: ");
    }
}

// Friction and rolling friction hold each sphere on its slope, which then bears its weight.
UNDER_BOTH_SOLVERS(probes, a_wall_contact_has_its_point_and_its_parts) {
    const real3 normal = unit3(make3(-0.2, 0.1, 1)), along_x = make3(10, 0, 2), along_y = make3(0, 10, -1);
    prill_world *world = make_world(def, springy(WALL_STIFFNESS, surface_with(0.1, 0.8, 0.5)));
    add_plane(world, make3(0, 0, -20), normal);
    add_wall_to(world, panel_wall(scale3(add3(along_x, along_y), -0.3), along_x, along_y));
    const real3 points[] = {make3(1, 0, 0.2), make3(0, 0, -20)};
    for (int i = 0; i < 2; i++)
        add_sphere(world, SPHERE(add_scaled3(points[i], normal, 0.5), .radius = 0.5));
    add_sphere(world, SPHERE({0, 0, 500}, .radius = 0.5));
    run_for(world, 6);
    const prill_wall_contact *contacts;
    size_t count;
    SUCCEEDS(prill_world_wall_contacts(world, &contacts, &count, &last_error));
    cr_assert_eq(count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const prill_wall_contact own = contacts[i];
        cr_expect(own.id == i + 1 && own.wall == 1 - i);
        EXPECT_NEAR(distance3(own.normal, normal), 0, 1e-9);
        EXPECT_NEAR(distance3(own.point, points[i]), 0, 0.02);
        EXPECT_NEAR(dot3(subtract3(own.point, points[i]), normal), 0, 1e-9);
        EXPECT_NEAR(own.overlap, 0.5 - dot3(subtract3(spheres_of(world)[i].position, points[i]), normal), 1e-9);
        EXPECT_NEAR(distance3(own.force, axis_vector(2)), 0, 0.01);
        EXPECT_NEAR(own.normal_force, normal.z, 0.01);
        EXPECT_NEAR(distance3(own.tangential_force, tangential3(axis_vector(2), normal)), 0, 0.01);
    }
}

#define SHEARED                                                                                                        \
    "contact: {law: hooke, stiffness: 1000}\n"                                                                         \
    "materials: {a: {density: 1.909859, restitution: 0.5}}\n"                                                          \
    "domain: {min: [0, 0, 0], max: [6, 6, 6], boundary: periodic,\n"                                                   \
    "         deform: {xz: {rate: 0.4}, xy: {rate: -0.3}, yz: {rate: 0.2}, zz: {rate: -0.1}}}\n"

static prill_world *sheared_world(prill_world_def def, prill_solver solver) {
    const bool is_soft = solver == PRILL_SOLVER_FORCE;
    return world_of_scene(
        def,
        SHEARED
        "spheres: [{fill: {min: [0, 0, 0], max: [6, 6, 6]}, fraction: 0.45, radius: [0.3, 0.6], random_speed: 1}]",
        LISTED(is_soft ? "solver=force" : "solver=impulse", is_soft ? "dt=0.004" : "dt=0.02"));
}

Test(probes, near_pairs_are_found_through_tilted_faces) {
    prill_world *world = sheared_world(REFERENCE, PRILL_SOLVER_FORCE);
    run_for(world, 1.1);
    const model *contents = world_model(world);
    near_pair_array pairs = {0};
    SUCCEEDS(find_near_pairs(contents, 0, 0.3, &pairs, &last_error));
    size_t expected = 0, across = 0;
    for (size_t k = 0; k < contents->spheres.count * contents->spheres.count * 125; k++) {
        const prill_sphere *one = &contents->spheres.items[k / 125 / contents->spheres.count];
        const prill_sphere *other = &contents->spheres.items[k / 125 % contents->spheres.count];
        const int x = (int)(k % 5) - 2, y = (int)(k / 5 % 5) - 2, z = (int)(k / 25 % 5) - 2;
        const bool is_near =
            one < other &&
            distance3(one->position, add3(other->position, times_vector(model_edges(contents), make3(x, y, z)))) <=
                one->radius + other->radius + 0.3;
        expected += is_near;
        across += is_near && z;
    }
    cr_expect(pairs.count == expected && across > 20, "%zu pairs, not %zu", pairs.count, expected);
    free(pairs.items);
}

// Each sphere moves with the flow, but for (0.3, 0, 0.1) either way. So both places have one relative velocity.
Test(probes, a_contact_across_a_sheared_face_gives_the_stress_of_one_within) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_domain_state states[2];
        for (int across = 0; across < 2; across++) {
            prill_world *world = world_of_scene(
                REFERENCE, SHEARED "spheres: []\ndt: 0.02",
                LISTED(solver == PRILL_SOLVER_FORCE ? "solver=force" : "seed=1", "domain.tilt=[1, -2, 0.5]"));
            const real3 half = scale3(make3(0.6, 0, 0.8), solver == PRILL_SOLVER_FORCE ? 0.49 : 0.501);
            for (int side = -1; side <= 1; side += 2) {
                const real3 at = add_scaled3(make3(3, 3, across ? 6 : 3), half, side);
                add_sphere(
                    world,
                    SPHERE(at, add_scaled3(model_streaming_velocity(world_model(world), at), make3(0.3, 0, 0.1), -side),
                           .radius = 0.5));
            }
            states[across].size = sizeof states[across];
            SUCCEEDS(prill_world_read_domain(world, &states[across], &last_error));
        }
        cr_expect_gt(states[0].stress[STRESS_ZZ], 5 / 216.0); // motion alone gives 0.02 / 216
        for (int part = 0; part < STRESS_PARTS; part++)
            EXPECT_NEAR(states[1].stress[part], states[0].stress[part], 1e-12);
    }
}

// The spheres have no motion but the flow's, and the domain shrinks to half the height of the probes.
Test(probes, a_region_of_a_domain_that_deforms_counts_every_image_and_no_flow_as_agitation) {
    prill_world *world = world_of_scene(
        REFERENCE,
        "dt: 0.01\ndomain: {min: [0, 0, 0], max: [4, 4, 8], boundary: periodic, deform: {xz: {rate: 0.5}}}\n"
        "spheres: [{fill: {min: [0, 0, 0], max: [4, 4, 8]}, count: 40, radius: 0.05}]\n"
        "probes: [{box: {min: [0, 0, 0], max: [4, 4, 8]}}, {grid: {min: [0, 0, 0], max: [4, 4, 8], cells: [1, 1, 2]}}]",
        NULL);
    run(world, 70);
    const prill_grid_cell *cells;
    SUCCEEDS(prill_world_read_grid(world, 1, &cells, (uint32_t[3]){0}, &last_error));
    for (int c = 0; c < 2; c++) {
        EXPECT_NEAR(distance3(cells[c].velocity, make3(1 + 2 * c, 0, 0)), 0, 1e-9);
        EXPECT_NEAR(cells[c].granular_temperature, 0, 1e-18);
    }
    cr_expect_eq(reading_of(world, 0).count, 40);
    UPDATE(world, "domain.deform={zz: {rate: -0.69314718056}, xz: {rate: 0}}");
    run(world, 100);
    cr_expect_eq(reading_of(world, 0).count, 80);
}

Test(probes, a_device_finds_the_references_stress_in_a_domain_that_deforms) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *world = sheared_world(def_for(PRILL_BACKEND_OPENCL), solver);
        measurements found = {0}, expected = {0};
        for (int row = 0; row < 12; row++) {
            run_for(world, 0.14);
            SUCCEEDS(world_measure(world, false, &found, &last_error));
            SUCCEEDS(world_refresh(world, &last_error));
            SUCCEEDS(measure_model(world_model(world), &expected, NULL, &last_error));
            const double *stress = expected.domain_stress;
            for (int part = 0; part < STRESS_PARTS; part++)
                EXPECT_NEAR(found.domain_stress[part], stress[part], 1e-4 * (stress[0] + stress[1] + stress[2]));
            EXPECT_NEAR((double)found.contacts, (double)expected.contacts, solver == PRILL_SOLVER_FORCE ? 0 : 5);
        }
        cr_expect_gt(expected.contacts, 20);
        measurements_release(&found);
        measurements_release(&expected);
    }
}
