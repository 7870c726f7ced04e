// Heat in scenes where much else happens, and freezing. The cases with closed forms are those of `prill validate`.
#include "prill/io.h"
#include "support/loaded.h"
#include "support/worlds.h"
#include "world/world.h"

#include <stdlib.h>

enum { MOST_WORLDS = 16, MOST_SPHERES = 400 };

static prill_world *opened[MOST_WORLDS];
static size_t opened_count;

static void finish(void) {
    while (opened_count)
        prill_world_destroy(opened[--opened_count]);
    leave_scratch_folder();
}

TestSuite(heat, .init = enter_scratch_folder, .fini = finish, .timeout = 300);

#define ON_BOTH(name)                                                                                                  \
    static void name(prill_world_def def);                                                                             \
    Test(heat, name##_on_the_reference) {                                                                              \
        name(def_for(PRILL_BACKEND_REFERENCE));                                                                        \
    }                                                                                                                  \
    Test(heat, name##_on_opencl) {                                                                                     \
        name(def_for(PRILL_BACKEND_OPENCL));                                                                           \
    }                                                                                                                  \
    static void name(prill_world_def def)

// With no text, the path is a checkpoint's.
static prill_world *open_world(prill_world_def def, const char *path, const char *text) {
    prill_load_def request = prill_default_load_def();
    request.path = path;
    request.text = text;
    request.world = &def;
    cr_assert_lt(opened_count, MOST_WORLDS);
    SUCCEEDS(prill_world_load(&request, &opened[opened_count], NULL, &last_error));
    return opened[opened_count++];
}

static prill_world *open_scene(prill_world_def def, const char *text) {
    return open_world(def, "hot.yaml", text);
}

static prill_world *reopened(prill_world_def def, prill_world *world) {
    SUCCEEDS(prill_world_write_checkpoint(world, "saved.h5", &last_error));
    return open_world(def, "saved.h5", NULL);
}

static void update(prill_world *world, const char *setting) {
    SUCCEEDS(prill_world_update(world, &setting, 1, &last_error));
}

typedef struct temperatures {
    double of[MOST_SPHERES];
    size_t count;
} temperatures;

static temperatures temperatures_of(prill_world *world) {
    temperatures found;
    SUCCEEDS(prill_world_count(world, &found.count, &last_error));
    cr_assert_leq(found.count, MOST_SPHERES);
    SUCCEEDS(prill_world_get_column(world, "temperature", NULL, found.count, found.of, &last_error));
    return found;
}

static prill_wall_state wall_of(const prill_world *world, size_t index) {
    prill_wall_state state = {.size = sizeof state};
    cr_assert(prill_world_wall(world, index, &state));
    return state;
}

static const char *const solvers[] = {"solver: impulse\ndt: 0.02\n", "solver: force\ndt: 0.002\n"};

#define PLANES                                                                                                         \
    "  - {plane: {point: [0, 0, 0], normal: [0, 0, 1]}, temperature: 400}\n"                                           \
    "  - {plane: {point: [0, 0, 0], normal: [0, 1, 0.3]}, material: b, temperature: 250}\n"                            \
    "  - {plane: {point: [0, 6, 0], normal: [0, -1, 0]}}\n"

// A turning tube lies in the floor, and a ridge of two triangles shakes.
#define SHAPES                                                                                                         \
    "  - {cylinder: {point: [0, 2.5, 0], axis: [1, 0, 0], radius: 0.6}, spin: {axis: [1, 0, 0], rpm: 9},"              \
    "     temperature: 390}\n"                                                                                         \
    "  - {mesh: ridge.obj, oscillate: {direction: [0, 1, 0], amplitude: 0.2, hertz: 0.3}, temperature: 260}\n"

// Spheres of many sizes and two materials fall on hot and cold walls and on fixed spheres, and more are poured on. The
// world is frozen for a time in between, while a wall's temperature is ramped. All start at 300 but the fixed ones.
static const char *pour(int solver, int seed, const char *more_walls) {
    write_file("ridge.obj", "v 1 4 0\nv 5 4 0\nv 3 4.5 0.9\nv 3 5.5 0\nf 1 2 3\nf 2 4 3\n");
    return formatted("%sseed: %d\ngravity: [0, 0, -4]\n"
                     "domain: {min: [0, 0, 0], max: [6, 6, 9], boundary: [periodic, none, none]}\n"
                     "materials:\n"
                     "  a: {density: 2, young: 2e4, real_young: 1e6, conductivity: 3, heat_capacity: 5}\n"
                     "  b: {density: 5, young: 4e4, conductivity: 11, heat_capacity: 2}\n"
                     "walls:\n" PLANES "%s"
                     "spheres:\n"
                     "  - {position: [0.1, 3, 0.45], radius: 0.5, fixed: true, temperature: 350}\n"
                     "  - {position: [5.3, 3, 0.7], radius: 0.4, fixed: true, material: b, temperature: 320}\n"
                     "  - {fill: {min: [0, 0, 0], max: [6, 6, 3]}, count: 20, radius: [0.5, 0.7], temperature: 300}\n"
                     "  - {fill: {min: [0, 0, 0], max: [6, 6, 3]}, count: 120, radius: [0.25, 0.4], material: b,"
                     "     random_speed: 1, temperature: 300}\n"
                     "  - {emit: {min: [0, 1, 3], max: [6, 5, 5]}, rate: 15, radius: 0.35, temperature: 300}\n"
                     "stages:\n"
                     "  - {duration: 1.5}\n"
                     "  - {duration: 0.9, ramp: 0.5, set: {frozen: true, walls.0.temperature: 380}}\n"
                     "  - {duration: 0.6, set: {frozen: false}}\n",
                     solvers[solver], seed, more_walls);
}

static uint64_t steps_of_pour(int solver) {
    return solver ? 1500 : 150;
}

static void expect_heat_to_be_kept(prill_world *world) {
    const temperatures found = temperatures_of(world);
    const prill_sphere *spheres = spheres_of(world);
    double gained = 0, moved = 0, given = 0, capacity = 0, held = 0;
    for (size_t i = 0; i < found.count; i++) {
        const double own = spheres[i].mass * (spheres[i].material ? 2 : 5);
        const double change = found.of[i] - (i == 0 ? 350 : i == 1 ? 320 : 300);
        gained += own * change;
        moved += own * fabs(change);
        capacity += own;
        held += own * found.of[i];
        cr_expect(found.of[i] >= 250 && found.of[i] <= 400, "sphere %zu is at %g", i, found.of[i]);
    }
    for (size_t w = 0; w < world->model.walls.count; w++) {
        given += wall_of(world, w).heat;
        cr_expect_eq(wall_of(world, w).heat != 0, !isnan(wall_of(world, w).temperature), "wall %zu", w);
    }
    cr_expect(found.count > 160 && moved > 100);
    EXPECT_NEAR(gained, given, 1e-6 * moved);
    EXPECT_SHARE(stats_of(world).mean_temperature, held / capacity, 1e-12);
}

// One world is stepped in one call. The other is stepped in random pieces, between which it is measured, reloaded,
// given new lists, or restarted from a checkpoint.
static void expect_a_pour_to_repeat(prill_world_def def, int solver, int seed, const char *more_walls) {
    prill_world *straight = open_scene(def, pour(solver, seed, more_walls));
    prill_world *cut = open_scene(def, pour(solver, seed, more_walls));
    const uint64_t all = steps_of_pour(solver);
    run(straight, all);
    expect_heat_to_be_kept(straight);
    unsigned short dice[3] = {(unsigned short)seed};
    for (uint64_t done = 0, turn = 0; done < all; turn++) {
        const uint64_t some = (uint64_t)least(uniform(dice, 1, (double)all / 8), (double)(all - done));
        run(cut, some);
        done += some;
        if (turn % 4 == 0)
            stats_of(cut);
        else if (turn % 4 == 1)
            SUCCEEDS(world_edit(cut, &last_error));
        else if (turn % 4 == 2 && cut->backend->rebuild_lists)
            SUCCEEDS(cut->backend->rebuild_lists(cut->backend, &last_error));
        else if (turn % 4 == 3)
            cut = reopened(def, cut);
    }
    cr_expect_eq(stats_of(cut).state_hash, stats_of(straight).state_hash, "solver %d, seed %d", solver, seed);
    for (size_t w = 0; w < straight->model.walls.count; w++)
        cr_expect(wall_of(cut, w).heat == wall_of(straight, w).heat &&
                      wall_of(cut, w).heat_flow == wall_of(straight, w).heat_flow,
                  "wall %zu", w);
}

// Both go on from the same checkpoint, frozen, so that only heat can tell them apart.
static void expect_the_reference_to_agree(prill_world *world) {
    update(world, "frozen=true");
    const temperatures before = temperatures_of(world);
    prill_world *reference = reopened(def_for(PRILL_BACKEND_REFERENCE), world);
    run(world, 200);
    run(reference, 200);
    const temperatures found = temperatures_of(world), expected = temperatures_of(reference);
    double greatest_change = 0, worst = 0;
    for (size_t i = 0; i < found.count; i++) {
        greatest_change = greatest(greatest_change, fabs(expected.of[i] - before.of[i]));
        worst = greater_or_nan(worst, fabs(found.of[i] - expected.of[i]));
    }
    EXPECT_BELOW(worst, 1e-3 * greatest_change);
    for (size_t w = 0; w < world->model.walls.count; w++)
        EXPECT_SHARE(wall_of(world, w).heat_flow, wall_of(reference, w).heat_flow, 1e-3);
}

static void try_pours(prill_world_def def, const char *more_walls) {
    for (int seed = 1; seed <= (is_long_run() ? 4 : 1); seed++) {
        for (int solver = 0; solver < 2; solver++) {
            expect_a_pour_to_repeat(def, solver, seed, more_walls);
            if (def.backend == PRILL_BACKEND_OPENCL)
                expect_the_reference_to_agree(opened[0]);
            while (opened_count)
                prill_world_destroy(opened[--opened_count]);
        }
    }
}

ON_BOTH(a_pour_keeps_its_heat_and_repeats_however_it_is_cut) {
    try_pours(def, "");
}

ON_BOTH(so_does_one_among_moving_shapes) {
    if (def.backend == PRILL_BACKEND_OPENCL)
        skip_unless_long_run();
    try_pours(def, SHAPES);
}

Test(heat, and_at_one_lane) {
    skip_unless_long_run();
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = 1;
    try_pours(def, "");
}

// Its circle has a radius a where the overlap is a^2 / R* - sqrt(2 pi w a / E*).
ON_BOTH(an_adhesive_contact_conducts_through_jkrs_circle) {
    if (def.backend == PRILL_BACKEND_OPENCL)
        skip_unless_long_run();
    const double circle = 0.1, overlap = circle * circle / 0.5 - sqrt(2 * M_PI * 2 * circle / 1e4);
    prill_world *world = open_scene(
        def, formatted("solver: force\ndt: 1e-6\nfrozen: true\ncontact: {cohesion: jkr}\nmaterials:\n"
                       "  a: {young: 1e4, poisson: 0, work_of_adhesion: 2, conductivity: 1, heat_capacity: 1}\n"
                       "  b: {young: rigid, work_of_adhesion: 2, conductivity: infinite}\n"
                       "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: b, temperature: 1}]\n"
                       "spheres: [{position: [0, 0, %.17g], radius: 0.5, temperature: 0}]\n",
                       0.5 - overlap));
    run(world, 1);
    EXPECT_SHARE(wall_of(world, 0).heat_flow, 4 * circle, 1e-4);
}

#define ON_A_PLATE                                                                                                     \
    "materials: {a: {conductivity: 1, heat_capacity: 1}, plate: {conductivity: infinite}}\n"                           \
    "spheres: [{position: [0, 0, 0.99], radius: 1, mass: 1, fixed: true, temperature: 300}]\n"                         \
    "walls: [{name: plate, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: plate, temperature: 400"
#define ITS_TIME 2.5 // m c / H, with H = 4 sqrt(0.01)

// Each step adds 4e-7, and a float near 300 has steps of 3e-5.
ON_BOTH(changes_too_small_for_a_float_add_up) {
    prill_world *world = open_scene(def, "dt: 1e-8\n" ON_A_PLATE "}]\n");
    run(world, 160);
    EXPECT_SHARE(temperatures_of(world).of[0] - 300, 100 * 160e-8 / ITS_TIME, 1e-4);
}

ON_BOTH(a_step_far_longer_than_the_stable_one_is_taken_in_passes) {
    prill_world *world = open_scene(def, "dt: 10\n" ON_A_PLATE "}]\n");
    run(world, 1);
    EXPECT_SHARE(400 - temperatures_of(world).of[0], 100 * exp(-10 / ITS_TIME), 0.01);
}

Test(heat, a_step_that_no_passes_could_take_is_refused) {
    prill_world *world = open_scene(def_for(PRILL_BACKEND_REFERENCE), "dt: 1e9\n" ON_A_PLATE "}]\n");
    expect_bad_input(prill_world_step(world, 1, &last_error), "check the units of conductivity and heat_capacity");
}

// By the time that it comes, heat has long been taking steps of hours.
Test(heat, a_wall_that_comes_and_goes_in_a_frozen_world_heats_for_just_that_time) {
    prill_world *world = open_scene(def_for(PRILL_BACKEND_REFERENCE),
                                    "dt: 1e-4\nfrozen: true\n" ON_A_PLATE ", from: 36000, until: 36002}]\n");
    run(world, 720000000);
    EXPECT_SHARE(400 - temperatures_of(world).of[0], 100 * exp(-2 / ITS_TIME), 1e-3);
    cr_expect_eq(wall_of(world, 0).heat_flow, 0);
}

Test(heat, a_change_after_a_long_freeze_counts_from_when_it_is_made) {
    prill_world *world = open_scene(def_for(PRILL_BACKEND_REFERENCE), "dt: 1e-4\nfrozen: true\n" ON_A_PLATE "}]\n");
    run(world, 36000001);
    SUCCEEDS(prill_world_set_wall_temperature(world, 0, 500, &last_error));
    run(world, 10000);
    EXPECT_SHARE(500 - temperatures_of(world).of[0], 100 * exp(-1 / ITS_TIME), 1e-3);
    run(world, 36000001);
    SUCCEEDS(prill_world_set_column(world, "temperature", NULL, 1, &(double){300}, &last_error));
    run(world, 10000);
    EXPECT_SHARE(500 - temperatures_of(world).of[0], 200 * exp(-1 / ITS_TIME), 1e-3);
}

// A sphere of time t under a wall that rises at the rate r lags by r t (1 - exp(-time / t)).
Test(heat, a_frozen_ramp_of_an_hour_is_followed_and_a_stage_ends_on_the_mean) {
    prill_world *world =
        open_scene(def_for(PRILL_BACKEND_REFERENCE),
                   "dt: 1e-7\n" ON_A_PLATE "}]\nstages:\n"
                   "  - {duration: 3600, ramp: 3600, set: {frozen: true, walls.plate.temperature: 760},"
                   "     until: {column: mean_temperature, above: 580}}\n");
    world_stop_with_stages(world, true);
    run(world, 36000000000);
    EXPECT_NEAR(prill_world_time(world), 1800 + ITS_TIME, 3600.0 / 200);
}

static void expect_to_go_on_as_it_was(const char *text) {
    const prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    prill_world *straight = open_scene(def, text), *paused = open_scene(def, text);
    run(straight, 512);
    run(paused, 256);
    const prill_stats before = stats_of(paused);
    update(paused, "frozen=true");
    run(paused, 1280000);
    paused = reopened(def, paused);
    cr_expect_eq(stats_of(paused).kinetic_energy, before.kinetic_energy);
    cr_expect_eq(stats_of(paused).emitted, before.emitted);
    update(paused, "frozen=false");
    run(paused, 256);
    EXPECT_NEAR((double)stats_of(paused).emitted, (double)stats_of(straight).emitted, 1);
    cr_expect_neq(stats_of(paused).kinetic_energy, before.kinetic_energy);
    EXPECT_NEAR(length3(subtract3(spheres_of(paused)->position, spheres_of(straight)->position)), 0, 1e-7);
}

Test(heat, walls_emitters_and_a_shearing_domain_go_on_after_a_freeze_as_they_were) {
    expect_to_go_on_as_it_was(
        "solver: force\ndt: 0.002\ngravity: [0, 0, -4]\nmaterials: {a: {density: 2, young: 2e4}}\n"
        "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}, velocity: [0, 0, 0.1], spin: {axis: [1, 0, 0], rpm: 2},"
        "         oscillate: {direction: [0, 0, 1], amplitude: 0.05, hertz: 0.7}}]\n"
        "spheres:\n  - {position: [0, 0, 0.5], radius: 0.5}\n"
        "  - {emit: {min: [20, 0, 50], max: [40, 20, 70]}, rate: 40, every: 0.016, radius: 0.3}\n");
    expect_to_go_on_as_it_was(
        "solver: force\ndt: 0.002\nmaterials: {a: {density: 2, young: 2e4}}\n"
        "domain: {min: [0, 0, 0], max: [4, 4, 4], boundary: periodic, deform: {xz: {rate: 0.3}}}\n"
        "spheres: [{fill: {min: [0, 0, 0], max: [4, 4, 4]}, fraction: 0.3, radius: 0.5, random_speed: 1}]\n");
}

Test(heat, stats_csv_has_the_mean_and_each_heated_walls_heat) {
    prill_run_def plan = prill_default_run_def();
    plan.time = plan.every = ITS_TIME;
    plan.folder = "run";
    plan.frames = "csv";
    prill_world *world = open_scene(def_for(PRILL_BACKEND_REFERENCE), "dt: 1e-4\nfrozen: true\n" ON_A_PLATE "}]\n");
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
    const char *table = read_file("run/stats.csv");
    expect_text(table, ",collisions,mean_temperature,plate_fx,plate_fy,plate_fz,plate_tx,plate_ty,plate_tz,"
                       "plate_heat_flow,plate_heat\n");
    expect_text(table, ",363.2");
    EXPECT_SHARE(strtod(strrchr(table, ',') + 1, NULL), 100 * (1 - exp(-1)), 1e-3);
}

#define A_WARM_ONE "spheres: [{position: [0, 0, 1], radius: 1, temperature: 300}]\n"
#define A_WARM_FLOOR "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: b, temperature: 400}]\n"
#define CONDUCTS "{young: 1e6, conductivity: 1, heat_capacity: 1}"

Test(heat, what_is_missing_or_negative_is_refused_with_its_line) {
    const char *const cases[][2] = {
        {"dt: 1\n" A_WARM_ONE, "hot.yaml:2: a temperature needs a conductivity and a heat_capacity"},
        {A_WARM_ONE "materials:\n  a: {heat_capacity: 1}\n", "hot.yaml:3: the material \"a\" needs conductivity"},
        {A_WARM_ONE "materials:\n  a: {conductivity: 1}\n", "hot.yaml:3: the material \"a\" needs heat_capacity"},
        {A_WARM_ONE "materials:\n  a: {conductivity: -1}\n", "hot.yaml:3: conductivity must be a number, zero or more"},
        {A_WARM_ONE "materials:\n  a: {heat_capacity: -1}\n", "hot.yaml:3: heat_capacity must be a positive"},
        {A_WARM_ONE "materials:\n  a: {conductivity: 1, heat_capacity: 1}\n",
         "hot.yaml:3: the material \"a\" needs young, since under the impulse solver"},
        {A_WARM_ONE "frozen: true\nmaterials:\n  a: {conductivity: 1, heat_capacity: 1, real_young: 1e9}\n",
         "hot.yaml:4: the material \"a\" needs young, for real_young"},
        {A_WARM_ONE "materials:\n  a: {young: rigid, conductivity: 1, heat_capacity: 1}\n", "two rigid bodies"},
        {A_WARM_ONE "materials:\n  a: {conductivity: infinite, heat_capacity: 1}\n", "a finite conductivity"},
        {A_WARM_ONE A_WARM_FLOOR "materials:\n  a: " CONDUCTS "\n  b: {young: 1e6}\n",
         "hot.yaml:5: the material \"b\" needs conductivity"},
        {"materials: {b: " CONDUCTS "}\n" A_WARM_FLOOR "spheres: [{position: [0, 0, 1], radius: 1}]\n",
         "hot.yaml:3: this entry needs a temperature"},
        {A_WARM_ONE "frozen: true\nmaterials: {a: {conductivity: 1, heat_capacity: 1}}\n"
                    "stages:\n  - {duration: 1, set: {frozen: false}}\n",
         "hot.yaml:5: the material \"a\" needs young"},
        {A_WARM_ONE "materials: {a: " CONDUCTS "}\nwalls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
                    "stages:\n  - {duration: 1, set: {walls.0.temperature: 5}}\n",
         "hot.yaml:5: this wall has no temperature to change"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        expect_refused((scene_request){.source = "hot.yaml", .text = cases[k][0]}, cases[k][1]);
    const loaded idle =
        load((scene_request){.source = "hot.yaml",
                             .text = "materials: {a: {conductivity: 1}}\nspheres: [{position: [0, 0, 1], radius: 1}]"});
    expect_note(&idle, "conductivity has no effect, since no sphere has a temperature");
}

Test(heat, a_files_temperatures_are_taken_unless_its_entry_has_one) {
    write_file("warm.csv", "id,x,y,z,r,temperature\n7,0,0,0,1,310\n3,5,0,0,1,320\n");
    const temperatures found = temperatures_of(open_scene(
        def_for(PRILL_BACKEND_REFERENCE),
        "materials: {a: " CONDUCTS "}\nspheres:\n  - {file: warm.csv, temperature: 5}\n"
        "  - {file: warm.csv, renumber: true, scale: 2}\n  - {file: warm.csv, renumber: true, temperature: 6}\n"));
    cr_expect_arr_eq(found.of, ((double[]){5, 5, 320, 310, 6, 6}), 6 * sizeof(double));
}
