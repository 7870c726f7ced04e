// Clumps that a scene places: singly, by fills and by emitters.
#include "support/brute_force.h"
#include "support/clump_scenes.h"
#include "support/folders.h"
#include "support/loaded.h"
#include "world/world.h"

TestSuite(clump_placing, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define CUBE "{min: [0, 0, 0], max: [14, 14, 14]}"
#define DOMAIN_WITH(boundary) "domain: {min: [0, 0, 0], max: [14, 14, 14], boundary: " boundary "}\n"

static scene_request scene_of(const char *rest) {
    return (scene_request){.source = write_file("scene.yaml", formatted(WITH_TEMPLATES "%s", rest))};
}

static prill_world *world_of(const char *rest) {
    return load(scene_of(rest)).contents.world;
}

typedef struct clump_list {
    const prill_clump *items;
    size_t count;
} clump_list;

static clump_list clumps_in(prill_world *world) {
    clump_list found;
    SUCCEEDS(prill_world_clumps(world, &found.items, &found.count, &last_error));
    return found;
}

static double mass_in(prill_world *world) {
    const clump_list all = clumps_in(world);
    double mass = 0;
    for (size_t c = 0; c < all.count; c++)
        mass += all.items[c].mass;
    return mass;
}

static double column_of(prill_world *world, const char *name, uint32_t id) {
    double value;
    SUCCEEDS(prill_world_get_column(world, name, &id, 1, &value, &last_error));
    return value;
}

// By trying every pair. No sphere may reach through a face that is a wall, either.
static void expect_no_overlap(prill_world *world) {
    const prill_sphere *spheres = spheres_of(world);
    prill_domain box = world->model.domain;
    box.min = zero3();
    box.max = make3(14, 14, 14);
    size_t overlaps = 0;
    for (size_t i = 0; i < world->model.spheres.count; i++) {
        const double own = column_of(world, "clump", spheres[i].id);
        for (size_t k = 0; k < i; k++)
            overlaps += length3(difference_in(box, spheres[i].position, spheres[k].position)) <
                            spheres[i].radius + spheres[k].radius &&
                        (own == 0 || own != column_of(world, "clump", spheres[k].id));
        for (int axis = 0; axis < 3; axis++)
            overlaps += box.boundary[axis][0] == PRILL_BOUNDARY_WALL &&
                        fabs(along(spheres[i].position, axis) - 7) + spheres[i].radius > 7 + 1e-8;
    }
    cr_expect_eq(overlaps, 0);
}

Test(clump_placing, an_entry_gives_a_clump_all_its_keys) {
    prill_world *world =
        world_of("spheres:\n"
                 "- {clump: pill, position: [1, 2, 3], orientation: [5, 0, 5, 0], size: 2, spin: [0, 0, 4],\n"
                 "   velocity: [0, 0, 7], acceleration: [1, 0, 0], material: other}\n"
                 "- {clump: pill, position: [9, 9, 9], mass: 8, fixed: true}");
    const prill_sphere *members = spheres_of(world);
    EXPECT_BELOW(length3(subtract3(members[1].position, make3(2, 2, 3))), 1e-5); // a quarter turn about y
    EXPECT_BELOW(length3(subtract3(members[1].velocity, make3(0, 4, 7))), 1e-5);
    expect_vector(members[1].acceleration, 1, 0, 0);
    cr_expect(members[1].radius == 2 && members[1].material == 1 && !members[1].fixed && members[3].fixed);
    EXPECT_SHARE(members[0].mass + members[1].mass, 5 * 8 * PILL_VOLUME, 1e-4);
    EXPECT_SHARE(members[2].mass + members[3].mass, 8, 1e-12);
    cr_expect_eq(stats_of(world).clumps, 2);
}

Test(clump_placing, every_member_takes_its_entrys_temperature) {
    const scene_request request = {.source =
                                       scene_of("spheres:\n- {clump: stone, position: [20, 0, 0], temperature: 1}\n"
                                                "- {clump: pill, fill: " CUBE ", count: 3, temperature: 2}\n"
                                                "- {clump: rod, emit: " CUBE ", rate: 1e9, count: 2, temperature: 3}")
                                           .source,
                                   SETTINGS("materials.grain.conductivity=0", "materials.grain.heat_capacity=1")};
    prill_world *world = load(request).contents.world;
    run(world, 3);
    cr_assert_eq(stats_of(world).spheres, 22);
    for (uint32_t id = 1; id <= 22; id++)
        EXPECT_NEAR(column_of(world, "temperature", id), id <= 4 ? 1 : id <= 10 ? 2 : 3, 1e-9);
}

Test(clump_placing, what_has_no_meaning_is_refused_with_its_line) {
    static const char *const cases[][2] = {
        {"{clump: pill, position: [0, 0, 0], orientation: [0, 0, 0, 0]}", "scene.yaml:9: the orientation is a zero"},
        {"{clump: pill, position: [0, 0, 0], orientation: [1, 0, 0]}", "scene.yaml:9: orientation must be a quat"},
        {"{clump: pil, position: [0, 0, 0]}", "no template \"pil\""},
        {"{clump: pill, position: [0, 0, 0], radius: 1}", "scene.yaml:9: give \"radius\" or \"clump\", not both"},
        {"{position: [0, 0, 0], radius: 1, size: 2}", "scene.yaml:9: size is for a clump"},
        {"{position: [0, 0, 0], radius: 1, orientation: [1, 0, 0, 0]}", "scene.yaml:9: orientation is for a clump"},
        {"{fill: " CUBE ", count: 1, radius: 1, size: 2}", "scene.yaml:9: size is for a clump"},
        {"{fill: " CUBE ", count: 1, clump: pill, size: [2, 1]}", "scene.yaml:9: the sizes of clumps"},
        {"{fill: " CUBE ", count: 1, clump: pill, orientation: [1, 0, 0, 0]}", "unknown key \"orientation\""},
        {"{fill: " CUBE ", count: 60000000, clump: pill}", "that a world can hold"},
        {"{fill: " CUBE ", count: 1, clump: rod, size: 3}", "could touch its own image"},
        {"{emit: " CUBE ", rate: 1, from: 5, clump: rod, size: [1, 3]}", "could touch its own image"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(scene_of(formatted("spheres: [%s]\n" DOMAIN_WITH("periodic"), cases[i][0])), cases[i][1]);
}

// The fill's volume is within half of its largest clump of what was asked for.
Test(clump_placing, fills_reach_their_fraction_without_overlap) {
    static const struct {
        const char *name, *boundary;
        double fraction;
    } cases[] = {{"pill", "periodic", 0.1},
                 {"pill", "periodic", 0.5},
                 {"pill", "wall", 0.4},
                 {"stone", "[periodic, wall, wall]", 0.4},
                 {"rod", "periodic", 0.35}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        prill_world *world =
            world_of(formatted("spheres:\n- {position: [0.5, 7, 7], radius: 0.5}\n- {position: [7, 7, 7], radius: 2}\n"
                               "- {fill: " CUBE ", clump: %s, fraction: %g, size: [0.8, 1.2]}\n" DOMAIN_WITH("%s"),
                               cases[i].name, cases[i].fraction, cases[i].boundary));
        cr_expect_null(prill_world_warning(world, 0), "%s", prill_world_warning(world, 0));
        EXPECT_NEAR(mass_in(world) / 2, cases[i].fraction * pow(14, 3), 0.5 * pow(1.2, 3) * PILL_VOLUME);
        expect_no_overlap(world);
    }
}

Test(clump_placing, clumps_keep_inside_a_cylinder_and_off_a_wall_that_crosses_it) {
    prill_world *world = world_of("spheres:\n- {fill: {cylinder: {point: [7, 7, 1], radius: 6, length: 12}}, clump: "
                                  "stone, fraction: 0.3, size: 0.7}\n"
                                  "- {fill: " CUBE ", radius: 0.3, count: 200}\n"
                                  "walls: [{cylinder: {point: [7, 7, 0], radius: 3}}]\n" DOMAIN_WITH("wall"));
    cr_expect_null(prill_world_warning(world, 0), "%s", prill_world_warning(world, 0));
    expect_no_overlap(world);
    const size_t members = 4 * clumps_in(world).count;
    const prill_sphere *spheres = spheres_of(world);
    for (const prill_sphere *own = spheres; own < spheres + members; own++) {
        const double out = hypot(own->position.x - 7, own->position.y - 7), radius = own->radius - 1e-8;
        cr_assert(out + radius < 6 && fabs(out - 3) > radius && fabs(own->position.z - 7) + radius < 6);
    }
}

Test(clump_placing, a_fill_that_is_too_dense_says_what_it_reached) {
    prill_world *world = world_of("spheres: [{fill: " CUBE ", clump: pill, fraction: 0.8}]\n" DOMAIN_WITH("wall"));
    const size_t count = clumps_in(world).count;
    const double reached = (double)count * PILL_VOLUME / pow(14, 3);
    cr_assert_not_null(prill_world_warning(world, 0));
    expect_text(
        prill_world_warning(world, 0),
        formatted("only %zu of the 311 clumps fitted into the region to fill; they cover %.3f", count, reached));
    cr_expect_gt(reached, 0.42);
    expect_no_overlap(world);
}

// Under uniform turns, each entry of the matrix of rotation is uniform from -1 to 1. A bin holds a quarter of the
// entries or the sizes, to within four standard deviations.
static void expect_even_turns_and_sizes(clump_list all) {
    double bins[10][4] = {{0}};
    for (const prill_clump *own = all.items; own < all.items + all.count; own++) {
        const double *parts = own->orientation;
        const quaternion turn = {make3(parts[1], parts[2], parts[3]), parts[0] - 1};
        for (int k = 0; k < 9; k++) {
            const double entry = along(rotated_by(turn, make3(k / 3 == 0, k / 3 == 1, k / 3 == 2)), k % 3);
            bins[k][(int)clamped(2 * (entry + 1), 0, 3)]++;
        }
        cr_assert(own->size >= 0.2 && own->size <= 0.3);
        bins[9][(int)least(40 * (own->size - 0.2), 3)]++;
    }
    for (int k = 0; k < 40; k++)
        EXPECT_NEAR(bins[k / 4][k % 4], 0.25 * (double)all.count, sqrt(3 * (double)all.count));
}

Test(clump_placing, turns_and_sizes_are_uniform_in_loose_fills_dense_ones_and_batches) {
    static const char *const entries[] = {"fill: " CUBE ", count: 3000", "fill: " CUBE ", fraction: 0.3",
                                          "emit: " CUBE ", count: 3000, rate: 1e12"};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        prill_world *world =
            world_of(formatted("spheres: [{%s, clump: pill, size: [0.2, 0.3]}]\n" DOMAIN_WITH("periodic"), entries[i]));
        run(world, 1);
        cr_assert_geq(clumps_in(world).count, 3000);
        expect_even_turns_and_sizes(clumps_in(world));
    }
}

Test(clump_placing, a_fills_random_speed_is_that_of_whole_clumps) {
    const clump_list all = clumps_in(world_of(
        "spheres: [{fill: " CUBE ", clump: stone, count: 50, size: [0.5, 1], random_speed: 3, spin: [0, 2, 0]}]"));
    real3 momentum = zero3();
    double squares = 0;
    for (const prill_clump *own = all.items; own < all.items + all.count; own++) {
        momentum = add_scaled3(momentum, own->velocity, own->mass);
        squares += dot3(own->velocity, own->velocity);
        expect_vector(own->spin, 0, 2, 0);
    }
    EXPECT_BELOW(length3(momentum), 1e-9);
    EXPECT_SHARE(squares, 50 * 9, 1e-9);
}

Test(clump_placing, a_program_fills_and_emits_by_a_templates_index) {
    prill_world *world = world_of("spheres: []\n" DOMAIN_WITH("wall"));
    prill_fill_def def = prill_default_fill_def();
    def.region.max = make3(14, 14, 14);
    def.count = 20;
    def.has_clump = true;
    def.shape = 4;
    expect_bad_input(prill_world_fill(world, &def, NULL, &last_error), "no template");
    def.shape = 1;
    def.max_radius = 1;
    expect_bad_input(prill_world_fill(world, &def, NULL, &last_error), "not radii");
    def.max_radius = 0;
    uint64_t placed;
    SUCCEEDS(prill_world_fill(world, &def, &placed, &last_error));
    prill_emitter_def pace = prill_default_emitter_def();
    pace.rate = 1e12;
    SUCCEEDS(prill_world_add_emitter(world, &def, &pace, &last_error));
    run(world, 1);
    const prill_stats stats = stats_of(world);
    cr_expect(placed == 20 && stats.clumps == 40 && stats.spheres == 160 && stats.emitted == 80);
    cr_expect_eq(clumps_in(world).items[39].size, 1);
    expect_no_overlap(world);
}

// Nothing moves, so the clumps stay where they were put. The template has a mass of its own, of 30.
Test(clump_placing, an_emitter_gives_the_mass_of_the_unions_without_overlap) {
    prill_world *world = world_of("spheres:\n- {fill: " CUBE ", radius: 0.5, count: 100}\n"
                                  "- {emit: " CUBE ", clump: heavy, size: [0.8, 1.2], mass_rate: 20000, until: 0.1}\n"
                                  "dt: 1e-3\n" DOMAIN_WITH("[periodic, periodic, wall]"));
    run(world, 100);
    EXPECT_NEAR(mass_in(world), 2000 + 26, 26); // rounded up by less than the heaviest
    EXPECT_SHARE(clumps_in(world).items[0].mass, 30 * pow(clumps_in(world).items[0].size, 3), 1e-12);
    expect_no_overlap(world);
}

Test(clump_placing, the_step_allows_for_clumps_that_are_yet_to_come) {
    static const char *const names[] = {"pill", "stone", "rod", "heavy"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        prill_survey present = {.size = sizeof present}, coming = present;
        const char *keys = formatted("clump: %s, count: 5, velocity: [0, 0, 2]", names[i]);
        SUCCEEDS(prill_world_survey(world_of(formatted("spheres: [{fill: " CUBE ", size: 0.5, %s}]", keys)), &present,
                                    &last_error));
        SUCCEEDS(
            prill_world_survey(world_of(formatted("spheres: [{emit: " CUBE ", size: [0.5, 1], rate: 1, %s}]", keys)),
                               &coming, &last_error));
        EXPECT_SHARE(coming.advised_dt, present.advised_dt, 1e-9);
        cr_expect(coming.min_radius == present.min_radius && coming.max_radius == 2 * present.max_radius);
        cr_expect_eq(coming.to_emit, (double)present.spheres);
    }
}

// One checkpoint comes before the first clump, and one amid the pour.
Test(clump_placing, a_pour_has_its_columns_from_the_start_and_resumes_to_the_same_bits) {
    scene_of(
        "spheres: [{emit: {min: [0, 0, 0], max: [14, 14, 5]}, clump: stone, size: [0.8, 1.2], rate: 60, from: 0.05,\n"
        "           random_speed: 4}]\n"
        "dt: 5e-4\ngravity: [0, 0, -30]\noutput: {every: 0.1, frames: csv}\n" DOMAIN_WITH("[periodic, wall, wall]"));
    static const char *const backends[] = {"reference", "opencl"};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        const char *kind = backends[i], *pieces = formatted("%s_pieces", kind),
                   *saved = formatted("%s/checkpoint.h5", pieces);
        const outcome whole = PRILL("run", "scene.yaml", "--backend", kind, "--steps", "1000", "--out", kind, "--json");
        json_result(PRILL("run", "scene.yaml", "--backend", kind, "--steps", "50", "--out", pieces, "--json"));
        json_result(PRILL("run", saved, "--backend", kind, "--steps", "555", "--out", "middle", "--force", "--json"));
        cr_expect_str_eq(hash_of(PRILL("run", "middle/checkpoint.h5", "--backend", kind, "--steps", "1000", "--json")),
                         hash_of(whole));
        const double count = json_field(json_result(whole), "clumps");
        cr_expect(count > 20 && json_field(json_result(whole), "emitted") == 4 * count);
        cr_expect(stats_cell(kind, 0, "clumps") == 0 && stats_cell(kind, stats_rows(kind) - 1, "clumps") == count);
        expect_text(read_file(formatted("%s/frames/spheres_000000000.csv", kind)), ",clump");
    }
}
