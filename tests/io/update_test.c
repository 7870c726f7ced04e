// Changing a world by the keys of a scene.
#include "support/folders.h"
#include "support/scenes.h"
#include "world/world.h"

TestSuite(update, .init = enter_scratch_folder, .fini = leave_scenes);

#define ON_HOST def_for(PRILL_BACKEND_REFERENCE)

// Something of every kind that can change. The paddle is a mesh.
static const char MILL[] =
    "dt: 0.01\ngravity: [0, 0, -1]\ndomain: {min: [-4, -2, -4], max: [4, 2, 6]}\n"
    "contact: {law: hooke, stiffness: 2000}\n"
    "materials: {sand: {density: 2, friction: 0.25}, steel: {friction: 1}, clay: {friction: 0.25}}\n"
    "pairs: [{between: [sand, clay], friction: 0.25, restitution: 0.1}]\n"
    "walls:\n"
    "  - {name: floor, plane: {point: [0, 0, -2], normal: [0, 0, 1]}, material: steel}\n"
    "  - {name: paddle, mesh: paddle.obj, material: clay, spin: {axis: [0, 1, 0], point: [0, 0, -1], rpm: 0}}\n"
    "  - {name: lid, plane: {point: [0, 0, 5.5], normal: [0, 0, -1]}, from: 100}\n"
    "spheres:\n"
    "  - {fill: {min: [-3, -2, -2], max: [3, 2, 0]}, count: 40, radius: 0.4}\n"
    "  - {emit: {min: [-3, -2, 3], max: [3, 2, 5]}, rate: 2, radius: 0.4}\n";

#define ALL_CHANGES                                                                                                    \
    "gravity=[0.1, 0, -2]", "materials.sand.friction=0.09", "materials.steel.rolling_friction=0.1",                    \
        "materials.sand.rolling_friction=0.1", "contact.stiffness=3000", "walls[1].spin.rpm=-7",                       \
        "walls[0].oscillate={direction: [0, 0, 1], amplitude: 0.05, hertz: 0.7}", "walls[2].from=0.2",                 \
        "walls[2].velocity=[0, 0, -0.1]", "walls[2].until=2.5", "spheres[1].rate=9", "spheres[1].until=2"

static prill_world *mill(prill_world_def def, const char *const *settings) {
    write_file("paddle.obj", "v 0 -2 -1.8\nv 0 2 -1.8\nv 0 0 0\nf 1 2 3\n");
    return world_of_scene(def, MILL, settings);
}

static uint64_t hash_after(prill_world *world, uint64_t steps) {
    run(world, steps);
    return stats_of(world).state_hash;
}

static prill_world *resumed_copy(prill_world_def def, prill_world *world) {
    SUCCEEDS(prill_world_write_checkpoint(world, "copy.h5", &last_error));
    return world_of_checkpoint(def, "copy.h5");
}

static prill_surface pair_of(const prill_world *world, uint32_t first, uint32_t second) {
    prill_surface found = prill_default_surface();
    SUCCEEDS(prill_world_get_pair(world, first, second, &found, &last_error));
    return found;
}

static size_t warnings_with(const prill_world *world, const char *part) {
    size_t count = 0;
    for (size_t i = 0; prill_world_warning(world, i); i++)
        count += strstr(prill_world_warning(world, i), part) != NULL;
    return count;
}

static const char *const solvers[] = {"solver=impulse", "solver=force"};

// The fill keeps clear of the lid in both, since that comes later.
BOTH(update, before_the_start_it_is_what_set_gives) {
    for (size_t k = 0; k < COUNT_OF(solvers); k++) {
        prill_world *updated = mill(def, LISTED(solvers[k]));
        UPDATE(updated, ALL_CHANGES);
        const uint64_t found = hash_after(updated, 150);
        cr_expect_eq(found, hash_after(mill(def, LISTED(solvers[k], ALL_CHANGES)), 150), "%s", solvers[k]);
        cr_expect_neq(found, hash_after(mill(def, LISTED(solvers[k])), 150));
    }
}

// One copy is saved before each round of changes and one after, and both must keep up with the world itself.
BOTH(update, a_checkpoint_on_either_side_of_it_resumes_to_the_same_bits) {
    const char *const *rounds[] = {
        LISTED(ALL_CHANGES),
        LISTED("walls.paddle.velocity[0]=0.2", "walls.floor.oscillate.hertz=0.1", "emitters[0].mass_rate=3"),
        LISTED("walls.floor.oscillate.amplitude=0", "walls.paddle.spin.rpm=5", "materials.clay.friction=0.8",
               "walls.paddle.until=2", "materials.sand.rolling_friction=0", "materials.steel.rolling_friction=0"),
        LISTED("walls.paddle.until=9", "walls.floor.until=50", "pairs.sand.sand.friction=0.7")};
    for (size_t k = 0; k < COUNT_OF(solvers); k++) {
        prill_world *world = mill(def, LISTED(solvers[k]));
        run(world, 60);
        for (size_t r = 0; r < COUNT_OF(rounds); r++) {
            prill_world *before = resumed_copy(def, world);
            SUCCEEDS(prill_world_update(world, rounds[r], count_settings(rounds[r]), &last_error));
            SUCCEEDS(prill_world_update(before, rounds[r], count_settings(rounds[r]), &last_error));
            prill_world *after = resumed_copy(def, world);
            const uint64_t expected = hash_after(world, 50);
            cr_expect_eq(hash_after(before, 50), expected, "%s, round %zu", solvers[k], r);
            cr_expect_eq(hash_after(after, 50), expected, "%s, round %zu", solvers[k], r);
        }
    }
}

Test(update, steering_takes_no_download_and_rewrites_no_mesh) {
    prill_world *world = mill(def_for(PRILL_BACKEND_OPENCL), LISTED("walls[1].spin.rpm=5"));
    run(world, 5);
    for (int step = 0; step < 20; step++) {
        UPDATE(world, formatted("gravity[2]=-1.%d", step), formatted("walls.floor.velocity=[0, 0, %de-3]", step % 3),
               formatted("walls.paddle.velocity=[%de-2, 0, 0]", step), formatted("emitters.0.rate=%d", step));
        cr_assert(world->model_is_behind && !world->backend_is_behind);
        run(world, 1);
    }
    cr_expect_eq(world_model(world)->walls.items[7].turns, 0);
}

// The scene's pair of sand and clay has the very friction that it would have anyway.
Test(update, pairs_follow_their_materials_but_for_what_they_were_given) {
    enum { SAND, STEEL, CLAY };
    prill_world *world = resumed_copy(ON_HOST, mill(ON_HOST, NULL));
    prill_surface own = pair_of(world, STEEL, CLAY);
    own.restitution = 0.9;
    SUCCEEDS(prill_world_set_pair(world, STEEL, CLAY, &own, &last_error));
    UPDATE(world, "materials.sand={friction: 0.04, restitution: 0.125}", "materials.clay.friction=0.09",
           "materials.clay.restitution=0", "materials.steel.stiffness=6000");
    EXPECT_NEAR(pair_of(world, SAND, SAND).friction, 0.04, 0);
    EXPECT_NEAR(pair_of(world, STEEL, SAND).friction, 0.2, 1e-15);
    EXPECT_NEAR(pair_of(world, SAND, STEEL).restitution, 0.25, 1e-15);
    EXPECT_NEAR(pair_of(world, SAND, STEEL).stiffness, 3000, 1e-9);
    EXPECT_NEAR(pair_of(world, STEEL, CLAY).friction, 0.3, 1e-15);
    cr_expect(pair_of(world, CLAY, SAND).friction == 0.25 && pair_of(world, CLAY, SAND).restitution == 0.1);
    cr_expect_eq(pair_of(world, CLAY, STEEL).restitution, 0.9);

    UPDATE(world, "pairs.steel.sand.friction=0.6", "pairs=[{between: [clay, clay], friction: 0.7}]");
    UPDATE(world, "materials.sand.friction=0", "materials.clay.friction=0");
    cr_expect(pair_of(world, SAND, STEEL).friction == 0.6 && pair_of(world, CLAY, CLAY).friction == 0.7);
    expect_bad_input(TRY_UPDATE(world, "contact.stiffness=1"), "the materials differ in stiffness");
}

Test(update, density_is_for_spheres_to_come_and_idle_values_are_told_once) {
    prill_world *world = mill(ON_HOST, NULL);
    for (int again = 0; again < 3; again++)
        UPDATE(world, "materials.sand.density=6", "materials.sand.young=1e6");
    run(world, 1);
    EXPECT_SHARE(spheres_of(world)[0].mass, 2 * 4 * M_PI / 3 * 0.064, 1e-12);
    EXPECT_SHARE(spheres_of(world)[40].mass, 6 * 4 * M_PI / 3 * 0.064, 1e-12);
    cr_expect_eq(warnings_with(world, "keep their mass"), 1);
    cr_expect_eq(warnings_with(world, "setting young has no effect"), 1);

    world = mill(ON_HOST, LISTED("solver=force"));
    run(world, 1);
    UPDATE(world, "contact.stiffness=2e6");
    cr_expect_eq(warnings_with(world, "too long for the new materials"), 1);
}

static const char LONE_PLANE[] =
    "{dt: 0.01, spheres: [], walls: [{name: plate, plane: {point: [1, 0, 0], normal: [1, 0, 0]}, "
    "spin: {axis: [0, 1, 0], point: [0, 0, 0], rpm: -15}}]}";

// Where the plane's point and its normal are now.
static void expect_plane(prill_world *world, real3 point, real3 normal) {
    const wall *own = &world_model(world)->walls.items[0];
    const placement at = wall_placed_at(own, greatest(prill_world_time(world), own->from));
    EXPECT_BELOW(length3(subtract3(at.origin, point)), 1e-11);
    EXPECT_BELOW(length3(subtract3(out_of_wall(at.frame, own->normal), normal)), 1e-11);
}

// 15 rpm is a quarter of a turn in 100 steps.
Test(update, a_wall_goes_on_from_where_it_is_about_the_axis_that_it_was_given) {
    prill_world *world = world_of_scene(ON_HOST, LONE_PLANE, NULL);
    run(world, 100);
    expect_plane(world, make3(0, 0, 1), make3(0, 0, 1));
    UPDATE(world, "walls.plate.spin.rpm=0", "walls.plate.velocity=[0, 2, 0]");
    run(world, 50);
    world = resumed_copy(ON_HOST, world);
    UPDATE(world, "walls.0.spin.rpm=30");
    run(world, 50);
    expect_plane(world, make3(1, 2, 0), make3(1, 0, 0));
    UPDATE(world, "walls.plate.velocity=[3, 0, 0]");
    run(world, 100);
    expect_plane(world, make3(2, 2, 0), make3(-1, 0, 0));
    UPDATE(world, "walls.plate={velocity: [0, 0, 0], spin: {axis: [0, 0, 5], point: [2, 0, 0]}, from: 4}");
    run(world, 150);
    expect_plane(world, make3(0, 0, 0), make3(0, -1, 0));
}

Test(update, a_swing_keeps_its_phase_whatever_else_changes) {
    prill_world *world = world_of_scene(ON_HOST, LONE_PLANE, NULL);
    UPDATE(world, "walls.plate.oscillate={direction: [0, 1, 0], amplitude: 2, hertz: 1}");
    double swings = 0, drift = 0, turns = 0;
    for (int step = 0; step < 200; step++) {
        const int hertz = step < 20 ? 100 : step < 100 ? step - 19 : 50, rpm = step < 150 ? step : 3;
        UPDATE(world, formatted("walls.plate.oscillate.hertz=%de-2", hertz), formatted("walls.plate.spin.rpm=%d", rpm),
               formatted("walls.plate.velocity[1]=%d", step % 7));
        run(world, 1);
        swings += hertz * 1e-4;
        drift += step % 7 * 0.01;
        turns += rpm / 6000.0;
        const real3 normal = make3(cos(2 * M_PI * turns), 0, -sin(2 * M_PI * turns));
        expect_plane(world, add3(normal, make3(0, drift + 2 * sin(2 * M_PI * swings), 0)), normal);
    }
}

// The ball is out of reach of any wall when the lists are made.
BOTH(update, a_wall_that_is_called_early_holds_and_one_that_is_ended_lets_go) {
    prill_world *world = world_of_scene(def,
                                        "{dt: 0.01, gravity: [0, 0, -1], materials: {clay: {restitution: 0}}, spheres: "
                                        "[{position: [0, 0, 0.52], radius: 0.5}], walls: [{name: shelf, from: 1e6, "
                                        "plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]}",
                                        NULL);
    run(world, 5);
    UPDATE(world, "walls.shelf.from=0");
    run(world, 95);
    EXPECT_NEAR(spheres_of(world)[0].position.z, 0.5, 0.005);
    UPDATE(world, "walls.shelf.until=1");
    run(world, 100);
    EXPECT_NEAR(spheres_of(world)[0].position.z, 0, 0.01);
}

static const char SPOUT[] = "{dt: 0.01, spheres: [{position: [0, 0, -9], radius: 0.01}, "
                            "{emit: {min: [0, 0, 0], max: [9, 9, 9]}, radius: 0.01, mass: 2, rate: 100, every: 0.07}]}";

static void expect_emitted(prill_world *world, uint64_t steps, double expected, double tolerance) {
    run(world, steps);
    EXPECT_NEAR((double)stats_of(world).emitted, expected, tolerance);
}

// A batch is for 0.07 of time, and comes halfway through it. An emitter that has ended has given all.
Test(update, an_emitter_gives_the_integral_of_its_rate) {
    prill_world *world = world_of_scene(ON_HOST, SPOUT, NULL);
    expect_emitted(world, 100, 100, 4);
    UPDATE(world, "spheres[1].rate=1000");
    expect_emitted(world, 100, 1100, 36);
    UPDATE(world, "emitters[0].rate=0");
    expect_emitted(world, 100, (double)stats_of(world).emitted, 0);
    for (int step = 0; step < 100; step++) {
        UPDATE(world, formatted("emitters[0].rate=%d", step % 2 ? 10 : 50));
        run(world, 1);
    }
    UPDATE(world, "emitters[0].until=5");
    expect_emitted(world, 200, 1100 + 30 + 10, 0);
    UPDATE(world, "emitters[0]={from: 7, until: 8, mass_rate: 100}");
    expect_emitted(world, 100, 1140, 0);
    prill_survey ahead = {.size = sizeof ahead};
    SUCCEEDS(prill_world_survey(world, &ahead, &last_error));
    cr_expect_eq(ahead.to_emit, 50);
    expect_emitted(resumed_copy(ON_HOST, world), 200, 1190, 0);
}

// Its emitter gave 10 spheres in the first unit of time, and was then updated to 40. It was written after the second.
Test(update, the_released_version_3_opens_and_keeps_its_emitters_pace) {
    expect_emitted(world_of_checkpoint(ON_HOST, PRILL_SOURCE_DIR "/tests/data/version-3.h5"), 100, 10 + 2 * 40, 4);
}

Test(update, it_reaches_a_world_built_in_code_and_one_of_version_1) {
    prill_world_def def = ON_HOST;
    def.dt = 0.01;
    prill_world *world = make_world(def, prill_default_surface());
    add_floor(world);
    add_sphere(world, (prill_sphere){.position.z = 5, .radius = 1});
    UPDATE(world, "gravity=[0, 0, -2]", "walls.wall1.velocity=[1, 0, 0]");
    run(world, 100);
    EXPECT_NEAR(spheres_of(world)[0].position.z, 4, 1e-9);

    world = world_of_checkpoint(def_for(PRILL_BACKEND_OPENCL), EVENTFUL "/version-1.h5");
    UPDATE(world, formatted("materials.%s.friction=0.123", prill_world_material_name(world, 0)), "emitters[0].rate=0");
    cr_expect_eq(pair_of(world, 0, 0).friction, 0.123);
    expect_emitted(world, 20, (double)stats_of(world).emitted, 0);
}

Test(update, a_refusal_says_why_and_changes_nothing) {
    static const char *const refused[][2] = {
        {"gravity", "expected PATH=VALUE"},
        {"gravity=[0, 0", "not valid YAML"},
        {"gravity=[0, 1]", "gravity must be a list [x, y, z]"},
        {"gravity=[0, 0, .nan]", "must be a finite number"},
        {"gravity[3]=1", "not an index"},
        {"gravty=[0, 0, 1]", "did you mean \"gravity\""},
        {"dt=1", "\"dt\" cannot change once the world is made; what can be set here is: gravity, materials"},
        {"contact.law=hertz", "\"law\" cannot change"},
        {"contact.friction=1", "unknown key \"friction\""},
        {"materials=3", "name the part of materials"},
        {"materials.snad.friction=1", "no material \"snad\""},
        {"materials.sand.frction=1", "did you mean \"friction\""},
        {"materials.sand.restitution=2", "restitution must be a number from 0 to 1"},
        {"materials.sand.density=0", "density must be a positive number"},
        {"pairs[0].friction=1", "named by its two materials"},
        {"pairs.sand.friction=1", "no material \"friction\""},
        {"pairs.sand.clay.young=1", "unknown key \"young\""},
        {"pairs=[{friction: 1}]", "needs \"between\""},
        {"walls.padle.until=1", "did you mean \"paddle\""},
        {"walls[3].until=1", "floor, paddle, lid"},
        {"walls.xmin.velocity=[1, 0, 0]", "a face of the domain"},
        {"walls.floor.material=sand", "what can be set here is: velocity, spin, oscillate, surface_velocity"},
        {"walls.floor.velocity=[1e300, 0, 0]", "must be finite"},
        {"walls.floor.spin.axis=[0, 0, 0]", "axis must not be zero"},
        {"walls.floor.spin=", "name the part of spin"},
        {"walls.floor.oscillate.hertz=3", "first oscillate needs \"direction\""},
        {"walls.lid.until=50", "wall \"lid\": a wall is there from 100 until 50"},
        {"spheres[0].count=3", "not known as an emitter"},
        {"spheres[1].radius=3", "\"radius\" cannot change"},
        {"emitters[1].rate=3", "no emitter \"1\""},
        {"emitters[0]={rate: 1, mass_rate: 1}", "not both"},
        {"emitters[0]={from: 2, until: 1}", "end before it starts"},
    };
    prill_world *world = mill(ON_HOST, NULL), *untouched = mill(ON_HOST, NULL);
    run(world, 50);
    for (size_t k = 0; k < COUNT_OF(refused); k++)
        expect_bad_input(TRY_UPDATE(world, "gravity=[1, 1, 1]", "materials.sand.friction=0", "materials.sand.young=1",
                                    "walls.paddle.spin.rpm=9", "emitters[0].rate=50", refused[k][0]),
                         refused[k][1]);
    SUCCEEDS(prill_world_update(world, NULL, 0, &last_error));
    cr_expect_eq(warnings_with(world, "setting young"), 0);
    cr_expect_eq(hash_after(world, 100), hash_after(untouched, 150));
}

Test(update, materials_that_the_law_cannot_use_are_refused) {
    prill_world *world = world_of_scene(ON_HOST,
                                        "{solver: force, materials: {glass: {young: 1e6}}, gravity: [0, 0, -1], "
                                        "spheres: [{position: [0, 0, 0], radius: 1}]}",
                                        NULL);
    expect_bad_input(TRY_UPDATE(world, "materials.glass.young=rigid"), "the contact law needs");
    run(world, 1);
}
