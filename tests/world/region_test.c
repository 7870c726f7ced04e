// Filling and emitting into cylinders and closed meshes, among walls of every shape, and with sieve tables.
#include "support/loaded.h"
#include "support/worlds.h"

TestSuite(region, .timeout = 120, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// The octahedron |x| + |y| + |z| <= 1, of volume 4/3, with its faces wound both ways; and without one of them.
#define CORNERS "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
#define SEVEN_FACES "f 1 3 5\nf 1 3 6\nf 1 4 5\nf 1 4 6\nf 2 3 5\nf 2 3 6\nf 2 4 5\n"
static const char octahedron[] = CORNERS SEVEN_FACES "f 2 4 6\n", bowl[] = CORNERS SEVEN_FACES;

// Takes one step, in which an emitter gives all that it has and nothing moves.
static loaded place(const char *text) {
    write_file("octahedron.obj", octahedron);
    loaded made = load((scene_request){.source = write_file("region.yaml", formatted("dt: 1\n%s", text))});
    if (strstr(text, "emit"))
        run(made.contents.world, 1);
    SUCCEEDS(prill_world_spheres(made.contents.world, &made.spheres, &made.count, &last_error));
    size_t overlaps = 0;
    for (size_t i = 0; i < made.count; i++)
        for (size_t j = 0; j < i; j++)
            overlaps += length3(subtract3(made.spheres[i].position, made.spheres[j].position)) <
                        made.spheres[i].radius + made.spheres[j].radius;
    cr_expect_eq(overlaps, 0);
    return made;
}

typedef double depth_function(real3 point);

static void expect_inside(loaded made, depth_function *depth) {
    size_t outside = 0;
    for (size_t i = 0; i < made.count; i++)
        outside += depth(made.spheres[i].position) < made.spheres[i].radius * (1 - 1e-6);
    cr_expect_eq(outside, 0);
}

static double volume_of(loaded made) {
    double volume = 0;
    for (size_t i = 0; i < made.count; i++)
        volume += sphere_volume(made.spheres[i].radius);
    return volume;
}

#define TILTED "{cylinder: {point: [1, 2, 3], axis: [0, 3, 4], radius: 5, length: 12}}"
static double depth_in_tilted(real3 point) {
    const real3 offset = subtract3(point, make3(1, 2, 3));
    const double height = 0.6 * offset.y + 0.8 * offset.z;
    return fmin(fmin(height, 12 - height), 5 - hypot(offset.x, 0.8 * offset.y - 0.6 * offset.z));
}

#define PLACED "{mesh: octahedron.obj, scale: 10, translate: [100, 0, 0]}"
static double depth_in_placed(real3 point) {
    return (10 - fabs(point.x - 100) - fabs(point.y) - fabs(point.z)) / sqrt(3);
}

Test(region, a_cylinder_and_a_closed_mesh_are_filled_loosely_or_densely) {
    const struct {
        const char *text;
        depth_function *depth;
        double volume;
    } regions[] = {{TILTED, depth_in_tilted, M_PI * 25 * 12}, {PLACED, depth_in_placed, 4000.0 / 3}};
    const char *const radii[] = {"0.5", "[0.4, 0.6]"};
    for (size_t k = 0; k < 8; k++) {
        const double fraction = k & 1 ? 0.45 : 0.15;
        const loaded made = place(formatted("spheres: [{fill: %s, fraction: %g, radius: %s}]", regions[k / 4].text,
                                            fraction, radii[k >> 1 & 1]));
        expect_inside(made, regions[k / 4].depth);
        EXPECT_NEAR(volume_of(made), fraction * regions[k / 4].volume, 0.5);
    }
    for (size_t k = 0; k < COUNT_OF(regions); k++) {
        const loaded made =
            place(formatted("spheres: [{emit: %s, rate: 300, until: 1, radius: 0.5}]", regions[k].text));
        expect_inside(made, regions[k].depth);
        cr_expect_eq(made.count, 300);
    }
}

static double depth_in_disc(real3 point) {
    return point.z == 0 ? 10 - hypot(point.x - 1, point.y) : 0;
}

Test(region, a_cylinder_is_a_disc_in_two_dimensions_and_has_no_ends_along_a_period) {
    const char *disc =
        "dimensions: 2\nspheres: [{fill: {cylinder: {point: [1, 0], radius: 10}}, fraction: 0.6, radius: 0.5}]";
    const loaded flat = place(disc);
    expect_inside(flat, depth_in_disc);
    cr_expect_eq(flat.count, 240);
    const loaded slice = place(
        "domain: {min: [0, 0, 0], max: [1, 1, 3], boundary: [none, none, periodic]}\nspheres:\n"
        "- {fill: {cylinder: {point: [0, 0, 0], axis: [0, 0, 1], radius: 15, length: 3}}, count: 900, radius: 0.5}");
    double across = 0;
    for (size_t i = 0; i < slice.count; i++)
        across += fabs(slice.spheres[i].position.z - 1.5) > 1;
    EXPECT_NEAR(across, 300, 45);
}

// Outside the octahedron its faces' planes are never farther than it is, so only those inside are judged by them.
static double distance_from_walls(real3 point) {
    const double in_mesh = depth_in_placed(point);
    return fmin(in_mesh > 0 ? in_mesh : INFINITY, fabs(hypot(point.x - 100, point.y) - 3));
}

Test(region, spheres_keep_clear_of_meshes_and_cylinders) {
    const char *const entries[] = {"fill: {min: [94, -6, -6], max: [106, 6, 6]}, count: 400",
                                   "emit: {min: [94, -6, -6], max: [106, 6, 6]}, rate: 400, until: 1"};
    for (size_t k = 0; k < COUNT_OF(entries); k++) {
        const loaded made =
            place(formatted("walls: [" PLACED ", {cylinder: {point: [100, 0, 0], axis: [0, 0, 1], radius: 3}}]\n"
                            "spheres: [{%s, radius: 0.5}]",
                            entries[k]));
        expect_inside(made, distance_from_walls);
        cr_expect_eq(made.count, 400);
    }
}

// The same table as it is typed, and in percent from the coarsest sieve down with empty sieves at both ends.
Test(region, a_sieve_table_gives_its_shares_of_the_mass) {
    const char *const entries[] = {
        "fill: {min: [0, 0, 0], max: [20, 20, 20]}, fraction: 0.4, radius: {sieve: [[0.5, 0.1], [1, 0.3], [1.5, 0.8], "
        "[2.5, 1]]}",
        "emit: {min: [0, 0, 0], max: [30, 30, 30]}, mass_rate: 3.2e6, until: 1,"
        "radius: {sieve: [[9, 100], [2.5, 100], [1.5, 80], [1, 30], [0.5, 10], [0.4999999, 0], [0.1, 0]]}"};
    const double table[][2] = {{0.499, 0}, {0.5, 0.1}, {0.75, 0.2}, {1, 0.3}, {1.5, 0.8}, {2, 0.9}, {2.5, 1}};
    for (size_t k = 0; k < COUNT_OF(entries); k++) {
        const loaded made = place(formatted("spheres: [{%s}]", entries[k]));
        EXPECT_SHARE(volume_of(made), 3200, 0.003);
        for (size_t row = 0; row < COUNT_OF(table); row++) {
            double passing = 0;
            for (size_t i = 0; i < made.count; i++)
                passing += 2 * made.spheres[i].radius <= table[row][0] ? sphere_volume(made.spheres[i].radius) : 0;
            EXPECT_NEAR(passing / 3200, table[row][1], 0.01);
        }
    }
}

Test(region, what_cannot_be_filled_is_refused) {
    write_file("bowl.obj", bowl);
    write_file("tube.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 5 4\nf 2 3 6 5\nf 3 1 4 6\n");
    write_file("bad.yaml", "spheres:\n  - {fill: {min: [0, 0, 0], max: [1, 1, 1]}, count: 1, radius: 0.1}\n");
    const char *const faults[][2] = {
        {"spheres.0.fill={mesh: bowl.obj}", "bad.yaml:2: the mesh is not closed"},
        {"spheres.0.fill={mesh: tube.obj}", "the mesh is not closed"},
        {"spheres.0.fill={cylinder: {point: [0, 0, 0], radius: 1}}", "radius and length"},
        {"spheres.0.fill={cylinder: {point: [0, 0, 0], axis: [0, 0, 0], radius: 1, length: 1}}",
         "an axis that is not zero"},
        {"spheres.0.radius={sieve: [[1, 0.2], [2, 0.5], [3, 0.3]]}", "falls to 0.3 at the diameter 3"},
        {"spheres.0.radius={sieve: [[1, 0.2], [2, 0.3], [3, 0.5]]}", "ends at 0.5; it must be cumulative"},
        {"spheres.0.radius={sieve: [[1, 0.2], [1, 1]]}", "the diameter 1 twice"},
        {"spheres.0.radius={sieve: [[0, 0], [1, 1]]}", "diameter must be positive"},
        {"spheres.0.radius={sieve: []}", "sieve must be"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_refused((scene_request){.source = "bad.yaml", SETTINGS(faults[i][0])}, faults[i][1]);
}
