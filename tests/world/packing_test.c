#include "support/scratch.h"
#include "world/sources/packing.h"

#include <stdlib.h>

TestSuite(packing, .timeout = 120);

static model cube(uint32_t dimensions, double side, prill_boundary boundary) {
    model world = {.dimensions = dimensions, .seed = 1, .domain.max = {side, side, dimensions == 3 ? side : 0}};
    for (uint32_t axis = 0; axis < dimensions; axis++)
        world.domain.boundary[axis][0] = world.domain.boundary[axis][1] = boundary;
    return world;
}

static prill_fill_def whole_of(const model *world, double fraction, double min_radius, double max_radius) {
    return (prill_fill_def){.size = sizeof(prill_fill_def),
                            .region.max = world->domain.max,
                            .fraction = fraction,
                            .min_radius = min_radius,
                            .max_radius = max_radius};
}

static bool overlap(const prill_sphere *first, const prill_sphere *second, real3 period) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double apart = along(first->position, axis) - along(second->position, axis), side = along(period, axis);
        squared += pow(side > 0 ? apart - side * rint(apart / side) : apart, 2);
    }
    return squared < pow(first->radius + second->radius, 2);
}

static bool strays(const model *world, const prill_fill_def *def, const prill_sphere *sphere) {
    bool outside = world->dimensions == 2 && sphere->position.z != 0;
    for (int axis = 0; axis < (int)world->dimensions; axis++) {
        const double margin = along(model_period(world), axis) > 0 ? 0 : sphere->radius * (1 - 1e-8);
        const double centre = along(sphere->position, axis) + along(world->origin, axis);
        outside |= centre - margin < along(def->region.min, axis) || centre + margin > along(def->region.max, axis);
    }
    for (size_t i = 0; i < world->walls.count; i++) {
        const wall *plane = &world->walls.items[i];
        outside |= dot3(subtract3(sphere->position, plane->point), plane->normal) < sphere->radius * (1 - 1e-8);
    }
    return outside || sphere->radius < def->min_radius || sphere->radius > def->max_radius;
}

static prill_status pack(const model *world, const prill_fill_def *def, uint64_t stream, sphere_array *placed,
                         uint64_t *wanted, prill_error *error) {
    sphere_index index = {0};
    packed_grains found;
    const prill_status status = pack_grains(world, &index, def, stream, (fill_share){0}, &found, error);
    *placed = found.placed;
    *wanted = found.wanted;
    index_release(&index);
    return status;
}

// Fills, checks the result by brute force, and adds it to the world. Returns the share that fitted.
static double fill_and_check(model *world, const prill_fill_def *def) {
    const size_t before = world->spheres.count;
    sphere_array placed = {0};
    uint64_t wanted;
    prill_error error;
    cr_assert_eq(pack(world, def, before, &placed, &wanted, &error), PRILL_OK, "%s", error.message);
    const real3 period = model_period(world);
    size_t faults = 0;
    for (size_t i = 0; i < placed.count; i++) {
        faults += strays(world, def, &placed.items[i]);
        for (size_t j = 0; j < world->spheres.count; j++)
            faults += overlap(&placed.items[i], &world->spheres.items[j], period);
        if (ARRAY_PUSH(world->spheres, placed.items[i], NULL) != PRILL_OK)
            cr_assert_fail();
    }
    cr_expect_eq(faults, 0, "%zu faults in a box of side %g", faults, def->region.max.x);
    free(placed.items);
    return (double)placed.count / (double)wanted;
}

Test(packing, equal_spheres_reach_055_between_walls_and_in_periodic_boxes) {
    for (int step = 0; step < 12; step++) {
        const double side = 8 + 0.37 * step;
        model worlds[] = {cube(3, side, PRILL_BOUNDARY_WALL), cube(3, side - 3, PRILL_BOUNDARY_PERIODIC)};
        for (size_t i = 0; i < COUNT_OF(worlds); i++) {
            const prill_fill_def def = whole_of(&worlds[i], 0.55, 0.5, 0.5);
            fill_and_check(&worlds[i], &def);
            cr_expect_eq(worlds[i].spheres.count, (size_t)round(0.55 * pow(def.region.max.x, 3) * 6 / M_PI), "side %g",
                         def.region.max.x);
            model_release(&worlds[i]);
        }
    }
}

Test(packing, discs_cover_their_fraction_of_the_area) {
    const double fractions[] = {0.1, 0.45, 0.55, 0.8};
    for (size_t i = 0; i < 2 * COUNT_OF(fractions); i++) {
        model world = cube(2, 30, i % 2 ? PRILL_BOUNDARY_WALL : PRILL_BOUNDARY_PERIODIC);
        const prill_fill_def def = whole_of(&world, fractions[i / 2], 0.5, 0.5);
        fill_and_check(&world, &def);
        cr_expect_eq(world.spheres.count, (size_t)round(def.fraction * 900 * 4 / M_PI));
        model_release(&world);
    }
}

Test(packing, a_range_of_radii_reaches_its_fraction_to_within_one_sphere) {
    const double cases[][3] = {
        {0.45, 0.55, 0.45}, {0.45, 0.55, 0.55}, {0.25, 0.5, 0.5}, {0.1, 0.6, 0.5}, {0.3, 0.6, 0.1}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i += is_long_run() ? 1 : 3) {
        model world = cube(3, 12, i % 2 ? PRILL_BOUNDARY_WALL : PRILL_BOUNDARY_PERIODIC);
        const prill_fill_def def = whole_of(&world, cases[i / 2][2], cases[i / 2][0], cases[i / 2][1]);
        cr_expect_eq(fill_and_check(&world, &def), 1, "case %zu", i);
        double volume = 0;
        for (size_t j = 0; j < world.spheres.count; j++)
            volume += sphere_volume(world.spheres.items[j].radius);
        cr_expect_leq(fabs(volume - def.fraction * 1728), sphere_volume(def.max_radius), "case %zu", i);
        model_release(&world);
    }
}

Test(packing, a_periodic_box_has_no_empty_margin) {
    const double fractions[] = {0.2, 0.45};
    for (size_t i = 0; i < COUNT_OF(fractions); i++) {
        model world = cube(3, 16, PRILL_BOUNDARY_PERIODIC);
        const prill_fill_def def = whole_of(&world, fractions[i], 0.5, 0.5);
        fill_and_check(&world, &def);
        // An even density has no wave of the box's length; a margin of one radius would give it an amplitude of 0.066.
        for (int axis = 0; axis < 3; axis++) {
            double wave = 0;
            for (size_t j = 0; j < world.spheres.count; j++)
                wave += cos(2 * M_PI * along(world.spheres.items[j].position, axis) / 16);
            cr_expect_lt(fabs(wave) / (double)world.spheres.count, 0.025);
        }
        model_release(&world);
    }
}

Test(packing, new_spheres_avoid_a_sloping_wall_and_old_spheres_of_every_size) {
    const uint64_t counts[] = {450, 2250};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        model world = cube(3, 16, PRILL_BOUNDARY_PERIODIC);
        world.domain.boundary[2][0] = world.domain.boundary[2][1] = PRILL_BOUNDARY_NONE;
        cr_assert_eq(
            ARRAY_PUSH(world.walls, ((wall){.point = {8, 8, 2}, .normal = {0.28, 0, 0.96}, .until = INFINITY}), NULL),
            PRILL_OK);
        cr_assert_eq(ARRAY_PUSH(world.spheres, ((prill_sphere){.position = {0, 15, 9}, .radius = 3.9}), NULL),
                     PRILL_OK);
        cr_assert_eq(ARRAY_PUSH(world.spheres, ((prill_sphere){.position = {8, 8, 45}, .radius = 30}), NULL), PRILL_OK);
        prill_fill_def def = whole_of(&world, 0, 0.01, 0.02);
        def.count = 200;
        cr_expect_eq(fill_and_check(&world, &def), 1);
        def.min_radius = def.max_radius = 0.5;
        def.count = counts[i];
        cr_expect_eq(fill_and_check(&world, &def), 1);
        def.min_radius = 0.2;
        def.count = 2500;
        cr_expect_gt(fill_and_check(&world, &def), 0);
        model_release(&world);
    }
}

Test(packing, a_full_region_takes_what_fits_and_no_more) {
    model world = cube(3, 6, PRILL_BOUNDARY_WALL);
    prill_fill_def def = whole_of(&world, 0, 0.5, 0.5);
    def.count = PRILL_MAX_SPHERES;
    fill_and_check(&world, &def);
    cr_expect_geq(world.spheres.count, 6 * 6 * 6);
    cr_expect_eq(fill_and_check(&world, &def), 0);
    def.min_radius = def.max_radius = 3.1;
    world.spheres.count = 0;
    cr_expect_eq(fill_and_check(&world, &def), 0);
    model_release(&world);
}

Test(packing, a_box_one_diameter_thick_holds_one_layer_in_the_models_frame) {
    model world = {.dimensions = 3, .origin = {100, 200, 0.25}};
    const prill_fill_def def = {.region.min = {100, 200, 0.1},
                                .region.max = {102, 202, 0.3},
                                .count = 90,
                                .min_radius = 0.1,
                                .max_radius = 0.1};
    cr_expect_eq(fill_and_check(&world, &def), 1);
    model_release(&world);
}

Test(packing, random_velocities_have_the_exact_rms_no_momentum_and_a_normal_distribution) {
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        model world = cube(dimensions, 200, PRILL_BOUNDARY_WALL);
        prill_fill_def def = whole_of(&world, 0, 0.3, 0.6);
        def.count = 4000;
        def.random_speed = 3;
        def.prototype.velocity.x = 10;
        fill_and_check(&world, &def);
        real3 momentum = zero3();
        double squares = 0, fourths = 0;
        for (size_t i = 0; i < world.spheres.count; i++) {
            const real3 velocity = subtract3(world.spheres.items[i].velocity, def.prototype.velocity);
            momentum = add_scaled3(momentum, velocity, pow(world.spheres.items[i].radius, 3));
            squares += dot3(velocity, velocity) / 4000;
            fourths += pow(dot3(velocity, velocity), 2) / 4000;
        }
        cr_expect_float_eq(sqrt(squares), 3, 1e-12);
        cr_expect_lt(length3(momentum), 1e-9);
        cr_expect_float_eq(fourths / (squares * squares), 1 + 2.0 / dimensions, 0.1); // chi-squared's second moment
        model_release(&world);
    }
}

Test(packing, the_seed_and_the_stream_decide_the_spheres) {
    const uint64_t keys[][2] = {{1, 0}, {1, 0}, {2, 0}, {1, 1}};
    double first_x[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        model world = cube(3, 10, PRILL_BOUNDARY_WALL);
        world.seed = keys[i][0];
        const prill_fill_def def = whole_of(&world, 0.1, 0.5, 0.5);
        sphere_array placed = {0};
        uint64_t wanted;
        cr_assert_eq(pack(&world, &def, keys[i][1], &placed, &wanted, NULL), PRILL_OK);
        first_x[i] = placed.items[0].position.x;
        free(placed.items);
    }
    cr_expect(first_x[0] == first_x[1] && first_x[0] != first_x[2] && first_x[0] != first_x[3]);
}

Test(packing, bad_definitions_are_refused_with_the_reason) {
    const model world = cube(3, 10, PRILL_BOUNDARY_WALL);
    const struct {
        prill_fill_def def;
        const char *reason;
    } cases[] = {
        {{.region.max = {1, 0, 1}, .count = 1, .min_radius = 1, .max_radius = 1}, "max above min along y"},
        {{.region.max = {1, 1, 1}, .count = 1, .min_radius = 2, .max_radius = 1}, "the smaller first"},
        {{.region.max = {1, 1, 1}, .fraction = NAN, .min_radius = 1, .max_radius = 1}, "from 0 to 1"},
        {{.region.max = {1, 1, 1}, .count = 1, .fraction = 0.1, .min_radius = 1, .max_radius = 1}, "not both"},
        {{.region.max = {1, 1, 1}, .fraction = 0.1, .min_radius = 1e-9, .max_radius = 2e-9}, "that a world can hold"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sphere_array placed = {0};
        uint64_t wanted;
        prill_error error;
        cr_assert_eq(pack(&world, &cases[i].def, 0, &placed, &wanted, &error), PRILL_BAD_INPUT);
        expect_text(error.message, cases[i].reason);
    }
}

static real3 random_point(unsigned short state[3], double low, double high) {
    real3 point;
    for (int axis = 0; axis < 3; axis++)
        *component(&point, axis) = low + (high - low) * erand48(state);
    return point;
}

static size_t index_faults(const model *world, const sphere_index *index, box3 within, double side) {
    size_t next = 0, faults = 0;
    for (uint32_t place = 0; place < world->spheres.count; place++) {
        const prill_sphere *sphere = &world->spheres.items[place];
        double gap = -INFINITY; // between the box and the sphere's bounds, in radii
        for (int axis = 0; axis < 3; axis++) {
            const double low = along(within.low, axis), high = along(within.high, axis);
            const double apart = along(sphere->position, axis) - (low + high) / 2;
            gap = fmax(gap, (fabs(side > 0 ? remainder(apart, side) : apart) - (high - low) / 2) / sphere->radius - 1);
        }
        const bool is_found = next < index->found.count && index->found.items[next] == place;
        next += is_found;
        faults += is_found ? gap > 1e-3 : gap <= 0;
    }
    return faults + index->found.count - next;
}

// The spheres spread as they come, so the tree is outgrown; and many of them share a centre.
Test(packing, the_index_finds_what_brute_force_finds) {
    unsigned short state[3] = {7};
    for (int is_periodic = 0; is_periodic < 2; is_periodic++) {
        model world = cube(3, 100, is_periodic ? PRILL_BOUNDARY_PERIODIC : PRILL_BOUNDARY_NONE);
        sphere_index index = {0};
        size_t faults = 0, found = 0;
        for (int round = 0; round < 200; round++) {
            const double spread = 100 * pow(0.95, 199 - round);
            for (int k = 0; k < 20; k++) {
                const prill_sphere sphere = {.position = k ? random_point(state, 0, spread) : zero3(),
                                             .radius = spread * pow(0.1 + 0.5 * erand48(state), 4)};
                cr_assert_eq(ARRAY_PUSH(world.spheres, sphere, NULL), PRILL_OK);
            }
            const real3 low = random_point(state, -0.2 * spread, spread);
            const box3 within = {low, add3(low, random_point(state, 0, 0.7 * spread))};
            cr_assert_eq(index_search(&index, &world, within, NULL), PRILL_OK);
            faults += index_faults(&world, &index, within, 100 * is_periodic);
            found += index.found.count;
        }
        cr_expect(faults == 0 && found > 1000, "%zu faults among %zu", faults, found);
        index_release(&index);
        free(world.spheres.items);
    }
}
