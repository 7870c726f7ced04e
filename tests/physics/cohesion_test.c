// Cohesion under the force solver: random scenes, what is refused, and what `prill check` says. The closed forms of
// single contacts are cases of `prill validate`.
#include "support/loaded.h"
#include "support/program.h"
#include "support/scenes.h"
#include "world/world.h"

TestSuite(cohesion, .init = enter_scratch_folder, .fini = leave_scenes);

// The Bond numbers and the sizes are drawn. One material in two is less sticky, or not at all.
static prill_world *sticky_gas(prill_world_def def, prill_cohesion kind, unsigned short draw, double rolling_friction) {
    unsigned short seed[3] = {draw, (unsigned short)kind, 5};
    def.solver = PRILL_SOLVER_FORCE;
    def.cohesion = kind;
    def.seed = draw;
    def.dt = 1e-3;
    def.domain = box_of(make3(7, 7.5, 8), PRILL_BOUNDARY_PERIODIC);
    prill_surface own = springy(2000, surface_with(uniform(seed, 0.3, 1), uniform(seed, 0, 0.8), rolling_friction));
    own.work_of_adhesion = own.surface_tension = uniform(seed, 0.5, 3);
    own.cohesion_energy_density = uniform(seed, 10, 40);
    own.bridge_volume = uniform(seed, 1e-5, 2e-3);
    own.wetting_degrees = uniform(seed, 0, 60);
    prill_world *world = make_world(def, own);
    own.work_of_adhesion = own.surface_tension = own.cohesion_energy_density = 0.3 * (draw % 2);
    prill_fill_def fill = prill_default_fill_def();
    fill.region.max = def.domain.max;
    fill.random_speed = 2;
    fill.count = 20;
    fill.min_radius = 0.4;
    fill.max_radius = uniform(seed, 0.5, 0.9);
    SUCCEEDS(prill_world_add_material(world, "other", 4, &own, &fill.prototype.material, &last_error));
    SUCCEEDS(prill_world_fill(world, &fill, NULL, &last_error));
    fill_box(world, zero3(), def.domain.max, 400, (range){0.2, 0.45}, 2);
    return world;
}

static size_t count_stretched(prill_world *world) {
    const prill_sphere *spheres = spheres_of(world);
    SUCCEEDS(world_refresh(world, &last_error));
    const model *contents = &world->model;
    size_t count = 0;
    for (const contact_history *entry = contents->history.items;
         entry < contents->history.items + contents->history.count; entry++) {
        const prill_sphere *own = &spheres[entry->id - 1], *other = &spheres[entry->partner - 1];
        const double gap = length3(subtract3(own->position, other->position)) - own->radius - other->radius;
        count += gap > 1e-3 && gap < 1; // wider ones lie across a face
    }
    return count;
}

static void check_sticky_gas(prill_world_def def, prill_cohesion kind, unsigned short draw, double rolling_friction) {
    prill_world *whole = sticky_gas(def, kind, draw, rolling_friction);
    const prill_stats start = stats_of(whole);
    run(whole, 300);
    if (kind == PRILL_COHESION_JKR || kind == PRILL_COHESION_LIQUID)
        cr_expect_gt(count_stretched(whole), 2, "cohesion %d", kind);
    SUCCEEDS(prill_world_write_checkpoint(whole, "stretched.h5", &last_error));

    prill_world_def exact = def_for(PRILL_BACKEND_REFERENCE);
    exact.all_pairs = true;
    def.max_buckets = 8;
    prill_world *restarted = world_of_checkpoint(def, "stretched.h5"),
                *truth = world_of_checkpoint(exact, "stretched.h5");
    run(restarted, 10);
    run(truth, 10);
    const prill_sphere *found = spheres_of(restarted), *expected = spheres_of(truth);
    size_t close = 0; // a contact that rounding forms a step apart jumps by a step's pull
    for (size_t i = 0; i < start.spheres; i++)
        close += length3(subtract3(found[i].velocity, expected[i].velocity)) < 1e-4;
    cr_expect_geq(close + 4, start.spheres, "cohesion %d: %zu agree", kind, close);

    run(restarted, 290);
    run(whole, 300);
    const prill_stats end = stats_of(whole);
    cr_expect_eq(stats_of(restarted).state_hash, end.state_hash, "cohesion %d", kind);
    EXPECT_BELOW(length3(subtract3(end.momentum, start.momentum)), 1e-6 * start.kinetic_energy);
    EXPECT_BELOW(end.kinetic_energy + end.rotational_energy, start.kinetic_energy);
}

BOTH(cohesion, random_gases_keep_momentum_agree_with_all_pairs_and_restart_to_the_bit) {
    for (prill_cohesion kind = PRILL_COHESION_JKR; kind <= PRILL_COHESION_LIQUID; kind++)
        for (unsigned short draw = 1; draw <= 2; draw++)
            check_sticky_gas(def, kind, draw, 0);
}

Test(cohesion, so_they_do_at_every_width_with_rolling_and_on_top_of_hooke) {
    skip_unless_long_run();
    const uint32_t widths[] = {1, 8, 16};
    for (unsigned short draw = 0; draw < 12; draw++) {
        prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
        const prill_cohesion kind = (prill_cohesion)(1 + draw % 4);
        def.lanes = widths[draw % 3];
        def.law = kind != PRILL_COHESION_JKR && draw % 2 ? PRILL_LAW_HOOKE : PRILL_LAW_HERTZ;
        check_sticky_gas(def, kind, draw, 0.1);
    }
}

static const char POWDER[] = "solver: force\n"
                             "gravity: [0, 0, -9.81]\n"
                             "contact: {cohesion: jkr}\n"
                             "materials:\n"
                             "  powder: {density: 2500, young: 1e7, restitution: 1, work_of_adhesion: 0.1}\n"
                             "spheres: [{position: [0, 0, 0], radius: 1e-3, velocity: [0.5, 0, 0]}]\n";

Test(cohesion, what_is_missing_negative_or_not_built_is_refused_with_its_line) {
    const char *const cases[][3] = {
        {", work_of_adhesion: 0.1", "",
         "a.yaml:3: between \"powder\" and \"powder\", the contact law needs work_of_adhesion"},
        {"0.1}", "-0.1}", "a.yaml:5: "},
        {"jkr", "sjkr2", "a.yaml:3: between \"powder\" and \"powder\", the contact law needs cohesion_energy_density"},
        {"jkr", "liquid", "needs surface_tension and bridge_volume"},
        {"jkr", "dmt", "one of these: none jkr sjkr sjkr2 liquid"},
        {"force", "impulse", "a.yaml:3: the impulse solver lacks the cohesion jkr"},
        {"jkr", "jkr, law: hooke", "a.yaml:3: the cohesion jkr does not go with the law hooke; give law: hertz"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *at = strstr(POWDER, cases[k][0]);
        const char *text = formatted("%.*s%s%s", (int)(at - POWDER), POWDER, cases[k][1], at + strlen(cases[k][0]));
        expect_refused((scene_request){.source = write_file("a.yaml", text)}, cases[k][2]);
    }
}

Test(cohesion, a_coefficient_that_nothing_reads_is_noted) {
    const loaded read = load((scene_request){.source = write_file("a.yaml", POWDER), SETTINGS("contact={}")});
    expect_note(&read, "without contact: {cohesion: jkr}");
}

Test(cohesion, check_gives_the_bond_number_the_sticking_speed_and_the_share_of_the_rayleigh_time) {
    const json_t *result = json_result(PRILL("check", write_file("a.yaml", POWDER), "--set", "dt=1e-5", "--json"));
    const json_t *own = json_array_get(json_object_get(result, "cohesion"), 0);
    EXPECT_SHARE(json_field(own, "pull_off_force"), 235.619e-6, 1e-4);
    EXPECT_SHARE(json_field(own, "overlap_at_rest"), 1.07026e-6, 1e-4);
    EXPECT_SHARE(json_field(own, "bond_number"), 235.619e-6 / (2500 * sphere_volume(1e-3) * 9.81), 1e-4);
    EXPECT_SHARE(json_field(own, "sticking_speed"), 8.62468e-3, 1e-4);
    EXPECT_SHARE(json_field(own, "damped_sticking_speed"), 8.62468e-3, 2e-3);
    EXPECT_SHARE(json_field(result, "rayleigh_share"), 1e-5 / (M_PI * 1e-3 * sqrt(2500 * 2.6 / 1e7) / 0.92553), 1e-5);
    expect_text(PRILL("check", "a.yaml").output, "Bond number 2.294; sticks below a speed of 0.008625");
}

// The pair is run at the step that was warned of, so that the warning's figures are checked against the engine.
Test(cohesion, a_fifth_of_the_rayleigh_time_is_given_its_true_cost_and_is_not_said_to_diverge) {
    prill_world *world = world_of_scene(
        def_for(PRILL_BACKEND_REFERENCE), POWDER,
        LISTED("dt=1.65e-5", "gravity=[0,0,0]", "contact.cohesion=none", "materials.powder.restitution=0.5"));
    add_sphere(world, SPHERE(.radius = 1e-3, .position.x = 2.1e-3, .velocity.x = -0.5));
    run(world, 100);
    const char *warning = prill_world_warning(world, 0);
    double low = 0, high = 0, exact = 0;
    cr_assert(warning && strstr(warning, "rebounds at") && !strstr(warning, "diverge"), "%s", warning);
    cr_assert_eq(sscanf(strstr(warning, "rebounds at"), "rebounds at %lf to %lf in place of %lf", &low, &high, &exact),
                 3); // NOLINT(cert-err34-c)
    EXPECT_NEAR(exact, 0.5, 1e-3);
    EXPECT_NEAR(2 * spheres_of(world)[1].velocity.x, (low + high) / 2, (high - low) / 2 + 1e-3);
    EXPECT_BELOW(high - low, 0.05);
}

Test(cohesion, a_pull_that_crushes_a_soft_material_is_warned_of) {
    const outcome checked = PRILL("check", write_file("a.yaml", POWDER), "--set", "materials.powder.young=5e3");
    expect_text(checked.messages, "cohesion alone makes spheres of \"powder\" overlap by 8% of their diameter");
}

// A neck is stretched by 0.2 um between two spheres, and another between a sphere and the floor.
BOTH(cohesion, a_stretched_neck_is_in_every_measurement_and_reading_it_changes_nothing) {
    const double pull = 227.555e-6, on_floor = 461.432e-6, height = 1e-3 + 0.2e-6, apart = 2e-3 + 0.2e-6;
    prill_world *world = world_of_scene(
        def, POWDER,
        LISTED("dt=1e-8", "gravity=[0,0,0]", "materials.floor={young: rigid, restitution: 1, work_of_adhesion: 0.1}",
               "walls=[{plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: floor}]",
               "probes=[{box: {min: [-0.5, -0.5, 0.005], max: [0.5, 0.5, 1.005]}}]",
               "spheres=[{position: [0, 0, 0.999e-3], radius: 1e-3}, {position: [0, 0, 0.01], radius: 1e-3}, "
               "{position: [1.999e-3, 0, 0.01], radius: 1e-3}]"));
    run(world, 1);
    const double places[] = {0, 0, height, 0, 0, 0.01, apart, 0, 0.01};
    SUCCEEDS(prill_world_set_column(world, "position", NULL, 3, places, &last_error));
    for (int look = 0; look < 2; look++) {
        run(world, 1);
        const prill_contact_force *forces;
        const prill_wall_contact *on_walls;
        const prill_sphere_load *loads;
        prill_probe_reading box = {.size = sizeof box};
        size_t count;
        SUCCEEDS(prill_world_contact_forces(world, &forces, &count, &last_error));
        cr_assert_eq(count, 1);
        EXPECT_SHARE(forces->force.x, pull, 1e-3);
        SUCCEEDS(prill_world_wall_contacts(world, &on_walls, &count, &last_error));
        cr_assert_eq(count, 1);
        EXPECT_SHARE(on_walls->normal_force, -on_floor, 1e-3);
        EXPECT_SHARE(force_on_wall(world, 0).z, on_floor, 1e-3);
        SUCCEEDS(prill_world_sphere_loads(world, &loads, &count, &last_error));
        EXPECT_SHARE(loads[0].force.z, -on_floor, 1e-3);
        EXPECT_SHARE(loads[2].force.x, -pull, 1e-3);
        SUCCEEDS(prill_world_read_probe(world, 0, &box, &last_error));
        EXPECT_SHARE(box.stress[0], -pull * apart, 1e-3);
        cr_expect_eq(stats_of(world).contacts, 0);
    }
}

// The file must never be written again. It is the scene beside it at step 500.
Test(cohesion, a_checkpoint_of_version_5_opens_and_goes_on) {
    const prill_world_def def = def_for(PRILL_BACKEND_OPENCL); // its force is OpenCL source
    prill_world *world = world_of_checkpoint(def, PRILL_SOURCE_DIR "/tests/data/powders/version-5.h5");
    double before[3], after[3];
    SUCCEEDS(prill_world_get_column(world, "temperature", NULL, 3, before, &last_error));
    run(world, 500);
    SUCCEEDS(prill_world_get_column(world, "temperature", NULL, 3, after, &last_error));
    cr_expect(before[0] > 300 && after[0] > before[0] && after[1] == 310 && after[2] == 320);
    EXPECT_NEAR(spheres_of(world)[0].position.z, -0.5, 0.01);
    const double drag = 6 * M_PI * 0.5 * 0.5, speed = (1 - exp(-drag)) / drag;
    EXPECT_SHARE(spheres_of(world)[1].velocity.z, -speed, 1e-4);
    EXPECT_SHARE(spheres_of(world)[2].velocity.z, -speed / 4, 1e-4);
}
