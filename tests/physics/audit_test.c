// Steps that check themselves: what they measure, taking them in parts, and what the user is told.
#include "support/program.h"
#include "support/walls.h"
#include "world/world.h"

TestSuite(audit, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Nothing but the push that mends the overlap does any work.
BOTH(audit, lifting_a_sunken_sphere_is_energy_made) {
    def.gravity.z = -9.81;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_floor(world);
    add_sphere(world, SPHERE(.position.z = 0.4, .radius = 0.5, .mass = 3));
    run(world, 40);
    const prill_stats stats = stats_of(world);
    EXPECT_SHARE(stats.energy_made, 3 * 9.81 * 0.1, 0.02);
    EXPECT_SHARE(stats.worst_overlap, 0.1, 1e-4);
    cr_expect_eq(stats.solver, PRILL_SOLVER_IMPULSE);
    expect_text(prill_world_warning(world, 0), "1 sphere starts inside the wall");
    expect_text(prill_world_warning(world, 1), "the worst overlap of the run is 10.0% of a diameter");
}

BOTH(audit, the_work_of_a_wall_is_not_energy_made) {
    def.gravity.z = -1;
    prill_world *world = make_world(def, surface_with(0.7, 0.5, 0));
    prill_wall_def lift = prill_default_wall_def();
    lift.normal = make3(0, 0, 1);
    lift.motion.velocity = make3(1, 0, 0.5);
    add_wall_to(world, lift);
    add_sphere(world, SPHERE(.position.z = 1, .radius = 0.5));
    run_for(world, 20);
    cr_assert_gt(stats_of(world).potential_energy, 10);
    EXPECT_BELOW(stats_of(world).energy_made, 0.01);
}

// A face-centred crystal of hard spheres, at 97% of close packing, where each has about 30 impacts a step. The pressure
// is Speedy's (J. Phys.: Condens. Matter 10, 4387).
BOTH(audit, a_dense_crystal_has_its_pressure) {
    const double share = 0.97, cell = sqrt(2) / cbrt(share);
    def.domain = box_of(make3(3 * cell, 3 * cell, 3 * cell), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    unsigned short state[3] = {5};
    for (int k = 0; k < 216; k++) {
        const int x = k % 6, y = k / 6 % 6, z = k / 36;
        if ((x + y + z) % 2 == 0)
            add_sphere(world, SPHERE(.position = scale3(make3(x, y, z), cell / 2), .velocity = uniform3(state, -1, 1),
                                     .radius = 0.5));
    }
    run(world, 200);
    const prill_stats stats = stats_of(world);
    const double heat = stats.kinetic_energy - dot3(stats.momentum, stats.momentum) / (2 * 108);
    EXPECT_SHARE(stats.pressure * pow(3 * cell, 3) / (2.0 / 3 * heat),
                 3 / (1 - share) - 0.5921 * (share - 0.7072) / (share - 0.601), 0.04);
    EXPECT_BELOW(stats.worst_overlap, 0.05);
}

static prill_world *make_dense_gas(prill_world_def def, size_t count) {
    const double side = cbrt((double)count * sphere_volume(0.5) / 0.64);
    def.domain = box_of(make3(side, side, side), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    fill_box(world, zero3(), def.domain.max, count, (range){0.5, 0.5}, 1);
    return world;
}

BOTH(audit, a_dense_gas_has_the_pressure_of_a_tenth_of_the_step) {
    prill_world *usual = make_dense_gas(def, 240);
    run(usual, 150);
    def.dt = stats_of(usual).dt / 10;
    prill_world *fine = make_dense_gas(def, 240);
    run(fine, 1500);
    EXPECT_SHARE(stats_of(usual).pressure, stats_of(fine).pressure, 0.04);
    EXPECT_BELOW(stats_of(usual).worst_overlap, 0.05);
}

BOTH(audit, balls_on_a_table_swap_velocities_however_slowly_they_meet) {
    const double speeds[] = {0.01, 0.002}, radii[] = {0.01, 0.03};
    def.gravity.z = -9.81;
    for (size_t k = 0; k < COUNT_OF(speeds); k++) {
        const double radius = radii[k];
        prill_world *world = make_world(def, surface_with(1, 0, 0));
        add_floor(world);
        add_sphere(world, SPHERE(.position = {-2 * radius - 0.05 * speeds[k], 0, radius}, .velocity.x = speeds[k],
                                 .radius = radius));
        add_sphere(world, SPHERE(.position.z = radius, .radius = radius));
        run_for(world, 0.1);
        EXPECT_NEAR(spheres_of(world)[0].velocity.x, 0, 0.01 * speeds[k]);
        EXPECT_SHARE(spheres_of(world)[1].velocity.x, speeds[k], 0.01);
    }
}

// A ball is thrown at grains on a floor that is shaken.
static prill_world *make_hard_landing(prill_world_def def) {
    def.gravity.z = -1;
    def.dt = 0.03;
    def.sums_wall_impulses = true;
    def.domain = box_of(make3(7, 7, 40), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(0.6, 0.4, 0.05));
    prill_wall_def floor = sheet_wall(level, 20, 1);
    floor.motion.amplitude.z = 0.01;
    floor.motion.hertz = 0.3;
    add_wall_to(world, floor);
    fill_box(world, make3(0, 0, 0.1), make3(7, 7, 3), 100, (range){0.4, 0.5}, 0);
    add_sphere(world, SPHERE(.position = {3, 3, 5}, .velocity.z = -20, .radius = 1.5, .mass = 2000));
    return world;
}

BOTH(audit, steps_in_parts_repeat_however_they_are_called_for) {
    prill_world *straight = make_hard_landing(def), *reloaded = make_hard_landing(def);
    run(straight, 40);
    uint32_t most_halvings = 0;
    for (int step = 0; step < 40; step++) {
        run(reloaded, 1);
        SUCCEEDS(world_edit(reloaded, &last_error));
        most_halvings |= reloaded->model.audit.halvings;
    }
    cr_assert(most_halvings);
    const prill_stats expected = stats_of(straight), found = stats_of(reloaded);
    cr_expect(found.state_hash == expected.state_hash && found.collisions == expected.collisions);
    cr_expect(found.worst_overlap == expected.worst_overlap && found.energy_made == expected.energy_made);
    cr_expect(found.steps == 40 && found.time == 40 * 0.03);
    EXPECT_SHARE(state_of_wall(reloaded, 0).impulse.z, state_of_wall(straight, 0).impulse.z, 1e-12);
}

BOTH(audit, a_wall_feels_the_parts_that_are_kept_and_no_others) {
    prill_world *world = make_hard_landing(def);
    double weight = 0, impulse = 0;
    for (size_t i = 0; i <= 100; i++)
        weight += spheres_of(world)[i].mass;
    for (int step = 0; step < 40; step++) {
        run(world, 1);
        impulse += 0.03 * force_on_wall(world, 0).z;
    }
    const double expected = -20 * 2000 - weight * 40 * 0.03 - stats_of(world).momentum.z;
    EXPECT_SHARE(impulse, expected, 1e-4);
    EXPECT_SHARE(state_of_wall(world, 0).impulse.z, expected, 1e-4);
}

// A rule's force is worked out afresh for each part. This one pushes the two apart with a force of 1, wherever they
// are.
static prill_vec3 push_apart(const prill_pair *pair, double time, void *context) {
    (void)time, (void)context;
    return pair->normal;
}

BOTH(audit, a_rule_gives_the_same_impulse_in_parts) {
    def.dt = 0.1;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_floor(world);
    add_sphere(world, SPHERE(.position = {0, 9, 5}, .radius = 0.5));
    add_sphere(world, SPHERE(.position = {2, 9, 5}, .radius = 0.5));
    add_sphere(world, SPHERE(.position.z = 0.5, .radius = 0.5));
    add_sphere(world, SPHERE(.position.z = 1.55, .velocity.z = -3, .radius = 0.5, .mass = 100));
    prill_rule_def rule = prill_default_rule_def();
    rule.range = 2;
    rule.function = push_apart;
    rule.source = "float3 rule(const prill_pair pair, const float time) { return pair.normal; }";
    add_rule(world, rule);
    run(world, 1);
    cr_assert_gt(stats_of(world).collisions, IMPACT_ROUNDS / 2); // the floor has the rest, so one part cannot do it
    run(world, 3);
    EXPECT_SHARE(spheres_of(world)[1].velocity.x, 0.4, 1e-5);
    EXPECT_SHARE(spheres_of(world)[1].position.x, 2 + 0.5 * 0.4 * 0.4, 1e-5);
}

// The lid ends at 0.28 of the height that it starts at, so the spheres would fill the room one and a half times over.
BOTH(audit, a_crushed_bed_stays_between_its_meshes_and_its_true_worst_is_told) {
    def.domain = box_of(make3(2, 2, 9), PRILL_BOUNDARY_WALL);
    def.domain.min = make3(-2, -2, -9);
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_wall_to(world, sheet_wall(level, 3, 1));
    prill_wall_def lid = sheet_wall(level, 3, 1);
    for (size_t k = 0; k < 6; k++)
        ((prill_triangle *)lid.triangles)[k / 3].corners[k % 3].z = 5;
    lid.motion.velocity.z = -1;
    add_wall_to(world, lid);
    fill_box(world, make3(-2, -2, 0), make3(2, 2, 5), 85, (range){0.4, 0.5}, 0);
    double worst = 0;
    while (stats_of(world).time < 3.6) {
        run(world, 1);
        const prill_stats stats = stats_of(world);
        worst = greater_or_nan(worst, stats.max_overlap);
        for (size_t i = 0; i < stats.spheres; i++)
            cr_assert(spheres_of(world)[i].position.z > 0 && spheres_of(world)[i].position.z < 5 - stats.time);
    }
    cr_assert_gt(worst, 0.2);
    EXPECT_NEAR(stats_of(world).worst_overlap, worst + 0.05, 0.0501);
    expect_text(prill_world_warning(world, 0), formatted("run is %.1f%%", 100 * stats_of(world).worst_overlap));
    cr_expect_null(prill_world_warning(world, 1));
}

// A sphere between a floor and a lid that ends 0.6 of its diameter above it overlaps one of them by at least a fifth.
Test(audit, the_program_warns_once_and_of_the_worst) {
    write_file("vice.yaml", "time: 1\ndt: 0.001\nspheres: [{position: [0, 0, 0.5], radius: 0.5}]\nwalls:\n"
                            "  - {plane: {point: [0, 0, 0], normal: [0, 0, 1]}}\n"
                            "  - {plane: {point: [0, 0, 1], normal: [0, 0, -1]}, velocity: [0, 0, -0.4]}\n");
    const outcome run = PRILL("run", "vice.yaml", "--json", "--backend", "reference");
    const json_t *result = json_result(run);
    cr_expect_str_eq(json_string_value(json_object_get(result, "solver")), "impulse");
    EXPECT_NEAR(json_field(result, "worst_overlap"), 0.205, 0.0051);
    expect_text(run.messages, formatted("run is %.1f%%", 100 * json_field(result, "worst_overlap")));
    cr_expect_eq(strchr(run.messages, '\n')[1], '\0', "%s", run.messages);
}

// Hooke's spring, with no damping, is deepest when it holds all the energy.
BOTH(audit, the_force_solver_remembers_its_deepest_overlap) {
    def = def_with_solver(def, PRILL_SOLVER_FORCE);
    def.gravity.z = 0;
    def.dt = 0.0002;
    for (int partner = 0; partner < 3; partner++) {
        prill_world *world = make_wall_world(def, 1, 0);
        if (partner == 0)
            add_floor(world);
        else if (partner == 1)
            add_wall_to(world, sheet_wall(level, 2, 1));
        else
            add_sphere(world, SPHERE(.position.z = -0.2, .radius = 0.2, .fixed = true));
        add_sphere(world, SPHERE(.position.z = 0.6, .velocity.z = -2, .radius = 0.5));
        run_for(world, 0.2);
        const prill_stats stats = stats_of(world);
        EXPECT_SHARE(stats.worst_overlap, 2 / sqrt(WALL_STIFFNESS) / (partner == 2 ? 0.4 : 1), 0.01);
        cr_expect(stats.max_overlap == 0 && stats.energy_made == 0 && stats.solver == PRILL_SOLVER_FORCE);
    }
}

// The spring can hold 1250 before the centre is at the mesh, and each sphere brings 1800.
BOTH(audit, centres_pressed_through_a_mesh_are_warned_of) {
    def = def_with_solver(def, PRILL_SOLVER_FORCE);
    prill_world *world = make_wall_world(def, 1, 0);
    add_wall_to(world, sheet_wall(level, 9, 1));
    for (int k = 1; k <= 3; k++)
        add_sphere(world, SPHERE(.position = {2 * k, 0, 3 * k}, .velocity.z = -60, .radius = 0.5));
    for (int call = 0; call < 10; call++)
        run_for(world, 0.03);
    const char *last = NULL;
    for (size_t k = 0; prill_world_warning(world, k); k++)
        last = prill_world_warning(world, k);
    expect_text(last, "pressed through a mesh or a cylinder 3 times");
}
