// A scene's stages.
#include "support/folders.h"
#include "support/loaded.h"
#include "support/scenes.h"
#include "world/copy.h"

TestSuite(stages, .init = enter_scratch_folder, .fini = leave_scenes);

#define ON_HOST def_for(PRILL_BACKEND_REFERENCE)

#define BALL "dt: 0.01\nspheres: [{position: [0, 0, 10], radius: 0.5, mass: 2}]\n"
#define FLOOR "walls: [{name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"

// Every kind of setting and condition. The paddle is a mesh, which a new spin rewrites.
static const char MILL[] =
    "dt: 0.01\ngravity: [0, 0, -1]\ndomain: {min: [-4, -2, -4], max: [4, 2, 6]}\n"
    "contact: {law: hooke, stiffness: 2000}\nmaterials: {sand: {density: 2, friction: 0.25, restitution: 0.2}}\n"
    "walls:\n"
    "  - {name: floor, plane: {point: [0, 0, -2], normal: [0, 0, 1]}}\n"
    "  - {name: paddle, mesh: paddle.obj, spin: {axis: [0, 1, 0], point: [0, 0, -1], rpm: 0}}\n"
    "spheres:\n"
    "  - {fill: {min: [-3, -2, -2], max: [3, 2, 0]}, count: 30, radius: 0.4}\n"
    "  - {emit: {min: [-3, -2, 3], max: [3, 2, 5]}, rate: 0, radius: 0.4}\n"
    "stages:\n"
    "  - {name: settle, duration: 20, until: {speed_below: 0.3}}\n"
    "  - {name: stir, duration: 1.5, ramp: 1.03,\n"
    "     set: {walls.paddle.spin.rpm: 5, materials.sand.friction: 0.5, 'gravity[0]': 0.1, spheres.1.rate: 3}}\n"
    "  - {name: drop, duration: 9, set: {walls.floor.present: false}, until: {column: zmin_fz, below: -3}}\n";

static prill_world *staged(prill_world_def def, const char *text) {
    return world_of_scene(def, text, NULL);
}

static prill_world *mill(prill_world_def def, const char *solver) {
    write_file("paddle.obj", "v 0 -2 -1.8\nv 0 2 -1.8\nv 0 0 0\nf 1 2 3\n");
    return world_of_scene(def, MILL, LISTED(formatted("solver=%s", solver)));
}

static prill_world *finished(prill_world *world) {
    const prill_run_def plan = prill_default_run_def();
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
    return world;
}

static prill_stage_state stage_at(const prill_world *world, size_t index) {
    prill_stage_state found = {.size = sizeof found};
    cr_assert(prill_world_stage(world, index, &found));
    return found;
}

static prill_wall_motion motion_of(const prill_world *world, size_t index) {
    prill_wall_state found = {.size = sizeof found};
    cr_assert(prill_world_wall(world, index, &found));
    return found.motion;
}

Test(stages, each_ends_at_the_first_step_past_the_sum_of_the_durations) {
    prill_world *world = finished(staged(
        ON_HOST, BALL "stages: [{duration: 0.104}, {name: b, duration: 0.104}, {duration: 0.092}, {duration: 1e-9}]"));
    const uint64_t ends[] = {11, 21, 30, 31};
    const char *const names[] = {"stage1", "b", "stage3", "stage4"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const prill_stage_state stage = stage_at(world, i);
        cr_expect(stage.has_ended && !stage.is_met);
        cr_expect_eq(stage.step, ends[i]);
        cr_expect_str_eq(stage.name, names[i]);
        EXPECT_NEAR(stage.time, 0.01 * (double)ends[i], 1e-15);
    }
    cr_expect_not(prill_world_stage(world, 4, &(prill_stage_state){.size = sizeof(prill_stage_state)}));
    cr_expect_eq(stats_of(world).steps, 31);
    run(world, 5);
    cr_expect_eq(stats_of(world).steps, 36);
}

// Gravity rises from 0 to 3 in a time of 2, and stays for 1: v = 3 + 3, and the fall is 2 + (3 + 1.5).
BOTH(stages, a_ramp_of_gravity_is_linear) {
    prill_world *world =
        staged(def, BALL "stages: [{duration: 1}, {duration: 3, set: {gravity: [0, 0, -3]}, ramp: 2}]");
    run(world, 200);
    EXPECT_NEAR(spheres_of(world)->velocity.z, -0.75, 1e-6);
    finished(world);
    EXPECT_NEAR(spheres_of(world)->velocity.z, -6, 1e-5);
    EXPECT_NEAR(spheres_of(world)->position.z, 10 - 6.5, 1e-3);
}

Test(stages, a_ramp_that_fills_its_stage_covers_the_right_distance_and_ends_on_its_values) {
    prill_world *world = staged(
        ON_HOST, BALL "materials: {sand: {friction: 0.1}}\n"
                      "walls: [{name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, velocity: [1, 0, 0]}]\n"
                      "stages:\n  - {duration: 0.7, ramp: 0.7, set: {materials.sand.friction: 0.8,\n"
                      "     walls.floor: {velocity: [3, 0, 0], spin: {rpm: 60, point: [0, 5, 0]}}}}");
    run(world, 34); // in the middle of a stair of 4 steps
    prill_surface sand = prill_default_surface();
    SUCCEEDS(prill_world_get_pair(world, 0, 0, &sand, &last_error));
    EXPECT_NEAR(sand.friction, 0.44, 1e-12);
    EXPECT_NEAR(motion_of(world, 0).spin.z, 2 * M_PI * 34 / 70, 1e-12);
    finished(world);
    SUCCEEDS(prill_world_get_pair(world, 0, 0, &sand, &last_error));
    cr_expect_eq(sand.friction, 0.8);
    cr_expect_eq(motion_of(world, 0).velocity.x, 3);
    expect_vector(motion_of(world, 0).pivot, 2 * 0.7, 5, 0);
}

// The rate goes from 0 to 40 in a time of 2, which gives 40, and stays for 0.5, which gives 20.
Test(stages, a_ramped_emitter_gives_the_integral_of_its_rate) {
    prill_world *world =
        staged(ON_HOST, "dt: 0.01\nspheres: [{emit: {min: [0, 0, 0], max: [20, 20, 20]}, rate: 0, radius: 0.1}]\n"
                        "stages: [{duration: 0.5}, {duration: 2.5, ramp: 2, set: {spheres.0.rate: 40}}]");
    EXPECT_NEAR((double)stats_of(finished(world)).emitted, 60, 4);
}

// It rests on the shelf, falls 4 once that has gone, and is caught by a net that was not there at first.
BOTH(stages, walls_vanish_and_appear) {
    prill_world *world = staged(def, BALL "gravity: [0, 0, -2]\nmaterials: {clay: {restitution: 0}}\nwalls:\n"
                                          "  - {name: shelf, plane: {point: [0, 0, 9.5], normal: [0, 0, 1]}}\n"
                                          "  - {name: upper, plane: {point: [0, 0, 8], normal: [0, 0, 1]}}\n"
                                          "  - {name: net, plane: {point: [0, 0, 5], normal: [0, 0, 1]}, present: no}\n"
                                          "stages:\n  - {duration: 1, set: {walls.upper.present: false}}\n"
                                          "  - {duration: 2, set: {walls.shelf.present: false}}\n"
                                          "  - {duration: 2, set: {walls.net.present: true}}\n");
    run(world, 100);
    EXPECT_NEAR(spheres_of(world)->position.z, 10, 0.005);
    run(world, 200);
    EXPECT_NEAR(spheres_of(world)->position.z, 6, 0.005);
    EXPECT_NEAR(spheres_of(finished(world))->position.z, 5.5, 0.005);
    EXPECT_SHARE(force_on_wall(world, 2).z, -4, 0.02);
}

// It falls 9.5 and bounces with a restitution of 0.5, for (1 + e) / (1 - e) times as long in all. It is slower than the
// limit for several checks at the start, and at the top of each flight.
BOTH(stages, settling_outlasts_the_start_and_the_top_of_a_flight) {
    prill_world *world =
        finished(staged(def, BALL FLOOR "gravity: [0, 0, -0.1]\nstages: [{duration: 99, until: {speed_below: 0.05}}]"));
    const double fall = sqrt(2 * 9.5 / 0.1), first_slow_bounce = fall * (3 - 4 * pow(0.5, 5));
    cr_expect(stage_at(world, 0).is_met);
    cr_expect_gt(stage_at(world, 0).time, first_slow_bounce);
    EXPECT_BELOW(stage_at(world, 0).time, 3 * fall + 1);
    cr_expect_null(prill_world_warning(world, 0));
}

// The rms of 3 and 4 is 3.54, whatever their masses and however many are fixed.
Test(stages, the_speed_is_the_root_mean_square_of_the_spheres_that_are_free) {
    const char *const text = "dt: 0.01\nspheres:\n  - {position: [0, 0, 0], radius: 1, velocity: [3, 0, 0], mass: 99}\n"
                             "  - {position: [0, 5, 0], radius: 1, velocity: [4, 0, 0], mass: 1}\n"
                             "  - {position: [0, 9, 0], radius: 1, fixed: true}\n"
                             "stages: [{duration: 1, until: {speed_below: %g}}]";
    cr_expect_eq(stage_at(finished(staged(ON_HOST, formatted(text, 3.54))), 0).step, 32);
    prill_world *world = finished(staged(ON_HOST, formatted(text, 3.53)));
    cr_expect(stage_at(world, 0).step == 100 && !stage_at(world, 0).is_met);
    expect_text(prill_world_warning(world, 0), "stage \"stage1\" ran out its duration before the spheres had settled "
                                               "below a speed of 3.53; theirs was 3.53553");
}

Test(stages, settling_waits_for_an_emitter) {
    prill_world *world = finished(staged(
        ON_HOST,
        "dt: 0.01\nspheres: [{emit: {min: [0, 0, 0], max: [9, 9, 9]}, rate: 2, from: 1, until: 3, radius: 0.1}]\n"
        "stages: [{duration: 9, until: {speed_below: 1}}]"));
    cr_expect_eq(stats_of(world).emitted, 4);
    EXPECT_NEAR(stage_at(world, 0).time, 3.24, 0.09);
}

// The kinetic energy is t², and passes 2 in step 142. The next check is at 144. Later, the ramp has reached 5 when the
// speed has grown by 2.5, and stays where the stage's end left it.
BOTH(stages, a_column_ends_a_stage_at_the_next_check_even_within_its_ramp) {
    prill_world *world = finished(
        staged(def, BALL "gravity: [0, 0, -1]\nstages:\n  - {duration: 9, until: {column: kinetic_energy, above: 2}}\n"
                         "  - {duration: 9, ramp: 4, set: {gravity: [0, 0, -5]}, until: {column: time, above: 2.7}}\n"
                         "  - {duration: 1}"));
    cr_expect_eq(stage_at(world, 0).step, 144);
    cr_expect_eq(stage_at(world, 1).step, 144 + 128);
    cr_expect_eq(stage_at(world, 2).step, 144 + 128 + 100);
    EXPECT_NEAR(spheres_of(world)->velocity.z, -(1.44 + 1.28 * 1.64 + 2.26), 1e-5);
}

// It strikes in step 150, with an impulse of 2 × 2 × 3. Over the 16 steps from one check to the next, that is 75.
BOTH(stages, a_walls_force_is_averaged_from_check_to_check) {
    const char *const text = "dt: 0.01\nmaterials: {steel: {restitution: 1}}\n" FLOOR
                             "spheres: [{position: [0, 0, 4.99], radius: 0.5, mass: 2, velocity: [0, 0, -3]}]\n"
                             "stages: [{duration: 2, until: {column: floor_fz, below: %g}}]";
    cr_expect_eq(stage_at(finished(staged(def, formatted(text, -74.9))), 0).step, 160);
    prill_world *world = finished(staged(def, formatted(text, -75.1)));
    cr_expect_eq(stage_at(world, 0).step, 200);
    expect_text(prill_world_warning(world, 0), "before floor_fz was below -75.1; it was 0");
}

// The rate reaches -0.2 in a time of 1, for a strain of -0.1, and passes -0.15 in 25 more steps.
Test(stages, a_domain_that_a_later_stage_deforms_has_its_columns_from_the_start) {
    write_file("box.yaml",
               BALL "domain: {min: [-9, -9, 0], max: [9, 9, 20], boundary: periodic}\noutput: {every: 0.5}\n"
                    "stages:\n  - {duration: 0.5}\n"
                    "  - {duration: 9, ramp: 1, set: {domain.deform.zz.rate: -0.2},\n"
                    "     until: {column: domain_strain_zz, below: -0.15}}\n");
    cr_expect_eq(
        json_field(json_result(PRILL("run", "box.yaml", "--backend=reference", "--out=box", "--json")), "steps"),
        50 + 128);
    const double strains[] = {0, 0, -0.025, -0.1, -0.156};
    for (size_t row = 0; row < COUNT_OF(strains); row++)
        EXPECT_NEAR(stats_cell("box", row, "domain_strain_zz"), strains[row], 1e-4);
}

// The lid comes down 1 at its greatest speed, and then follows a ramp of its force.
#define PRESS                                                                                                          \
    "solver: force\ndt: 1e-3\ncontact: {law: hooke, stiffness: 1e4}\n"                                                 \
    "spheres: [{position: [0, 0, 0.5], radius: 0.5, mass: 2}]\nwalls:\n"                                               \
    "  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}\n"                                                \
    "  - {name: lid, plane: {point: [0, 0, 2], normal: [0, 0, -1]}}\nstages:\n  - {duration: 0.1}\n"                   \
    "  - {duration: 9, until: {column: lid_z, below: 1.05},\n"                                                         \
    "     set: {walls.lid.servo: {direction: [0, 0, -1], force: 10, max_speed: 1}}}\n"                                 \
    "  - {duration: 2, ramp: 1, set: {walls.lid.servo.force: 50}}\n"

Test(stages, a_wall_that_a_later_stage_makes_a_servo_has_its_columns_from_the_start) {
    prill_world *world = staged(ON_HOST, PRESS);
    run(world, 1555);
    cr_expect_eq(stage_at(world, 1).step, 1100);
    SUCCEEDS(prill_world_write_checkpoint(world, "copy.h5", &last_error));
    EXPECT_SHARE(force_on_wall(finished(world), 1).z, 50, 0.02);
    cr_expect_eq(stats_of(finished(world_of_checkpoint(ON_HOST, "copy.h5"))).state_hash, stats_of(world).state_hash);
}

static void expect_same_ends(prill_world *world, prill_world *expected) {
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(stage_at(world, i).step, stage_at(expected, i).step);
    cr_expect_eq(stats_of(world).state_hash, stats_of(expected).state_hash);
}

static void expect_restarts_to_leave_no_trace(prill_world_def def, const char *solver) {
    prill_world *whole = finished(mill(def, solver));
    cr_assert(stage_at(whole, 0).is_met && stage_at(whole, 2).is_met);
    const uint64_t settled = stage_at(whole, 0).step, stirred = stage_at(whole, 1).step;
    const uint64_t stops[] = {
        settled - 1, settled, settled + 1, settled + 52, settled + 103, stirred, stage_at(whole, 2).step - 3};
    prill_world *world = mill(def, solver);
    for (size_t k = 0; k < COUNT_OF(stops); k++) {
        run(world, stops[k] - stats_of(world).steps);
        SUCCEEDS(prill_world_write_checkpoint(world, "copy.h5", &last_error));
        world = world_of_checkpoint(def, "copy.h5");
    }
    expect_same_ends(finished(world), whole);
}

BOTH(stages, restarts_within_stages_and_ramps_leave_no_trace) {
    expect_restarts_to_leave_no_trace(def, "impulse");
    expect_restarts_to_leave_no_trace(def, "force");
}

BOTH(stages, a_rewound_world_goes_through_them_again) {
    prill_world *world = mill(def, "impulse");
    world_copy start = {0};
    SUCCEEDS(prill_world_start(world, NULL, &last_error));
    SUCCEEDS(world_remember(world, &start, &last_error));
    SUCCEEDS(world_rewind(finished(world), &start, &last_error));
    world_copy_release(&start);
    cr_expect_not(stage_at(world, 0).has_ended);
    expect_same_ends(finished(world), finished(mill(def, "impulse")));
}

#define RUN_ON_HOST(...) PRILL("run", "--backend=reference", "--json", __VA_ARGS__)

Test(stages, the_program_ends_them_alike_with_output_or_none_and_after_an_earlier_end) {
    prill_world *expected = finished(mill(ON_HOST, "impulse"));
    write_file("mill.yaml", formatted("solver: impulse\noutput: {every: 0.25, checkpoint_every: 0.3}\n%s", MILL));
    const char *const hash = hash_of(RUN_ON_HOST("mill.yaml"));
    cr_expect_eq(strtoull(hash, NULL, 16), stats_of(expected).state_hash);
    cr_expect_str_eq(hash_of(RUN_ON_HOST("mill.yaml", "--out=whole")), hash);
    const char *const in_ramp = formatted("--steps=%d", (int)stage_at(expected, 0).step + 50);
    const json_t *early = json_result(RUN_ON_HOST("mill.yaml", "--out=parts", in_ramp));
    cr_expect_eq(json_array_size(json_object_get(early, "stages")), 1);
    const json_t *ends = json_object_get(json_result(RUN_ON_HOST("--resume=parts")), "stages");
    expect_same_output("parts", "whole");
    cr_assert_eq(json_array_size(ends), 3);
    for (size_t i = 0; i < 3; i++) {
        const json_t *end = json_array_get(ends, i);
        cr_expect_str_eq(json_string_value(json_object_get(end, "name")), stage_at(expected, i).name);
        cr_expect_eq(json_field(end, "step"), (double)stage_at(expected, i).step);
        cr_expect_eq(json_field(end, "time"), stage_at(expected, i).time);
    }
    cr_expect_eq(stats_cell("whole", stats_rows("whole") - 1, "step"), (double)stats_of(expected).steps);
    expect_text(RUN_ON_HOST("--resume=parts").messages, "the run has reached its end");
    run(expected, 7);
    const char *const later = formatted("--steps=%d", (int)stats_of(expected).steps);
    cr_expect_eq(strtoull(hash_of(RUN_ON_HOST("--resume=parts", later)), NULL, 16), stats_of(expected).state_hash);
    cr_expect_null(json_object_get(json_result(RUN_ON_HOST(write_file("plain.yaml", BALL), "--steps=1")), "stages"));
}

static double dt_of(const char *text, const char *const *settings) {
    double dt;
    SUCCEEDS(prill_world_start(world_of_scene(ON_HOST, text, settings), &dt, &last_error));
    return dt;
}

Test(stages, an_automatic_dt_is_that_of_the_most_demanding_stage) {
    const char *const text = "materials: {sand: {young: 1e6}}\ngravity: [0, 0, -1]\n" FLOOR
                             "spheres: [{position: [0, 0, 1], radius: 0.5}]\n";
    const char *const cases[][4] = {{"solver=force", "materials.sand.young", "1e9", "1e6"},
                                    {"solver=impulse", "walls.floor.velocity", "[0, 0, 50]", "[0, 0, 0]"},
                                    {"solver=impulse", "gravity", "[0, 0, -99]", "[0, 0, -1]"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *const solver = cases[k][0], *const path = cases[k][1];
        const char *const stages =
            formatted("stages=[{duration: 1}, {duration: 1, set: {%s: %s}}, {duration: 1, set: {%s: %s}}]", path,
                      cases[k][2], path, cases[k][3]);
        const double dt = dt_of(text, LISTED(solver, stages));
        cr_expect_eq(dt, dt_of(text, LISTED(solver, formatted("%s=%s", path, cases[k][2]))));
        EXPECT_BELOW(dt, dt_of(text, LISTED(solver)) / 5);
    }
}

Test(stages, a_setting_reaches_a_stage_by_its_name_and_a_path_within_its_set) {
    const char *const text = BALL FLOOR "stages: [{name: lift, duration: 1, set: {walls.floor.velocity: [0, 0, 1]}}]";
    prill_world *world = finished(
        world_of_scene(ON_HOST, text, LISTED("stages.lift.duration=0.5", "stages.lift.set.walls.floor.velocity[2]=3")));
    expect_vector(motion_of(world, 0).pivot, 0, 0, 1.5);
    expect_refused((scene_request){.source = "s.yaml", .text = text, SETTINGS("walls.flor.until=1")},
                   "that have names are: floor");
    expect_refused((scene_request){.source = "s.yaml", .text = text, SETTINGS("time=1")},
                   "--set time=1: the scene's stages decide");
}

Test(stages, awkward_names_survive_a_checkpoint) {
    prill_world *world =
        staged(ON_HOST, BALL "walls: [{name: \"a: {\\\"~\\\\ é#\", plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
                             "stages: [{name: \"<'\\\">\", duration: 1,\n"
                             "  set: {\"walls.a: {\\\"~\\\\ é#.velocity\": [0, 0, 2]}}]");
    SUCCEEDS(prill_world_write_checkpoint(world, "copy.h5", &last_error));
    world = finished(world_of_checkpoint(ON_HOST, "copy.h5"));
    cr_expect_str_eq(stage_at(world, 0).name, "<'\">");
    expect_vector(motion_of(world, 0).pivot, 0, 0, 2);
}

Test(stages, a_value_is_called_idle_only_if_it_is_so_in_every_stage) {
    const char *const text = BALL FLOOR "solver: force\ncontact: {law: hooke, stiffness: 1e3}\n"
                                        "materials: {sand: {friction: 0, tangential_stiffness: 1}}\n"
                                        "stages: [{duration: 1, set: {materials.sand.%s: 0.4}}]";
    cr_expect_eq(load((scene_request){.source = "s.yaml", .text = formatted(text, "friction")}).contents.notes.count,
                 0);
    const loaded idle = load((scene_request){.source = "s.yaml", .text = formatted(text, "poisson")});
    expect_note(&idle, "s.yaml:6: tangential_stiffness has no effect");
    expect_note(&idle, "s.yaml:7: setting poisson has no effect");
}

Test(stages, what_is_wrong_in_a_late_stage_is_refused_at_once_with_its_line) {
    const char *const cases[][2] = {
        {"{name: last}", "each entry of stages needs \"duration\""},
        {"{duration: 0}", "duration must be a positive number"},
        {"{duration: 1, name: first}", "there is already a stage called \"first\""},
        {"{duration: 1, set: {walls.flor.until: 3}}", "there is no wall \"flor\"; did you mean \"floor\"?"},
        {"{duration: 1, set: {walls.floor.velocty: [0, 0, 1]}}", "unknown key \"velocty\""},
        {"{duration: 1, set: {walls.floor.oscillate.hertz: 3}}", "a wall's first oscillate needs \"direction\""},
        {"{duration: 1, set: {walls.floor: {from: 3, until: 2}}}", "wall \"floor\": a wall is there from 3 until 2"},
        {"{duration: 1, set: {walls.floor: {present: true, until: 2}}}", "give a wall \"present\", or"},
        {"{duration: 1, set: {materials.snad.friction: 1}}", "the scene has no material \"snad\""},
        {"{duration: 1, set: {materials.sand.restitution: 2}}", "restitution must be"},
        {"{duration: 1, set: {dt: 1}}", "\"dt\" cannot change"},
        {"{duration: 1, set: {gravity: [0, 0, 1], gravity.2: 3}}", "\"gravity\" and \"gravity.2\" set the same value"},
        {"{duration: 1, set: [gravity]}", "set must be a map"},
        {"{duration: 1, ramp: 2, set: {gravity: [0, 0, 1]}}", "a ramp of 2 is longer than its stage"},
        {"{duration: 1, ramp: 1}", "the stage sets no number that can ramp"},
        {"{duration: 1, ramp: 1, set: {walls.floor.present: false}}", "the stage sets no number that can ramp"},
        {"{duration: 1, ramp: 1, set: {materials.sand.young: rigid}}", "a ramp runs between two finite numbers"},
        {"{duration: 1, ramp: 1, set: {materials.sand.damping: 1}}", "damping has no value yet"},
        {"{duration: 1, until: {column: floor_fzz, above: 1}}", "stats.csv has no column \"floor_fzz\"; did you mean"},
        {"{duration: 1, until: {column: time}}", "until needs \"above\" or \"below\""},
        {"{duration: 1, until: {column: time, above: 1, below: 2}}", "give \"above\" or \"below\", not both"},
        {"{duration: 1, until: {speed_below: 1, column: time}}", "unknown key \"column\""},
        {"{duration: 1, until: 3}", "until must be a map"},
        {"{duration: 1}\ntime: 3", "give \"stages\" or \"time\", not both"},
    };
    const char *const start = BALL FLOOR "materials: {sand: {young: 1e6}}\nstages:\n  - {name: first, duration: 1}\n";
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        expect_refused((scene_request){.source = "s.yaml", .text = formatted("%s  - %s", start, cases[k][0])},
                       formatted("s.yaml:%d: %s", strchr(cases[k][0], '\n') ? 8 : 7, cases[k][1]));
    expect_refused((scene_request){.source = "s.yaml", .text = BALL "steps: 3\nstages: [{duration: 1}]"},
                   "s.yaml:4: give \"steps\" or");
    expect_refused((scene_request){.source = "s.yaml", .text = BALL "stages: []"},
                   "s.yaml:3: stages must be a list of 1 to 1000");
}

// Two layers that are apart have an index of 0.
Test(stages, the_summary_gives_their_ends_and_the_last_readings) {
    write_file("layers.yaml", "dt: 0.01\nmaterials: {red: {}, blue: {}}\nspheres:\n"
                              "  - {fill: {min: [0, 0, 0], max: [8, 8, 3]}, count: 200, radius: 0.2, material: red}\n"
                              "  - {fill: {min: [0, 0, 9], max: [8, 8, 12]}, count: 200, radius: 0.2, material: blue}\n"
                              "probes: [{name: mix, mixing: {between: [red, blue], cell: 4}}]\n"
                              "stages: [{name: wait, duration: 1, until: {speed_below: 1}}, {duration: 1}]");
    const char *const printed = PRILL("run", "layers.yaml", "--backend=reference", "--steps=40").output;
    expect_text(printed, "wait ended at step 32 and time 0.32, on its condition\nstage       stage2 has yet to end\n");
    expect_text(printed, "0.000 by Lacey's index, of mix\n");
}

// A weight of 2 is lifted at 0.5, once it has got up to that speed.
Test(stages, the_summary_gives_a_walls_mean_power_through_the_last) {
    write_file("lift.yaml", "dt: 0.01\ngravity: [0, 0, -1]\nspheres: [{position: [0, 0, 0.5], radius: 0.5, mass: 2}]\n"
                            "walls: [{name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, power: true}]\n"
                            "stages: [{duration: 3, ramp: 2, set: {walls.floor.velocity.2: 0.5}}, {duration: 1}]");
    const char *const line = strstr(PRILL("run", "lift.yaml", "--backend=reference").output, "\npower ");
    cr_assert_not_null(line);
    EXPECT_SHARE(strtod(line + strlen("\npower "), NULL), 1, 0.01);
    expect_text(line, " from floor, on average since time 3\n");
}
