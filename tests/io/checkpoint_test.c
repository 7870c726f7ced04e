// The checkpoint as a file: damage, versions, and new scenes that start from one.
#include "io/checkpoint/archive_file.h"
#include "io/checkpoint/checkpoint.h"
#include "support/folders.h"
#include "support/loaded.h"
#include "support/worlds.h"
#include "world/world.h"

#include <stdlib.h>

#define RUN(...) PRILL("run", "--backend=reference", "--json", __VA_ARGS__)

TestSuite(checkpoint, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void expect_unreadable(const char *message) {
    const prill_world_def def = prill_default_world_def();
    scene opened;
    cr_expect_eq(checkpoint_load("bad.h5", &def, NULL, &opened, &last_error), PRILL_BAD_INPUT);
    expect_text(last_error.message, message);
    scene_release(&opened);
}

Test(checkpoint, any_flipped_bit_and_any_cut_is_refused) {
    json_result(RUN("gas", "--set=spheres[0].count=50", "--steps=1", "--out=good"));
    const file_bytes good = bytes_of("good/checkpoint.h5");
    unsigned short seed[3] = {11};
    for (size_t trial = 0; trial < 400; trial++) {
        const size_t place = trial < 40   ? trial
                             : trial < 80 ? good.count + 39 - trial
                                          : (size_t)uniform(seed, 0, (double)good.count);
        good.bytes[place] = (char)(good.bytes[place] ^ 1 << trial % 8);
        write_bytes("bad.h5", good.bytes, good.count);
        expect_unreadable("checksum");
        good.bytes[place] = (char)(good.bytes[place] ^ 1 << trial % 8);
        write_bytes("bad.h5", good.bytes, place);
        expect_unreadable(place ? "truncated" : "empty");
    }
    expect_exit(RUN("--resume=bad.h5"), 2, "bad.h5 has no checksum at its end: it is truncated");
    expect_exit(PRILL("check", "bad.h5"), 2, "truncated");
    expect_exit(RUN("--resume=absent.h5"), 2, "cannot read absent.h5");
    free(good.bytes);
}

static const char RELEASED[] = EVENTFUL "/version-1.h5";

// The figures are the scene's.
Test(checkpoint, the_released_version_1_opens_and_goes_on) {
    const loaded saved = load((scene_request){.source = RELEASED});
    const model *contents = &saved.contents.world->model;
    cr_expect(contents->steps == 437 && contents->dt == 0.004 && contents->seed == 7 && contents->gravity.z == -10);
    cr_expect(contents->solver == PRILL_SOLVER_FORCE && contents->law == PRILL_LAW_HOOKE);
    cr_expect(contents->pairs[0][1].friction == 0.4 && contents->pairs[1][1].stiffness == 3000);
    cr_expect(contents->history.count > 0 && contents->splits.count > 0 && contents->normal_loads.count == saved.count);
    cr_assert(contents->walls.count == 4 && contents->rules.count == 1 && contents->emitters.count == 1);
    cr_expect_eq(contents->walls.items[2].surface.triangles.count, 2);
    EXPECT_SHARE(contents->walls.items[2].spin.z, M_PI / 3, 1e-12);
    cr_expect_eq(saved.count + contents->removed, 113 + contents->emitters.items[0].emitted);
    cr_expect(saved.spheres[0].id == 2 && saved.spheres[0].fixed);
    EXPECT_NEAR(saved.spheres[0].position.y, 100000.6, 1e-9);

    const json_t *result = json_result(PRILL("run", "--resume", RELEASED, "--out=run", "--time=4", "--json"));
    cr_assert(stats_rows("run") == 6 && stats_cell("run", 0, "step") == 500);
    EXPECT_NEAR(stats_cell("run", 5, "emitted"), 12 * 3.5, 12); // spheres come in batches
    cr_expect_eq(json_field(result, "spheres") + json_field(result, "removed"), 113 + stats_cell("run", 5, "emitted"));
    cr_expect(stats_cell("run", 5, "shelf_crossed") > 0 && stats_cell("run", 5, "zmin_fz") < 0);
}

static void lay_out_version(archive *store, void *version) {
    archive_record(store, "/prill", (const archive_column[]){{"version", 0, 4, HOLDS_WORD32, NULL}, {0}}, version);
}

Test(checkpoint, a_later_version_and_one_with_no_world_are_refused) {
    SUCCEEDS(archive_write("bad.h5", NULL, lay_out_version, &(uint32_t){99}, &last_error));
    expect_unreadable("version 99, and this prill reads up to version ");
    SUCCEEDS(archive_write("bad.h5", NULL, lay_out_version, &(uint32_t){1}, &last_error));
    expect_unreadable("/world");
}

// A pyramid of four that only friction holds up, in a periodic box whose faces cut through it.
static void settle_pyramid(const char *solver) {
    write_file(
        "pyramid.yaml",
        "dt: 0.002\ntime: 6\ngravity: [0, 0, -10]\ncontact: {law: hooke, stiffness: 2e4}\n"
        "domain: {min: [0, 0, 0], max: [4, 4, 4], boundary: [periodic, periodic, [wall, none]]}\n"
        "materials: {grain: {density: 1.909859, friction: 0.6, restitution: 0.2}}\nspheres:\n"
        "  - {position: [-0.505, -0.29156, 0.5], radius: 0.5}\n  - {position: [0.505, -0.29156, 0.5], radius: 0.5}\n"
        "  - {position: [0, 0.58312, 0.5], radius: 0.5}\n  - {position: [0, 0, 1.31239], radius: 0.5}\n"
        "  - {position: [2, 2, 3], radius: 0.5, fixed: true}\n");
    json_result(
        RUN("pyramid.yaml", solver, "--out=settled", "--force", "--set=output.frames=none", "--final=settled.csv"));
}

static double energy_soon_after(const char *solver, const char *spheres) {
    const json_t *result = json_result(RUN("pyramid.yaml", solver, spheres, "--steps=3", "--set=domain.max=[12,8,4]",
                                           "--set=domain.boundary[2][1]=wall"));
    cr_expect_geq(json_field(result, "spheres"), 30);
    return json_field(result, "kinetic_energy") + json_field(result, "rotational_energy");
}

// A table holds the same spheres with no history, so its contacts give way before they grip.
Test(checkpoint, a_new_scene_starts_at_rest_from_tiles_of_a_settled_one) {
    const char *const solvers[] = {"--set=solver=impulse", "--set=solver=force"};
    const char *const entries[] = {"--set=spheres=[{file: settled/checkpoint.h5, replicate: [3, 2, 1]}]",
                                   "--set=spheres=[{position: [2, 2, 9], radius: 0.1, fixed: true}, "
                                   "{file: settled/checkpoint.h5, replicate: [3, 2, 1], renumber: true}]"};
    for (size_t k = 0; k < COUNT_OF(solvers); k++) {
        settle_pyramid(solvers[k]);
        const double forgetful =
            energy_soon_after(solvers[k], "--set=spheres=[{file: settled.csv, replicate: [3, 2, 1], "
                                          "box: {min: [0, 0, 0], max: [4, 4, 4]}}]");
        for (size_t e = 0; e < COUNT_OF(entries); e++)
            EXPECT_BELOW(energy_soon_after(solvers[k], entries[e]), 1e-4 * forgetful);
    }
    const outcome other = RUN("pyramid.yaml", solvers[0], entries[0], "--steps=0");
    expect_exit(other, 0, "contact history is left out, because it was made by the other solver");
}

Test(checkpoint, check_and_convert_take_one) {
    settle_pyramid("--set=solver=impulse");
    cr_expect_eq(json_field(json_result(PRILL("check", "settled/checkpoint.h5", "--json")), "spheres"), 5);
    expect_exit(PRILL("convert", "settled/checkpoint.h5", "converted.csv"), 0, "");
    cr_expect_str_eq(read_file("converted.csv"), read_file("settled.csv"));
}
