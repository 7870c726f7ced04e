// What a binding may pass on from its user unchecked: nothing at all, numbers that are none, and a world that is lost.
#include "prill/column.h"
#include "support/scenes.h"

TestSuite(refusing, .init = enter_scratch_folder, .fini = leave_scenes);

static const char PAIR[] = "{dt: 0.01, gravity: [0, 0, -1], probes: [{box: {min: [-9, -9, -9], max: [9, 9, 9]}}], "
                           "walls: [{name: floor, plane: {point: [0, 0, -5], normal: [0, 0, 1]}}], "
                           "spheres: [{position: [0, 0, 0], radius: 1}, {position: [3, 0, 0], radius: 1}]}";

// Every reading must end in this status. Gives how many things they found.
static size_t expect_readings(prill_world *world, prill_status expected) {
    prill_stats stats = {.size = sizeof stats};
    prill_probe_reading box = {.size = sizeof box};
    const prill_contact *contacts;
    const prill_contact_force *forces;
    const prill_sphere_load *loads;
    size_t counts[4] = {0};
    cr_expect_eq(prill_world_stats(world, &stats, &last_error), expected);
    cr_expect_eq(prill_world_count(world, &counts[0], &last_error), expected);
    cr_expect_eq(prill_world_contacts(world, &contacts, &counts[1], &last_error), expected);
    cr_expect_eq(prill_world_contact_forces(world, &forces, &counts[2], &last_error), expected);
    cr_expect_eq(prill_world_sphere_loads(world, &loads, &counts[3], &last_error), expected);
    cr_expect_eq(prill_world_read_probe(world, 0, &box, &last_error), expected);
    cr_expect_eq(prill_world_write_checkpoint(world, "saved.h5", &last_error), expected);
    return counts[0] + counts[1] + counts[2] + counts[3] + stats.spheres + box.count;
}

BOTH(refusing, a_world_that_has_been_emptied_answers_and_goes_on) {
    prill_world *world = world_of_scene(def, PAIR, NULL);
    run(world, 2);
    SUCCEEDS(prill_world_remove_spheres(world, (uint32_t[]){2, 1, 2}, 3, &last_error));
    SUCCEEDS(prill_world_remove_spheres(world, NULL, 0, &last_error));
    SUCCEEDS(prill_world_add_spheres(world, NULL, 0, &last_error));
    SUCCEEDS(prill_world_get_column(world, "position", NULL, 0, NULL, &last_error));
    SUCCEEDS(prill_world_set_column(world, "external_force", NULL, 0, NULL, &last_error));
    UPDATE(world, "gravity[2]=-2", "materials.default.friction=0", "walls.floor.velocity[0]=1");
    run(world, 2);
    cr_expect_eq(expect_readings(world, PRILL_OK), 0);
    world = world_of_checkpoint(def, "saved.h5");
    add_sphere(world, (prill_sphere){.radius = 1});
    run(world, 100);
    EXPECT_NEAR(spheres_of(world)[0].position.z, -1, 1e-5);
}

// In each call the first sphere is sound, so a change that was made in part would show.
BOTH(refusing, a_refused_change_of_spheres_changes_nothing) {
    prill_world *world = world_of_scene(def, PAIR, NULL), *untouched = world_of_scene(def, PAIR, NULL);
    run(world, 2);
    const uint32_t both[] = {1, 2}, unknown[] = {1, UINT32_MAX};
    for (size_t k = 0; prill_column_name(k); k++) {
        const char *name = prill_column_name(k);
        double values[6] = {1, 1, 1, 1, 1, 1};
        expect_bad_input(prill_world_set_column(world, name, unknown, 2, values, &last_error), "no sphere 4294967295");
        expect_bad_input(prill_world_set_column(world, name, NULL, SIZE_MAX, values, &last_error), "has 2 spheres");
        values[2 * prill_column_width(name) - 1] = k % 2 ? NAN : -INFINITY;
        expect_bad_input(prill_world_set_column(world, name, both, 2, values, &last_error), name);
    }
    const prill_sphere sound = {.position.y = 5, .radius = 1, .id = 7};
    const prill_sphere faulty[] = {
        sound, {.radius = 1, .id = 2}, {.radius = NAN}, {.radius = 1e200}, {.radius = 1, .material = 1}};
    for (size_t k = 0; k < COUNT_OF(faulty); k++)
        expect_bad_input(prill_world_add_spheres(world, (prill_sphere[]){sound, faulty[k]}, 2, &last_error), "");
    expect_bad_input(prill_world_add_spheres(world, &sound, SIZE_MAX, &last_error), "at most");
    expect_bad_input(prill_world_remove_spheres(world, unknown, 2, &last_error), "no sphere");
    run(untouched, 2);
    prill_world *const worlds[] = {world, untouched};
    for (size_t k = 0; k < COUNT_OF(worlds); k++) {
        add_sphere(worlds[k], (prill_sphere){.position.y = 5, .radius = 1}); // it gets the next id
        run(worlds[k], 5);
    }
    cr_expect_eq(stats_of(world).state_hash, stats_of(untouched).state_hash);
}

// The spin of a sphere that touches nothing moves nothing, so only a look at the spin itself finds this.
BOTH(refusing, a_spin_that_overflows_is_a_divergence_and_spoils_no_checkpoint) {
    prill_world *world = world_of_scene(def, PAIR, LISTED("materials.default.density=1e-9"));
    expect_readings(world, PRILL_OK);
    SUCCEEDS(prill_world_set_column(world, "external_torque", &(uint32_t){2}, 1, (double[]){0, 0, 1e308}, &last_error));
    prill_world_step(world, 2, NULL);
    expect_readings(world, PRILL_DIVERGED);
    expect_text(last_error.message, "sphere 2");
    const prill_probe_def gate = {sizeof gate, .shape = PRILL_PROBE_PLANE, .normal.z = 1};
    cr_expect_eq(prill_world_add_probe(world, &gate, &last_error), PRILL_DIVERGED);
    cr_expect_eq(TRY_UPDATE(world, "gravity[2]=0"), PRILL_DIVERGED);
    cr_expect_eq(prill_world_step(world, 1, &last_error), PRILL_DIVERGED);
    cr_expect_eq(prill_world_time(world_of_checkpoint(def, "saved.h5")), 0);
}
