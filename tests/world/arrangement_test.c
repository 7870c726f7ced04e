// The slope of made-up heaps, and Lacey's index of made-up mixtures.
#include "support/scenes.h"
#include "world/measure/arrangement.h"

#include <stdlib.h>

static model made; // only its spheres and its domain count
static unsigned short dice[3] = {18, 4, 1};

static void release(void) {
    free(made.spheres.items);
    leave_scenes();
}

TestSuite(arrangement, .init = enter_scratch_folder, .fini = release);

static void place(real3 position, double radius, uint32_t material_index) {
    SUCCEEDS(ARRAY_PUSH(made.spheres, SPHERE(position, .radius = radius, .material = material_index), &last_error));
}

typedef enum packing { CUBIC, FACE_CENTRED, MIXED, PACKINGS } packing;

typedef struct made_heap {
    packing kind;
    double radius, degrees; // in diameters
    double tip;             // within this radius it is rounded
    int depth;              // of a long one, which runs along y: so many spheres; 0 for a round one
} made_heap;

static double height_of(made_heap heap, real3 at) {
    const double distance = heap.depth ? fabs(at.x) : hypot(at.x, at.y);
    const double rounded = distance < heap.tip ? (heap.tip + distance * distance / heap.tip) / 2 : distance;
    return (heap.radius - rounded) * tan(radians(heap.degrees));
}

static void pile_up(made_heap heap) {
    const double spacing = heap.kind == FACE_CENTRED ? M_SQRT1_2 : 1;
    const int reach = (int)(heap.radius / spacing) + 1, depth = heap.depth ? heap.depth : 2 * reach;
    const real3 shift = make3(uniform(dice, 0, 1), uniform(dice, 0, 1), 0.5);
    made = (model){.dimensions = 3, .spheres = made.spheres};
    made.spheres.count = 0;
    for (int k = 0; k * spacing < height_of(heap, zero3()); k++) {
        for (int site = 0; site < 2 * reach * depth; site++) {
            const int i = site % (2 * reach) - reach, j = site / (2 * reach) - depth / 2;
            const double radius = heap.kind == MIXED ? uniform(dice, 0.25, 0.5) : 0.5;
            const real3 at =
                add_scaled3(add3(shift, uniform3(dice, radius - 0.5, 0.5 - radius)), make3(i, j, k), spacing);
            if (at.z < height_of(heap, at) && (heap.kind != FACE_CENTRED || (i + j + k) % 2 == 0))
                place(at, radius, 0);
        }
    }
}

static double degrees_of(probe which) {
    double degrees;
    SUCCEEDS(find_heap_degrees(&made, &which, &degrees, &last_error));
    return degrees;
}

#define UPRIGHT ((probe){.normal.z = 1})

Test(arrangement, a_cone_has_the_slope_that_it_was_made_with) {
    for (packing kind = 0; kind < PACKINGS; kind++) {
        for (int degrees = 15; degrees <= 45; degrees += 6) {
            pile_up((made_heap){kind, 22, .degrees = degrees});
            EXPECT_NEAR(degrees_of(UPRIGHT), degrees, 0.5);
        }
    }
}

Test(arrangement, a_rounded_tip_strays_and_a_stream_do_not_change_a_slope) {
    for (packing kind = 0; kind < PACKINGS; kind++) {
        for (int degrees = 20; degrees <= 40; degrees += 10) {
            const made_heap heap = {kind, 22, degrees, .tip = 5.5};
            pile_up(heap);
            for (int i = 0; i < 600; i++)
                place(turned3(make3(uniform(dice, 22, 44), 0, 0.5), make3(0, 0, uniform(dice, 0, 7))), 0.5, 0);
            EXPECT_NEAR(degrees_of(UPRIGHT), degrees, 0.5);
            for (int i = 0; i < 300; i++) {
                const real3 at = uniform3(dice, -1.5, 1.5);
                place(make3(at.x, at.y, height_of(heap, zero3()) + uniform(dice, 0, 40)), 0.5, 0);
            }
            for (int i = 0; i < 20; i++)
                place(add3(uniform3(dice, -30, 30), make3(0, 0, 55)), 0.5, 0);
            EXPECT_NEAR(degrees_of(UPRIGHT), degrees, 0.5);
        }
    }
}

// It stands on a pedestal, in millimetres, on its side and far away, among spheres of another material.
Test(arrangement, a_slope_does_not_depend_on_place_units_or_other_materials) {
    pile_up((made_heap){MIXED, 22, .degrees = 28});
    for (int i = 0; i < 4000; i++)
        place(add3(uniform3(dice, -30, 30), make3(0, 0, i % 2 ? 30 : -32)), 0.5, i % 2 == 1);
    const real3 turn = make3(0.4, -1, 0.3), point = make3(100, -7, 3);
    for (prill_sphere *own = made.spheres.items; own < made.spheres.items + made.spheres.count; own++) {
        own->position = add_scaled3(point, turned3(own->position, turn), 0.001);
        own->radius *= 0.001;
    }
    EXPECT_NEAR(degrees_of((probe){.point = point, .normal = turned3(axis_vector(2), turn), .has_material = true}), 28,
                0.5);
}

Test(arrangement, a_long_heap_and_one_in_two_dimensions_have_their_slopes) {
    pile_up((made_heap){MIXED, 60, 24, .tip = 10, .depth = 6});
    EXPECT_NEAR(degrees_of((probe){.normal.z = 1, .ridge.y = 1}), 24, 0.5);
    pile_up((made_heap){MIXED, 80, 24, .tip = 10, .depth = 1});
    for (prill_sphere *own = made.spheres.items; own < made.spheres.items + made.spheres.count; own++)
        own->position = make3(own->position.x, own->position.z, 0);
    made.dimensions = 2;
    EXPECT_NEAR(degrees_of((probe){.normal.y = 1}), 24, 0.5);
}

Test(arrangement, a_level_bed_has_no_slope_and_too_few_spheres_no_figure) {
    made.dimensions = 3;
    cr_expect(isnan(degrees_of(UPRIGHT)));
    place(make3(0, 0, 0.5), 0.5, 0);
    cr_expect(isnan(degrees_of(UPRIGHT)));
    for (int site = 0; site < 20 * 20 * 4; site++) {
        const int x = site % 20, y = site / 20 % 20, z = site / 400;
        place(make3(x - 9.5, y - 9.5, z + 0.5), 0.5, 0);
    }
    EXPECT_NEAR(degrees_of(UPRIGHT), 0, 1e-9);
}

static double lacey_of(double cell) {
    double index;
    SUCCEEDS(find_lacey_index(&made, &(probe){.between = {0, 2}, .cell = cell}, &index, &last_error));
    return index;
}

// Up to that height, a sphere is of the first material. Above it, it is so by this chance. A third is everywhere.
static void mix(double height, double chance) {
    made = (model){.dimensions = 3, .spheres = made.spheres};
    made.spheres.count = 0;
    for (int i = 0; i < 30000; i++) {
        const real3 at = uniform3(dice, -12, 12);
        place(at, 0.1, i % 3 == 0 ? 1 : at.z < height || uniform(dice, 0, 1) < chance ? 0 : 2);
    }
}

// At random, N spheres in K cells give 1 with a standard deviation of about sqrt(2 K) / (N - K), as chi squared does.
Test(arrangement, laceys_index_is_0_for_layers_and_1_for_a_random_mix) {
    mix(-4, 0);
    cr_expect_eq(lacey_of(4), 0);
    cr_expect_eq(lacey_of(1), 0);
    for (int tenths = 1; tenths <= 5; tenths += 4) {
        mix(-12, tenths / 10.0);
        EXPECT_NEAR(lacey_of(4), 1, 4 * sqrt(2 * 216) / 20000);
        EXPECT_NEAR(lacey_of(5), 1, 4 * sqrt(2 * 216) / 20000); // the outer cells are partly empty
        EXPECT_NEAR(lacey_of(1), 1, 0.05);                      // most have one sphere or none
    }
}

// Half is pure, and half is one to one. So p is 3/4 and the variance 1/16, which is a third of p (1 - p).
Test(arrangement, laceys_index_lies_between_for_a_partial_mix) {
    mix(0, 0.5);
    EXPECT_NEAR(lacey_of(4), 2.0 / 3, 0.015);
    mix(12, 0);
    cr_expect(isnan(lacey_of(4)));
}

// Two slabs fall through a periodic face, and are back after each period of 4. In between, each cell has half of each.
BOTH(arrangement, mixing_follows_the_spheres_as_they_move) {
    const char *text = "dt: 0.02\n"
                       "domain: {min: [100, 0, 1], max: [104, 4, 5], boundary: periodic}\n"
                       "materials: {a: {}, b: {}}\n"
                       "spheres: []\n"
                       "probes: [{name: mix, mixing: {between: [a, b], cell: 2.1}}]\n";
    prill_world *world = world_of_scene(def, text, NULL);
    for (uint32_t site = 0; site < 64; site++) {
        const uint32_t x = site % 4, y = site / 4 % 4, z = site / 16;
        add_sphere(world, SPHERE({100.5 + x, 0.5 + y, 1.5 + z}, {0, 0, 1}, .radius = 0.3, .material = z / 2));
    }
    for (int quarter = 0; quarter <= 2; quarter++) {
        prill_probe_reading got = {.size = sizeof got};
        SUCCEEDS(prill_world_read_probe(world, 0, &got, &last_error));
        EXPECT_NEAR(got.lacey, quarter == 1 ? 63.0 / 56 : 0, 1e-12); // an even mix is better than a random one
        run(world, 50);
    }
}
