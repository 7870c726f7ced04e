// Each example runs, shortened, with no warning, and begins to do what it says.
#include "support/loaded.h"
#include "support/worlds.h"
#include "world/world.h"

TestSuite(example, .timeout = 300);

static scene shown;

static void release(void) {
    scene_release(&shown);
}

// A setting keeps the test short, by asking for fewer spheres.
static prill_world *run_example(const char *name, const char *setting, double time) {
    const scene_request request = {.source = formatted(PRILL_SOURCE_DIR "/examples/%s.yaml", name),
                                   .settings = &setting,
                                   .setting_count = setting != NULL,
                                   .world = def_for(PRILL_BACKEND_OPENCL)};
    double dt;
    SUCCEEDS(scene_load(&request, &shown, &last_error));
    SUCCEEDS(prill_world_start(shown.world, &dt, &last_error));
    run(shown.world, (uint64_t)(time / dt));
    const char *warning = prill_world_warning(shown.world, 0);
    cr_expect(!warning && !shown.notes.count, "%s", warning ? warning : "a note");
    return shown.world;
}

static box3 bounds_of(prill_world *world) {
    const prill_sphere *spheres = spheres_of(world);
    box3 bounds = {spheres[0].position, spheres[0].position};
    for (size_t i = stats_of(world).spheres; i-- > 0;)
        bounds = including(bounds, spheres[i].position);
    return bounds;
}

Test(example, billiards_breaks_the_rack_and_loses_a_little_energy, .fini = release) {
    prill_world *world = run_example("billiards", NULL, 0.2);
    const double cue = 0.5 * 1740 * sphere_volume(0.02858) * (8 * 8 + 0.21 * 0.21);
    cr_expect(total_energy(world) < cue && total_energy(world) > cue / 2);
    cr_expect_geq(stats_of(world).collisions, 15);
}

Test(example, the_heap_is_poured_at_its_rate_onto_the_floor, .fini = release) {
    prill_world *world = run_example("heap", NULL, 0.3);
    EXPECT_SHARE(world->model.emitters.items[0].emitted_mass, 1.3 * 0.3, 0.07);
    EXPECT_NEAR(bounds_of(world).low.z, 0.003, 0.001);
}

Test(example, the_packing_grows_on_its_pavement, .fini = release) {
    prill_world *world = run_example("packing", "spheres.1.count=700", 0.25);
    cr_expect_eq(stats_of(world).emitted, 700);
    EXPECT_NEAR(bounds_of(world).low.z, 0.005, 0.0005);
}

Test(example, the_hopper_holds_its_grain_until_the_gate_opens, .fini = release) {
    prill_world *world = run_example("hopper", "spheres.0.fraction=0.02", 0.49);
    EXPECT_NEAR(bounds_of(world).low.z, -0.016, 0.001);
    run(world, (uint64_t)(0.3 / world->model.dt));
    const prill_stats stats = stats_of(world);
    cr_expect(stats.removed > 20 && world->model.probes.items[0].crossed.value > stats.removed_mass);
}

// The bridges draw the loose fill together, and it then stands.
Test(example, the_wet_column_stands_and_the_dry_one_runs_out, .fini = release) {
    prill_world *world = run_example(
        "wet-sand",
        "spheres=[{fill: {min: [0, 0, 0], max: [0.005, 0.005, 0.008]}, fraction: 0.5, radius: 0.0005, material: wet}, "
        "{fill: {min: [0.04, 0, 0], max: [0.045, 0.005, 0.008]}, fraction: 0.5, radius: 0.0005, material: dry}]",
        0.15);
    const prill_sphere *spheres = spheres_of(world);
    double tops[2] = {0};
    for (size_t i = stats_of(world).spheres; i-- > 0;)
        tops[spheres[i].material] = greatest(tops[spheres[i].material], spheres[i].position.z);
    cr_expect(tops[0] > 0.006 && tops[1] < 0.003, "%g and %g high", tops[0], tops[1]);
}

Test(example, the_powder_lands_on_its_gate, .fini = release) {
    prill_world *world = run_example("powder", "spheres.0.fraction=0.005", 0.0235);
    EXPECT_NEAR(bounds_of(world).low.z, 2.5e-5, 5e-6);
}

// It turns about y, so its bottom moves towards -x.
Test(example, the_drum_carries_its_bed_up_one_side, .fini = release) {
    prill_world *world = run_example("drum", "spheres.0.fraction=0.02", 0.6);
    const box3 bounds = bounds_of(world);
    cr_expect(bounds.low.z > -0.15 && bounds.low.x > -0.15 && bounds.low.x + bounds.high.x < -0.03);
}

Test(example, the_drum_carries_its_tablets_up_one_side, .fini = release) {
    prill_world *world = run_example("tablets", "spheres.0.fraction=0.04", 0.4);
    const box3 bounds = bounds_of(world);
    const prill_stats stats = stats_of(world);
    cr_expect(stats.clumps > 50 && stats.spheres == 9 * stats.clumps);
    cr_expect(bounds.low.z > -0.06 && bounds.high.z < 0 && bounds.low.x + bounds.high.x < -0.01);
}

// Both are poured at one rate. The stones stay where they land, and the spheres roll on.
Test(example, the_stones_spread_less_than_the_spheres, .fini = release) {
    prill_world *world = run_example("stones", NULL, 0.55);
    const prill_sphere *spheres = spheres_of(world);
    const prill_stats stats = stats_of(world);
    double spreads[2] = {0};
    for (size_t i = 0; i < stats.spheres; i++) {
        const real3 place = spheres[i].position;
        spreads[place.x > 0] += hypot(place.x - (place.x > 0 ? 0.22 : -0.2), place.y);
    }
    EXPECT_SHARE((double)stats.clumps, 330 * 0.55, 0.03);
    cr_expect_eq(stats.spheres, 6 * stats.clumps);
    EXPECT_BELOW(spreads[0] / 5, spreads[1]);
}

Test(example, the_wind_carries_the_husks_further_than_the_grain, .fini = release) {
    prill_world *world = run_example("winnowing", NULL, 0.45);
    const prill_sphere *spheres = spheres_of(world);
    size_t landed[2] = {0}, strays = 0;
    for (size_t i = stats_of(world).spheres; i-- > 0;) {
        landed[spheres[i].material] += spheres[i].position.z < 0.06;
        strays += spheres[i].position.z < 0.06 && (spheres[i].position.x > 0.1) != spheres[i].material;
    }
    cr_expect(landed[0] > 50 && landed[1] > 50 && strays < 10, "%zu, %zu and %zu", landed[0], landed[1], strays);
}

Test(example, the_hot_drum_gives_its_bed_the_heat_that_the_bed_gains, .fini = release) {
    prill_world *world = run_example("heated-drum", "spheres.0.fraction=0.01", 0.5);
    const prill_sphere *spheres = spheres_of(world);
    const prill_stats stats = stats_of(world);
    double mass = 0;
    for (size_t i = 0; i < stats.spheres; i++)
        mass += spheres[i].mass;
    cr_expect_gt(stats.mean_temperature, 301);
    EXPECT_SHARE(world->model.walls.items[0].heat.value, 385 * mass * (stats.mean_temperature - 300), 1e-5);
}

// An eighth of a second is one swing, and a quarter of one more brings the floor to its top.
Test(example, the_shaken_box_lifts_its_contents, .fini = release) {
    prill_world *world = run_example("shaken-box", "spheres.1.fraction=0.1", 0.125 * 1.25);
    const box3 bounds = bounds_of(world);
    cr_expect(bounds.low.z > 0.0116 && bounds.low.x > 0 && bounds.high.x < 0.12);
}

// The ore needs 0.7 s to reach the end of the belt, and its batches are evened out by then.
Test(example, the_belt_delivers_what_it_is_fed, .fini = release) {
    prill_world *world = run_example("conveyor", "spheres.0.radius=[0.007, 0.009]", 1.1);
    prill_probe_reading before = {.size = sizeof before}, delivered = before;
    SUCCEEDS(prill_world_read_probe(world, 0, &before, &last_error));
    run(world, (uint64_t)(2.5 / world->model.dt));
    SUCCEEDS(prill_world_read_probe(world, 0, &delivered, &last_error));
    EXPECT_SHARE(delivered.crossed - before.crossed, 3 * 2.5, 0.02);
    cr_expect_gt(world->model.walls.items[1].wear.value, 0);
}

Test(example, the_rock_core_bears_a_load_and_then_cracks, .fini = release) {
    prill_world *world = run_example("rock",
                                     "spheres.0={fill: {cylinder: {point: [0, 0, 0], radius: 0.004, length: 0.04}}, "
                                     "fraction: 0.5, radius: [0.0006, 0.0009]}",
                                     0.0007);
    const double stress = force_on_wall(world, 1).z / (M_PI * 0.004 * 0.004);
    cr_expect(stress > 3e6 && stress < 1e10 * 5 * 0.0007, "%g", stress);
    run(world, (uint64_t)(0.001 / world->model.dt));
    cr_expect_gt(stats_of(world).broken_bonds, 10);
}

Test(example, the_triaxial_sample_is_loaded_while_its_sides_hold, .fini = release) {
    prill_world *world = run_example("triaxial", "spheres.0.radius=[0.0016, 0.0024]", 0.016);
    prill_domain_state sample = {.size = sizeof sample};
    for (int look = 0; look < 40; look++) {
        run(world, (uint64_t)(0.001 / world->model.dt));
        SUCCEEDS(prill_world_read_domain(world, &sample, &last_error));
        EXPECT_SHARE(sample.stress[0], 1e5, 0.02);
        EXPECT_SHARE(sample.stress[1], 1e5, 0.02);
    }
    EXPECT_BELOW(2e5, sample.stress[2]);
}

Test(example, the_lifted_cylinder_leaves_a_heap_and_the_blades_do_work, .fini = release) {
    prill_world *world = run_example("repose", "spheres.0.radius=[0.005, 0.006]", 2.2);
    const box3 heap = bounds_of(world);
    cr_expect(heap.high.z > 0.02 && heap.high.z < 0.07 && heap.high.x > 0.06);
    release();
    world = run_example("mixer", "stages=[{duration: 1, set: {walls.blades.spin.rpm: 90}}]", 0.03);
    cr_expect_gt(world->model.walls.items[2].work.value, 0);
}
