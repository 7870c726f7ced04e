// Pictures against geometry worked out by hand.
#include "pixels.h"

#include "opencl/runtime/device.h"
#include "prill/column.h"
#include "viewer/window/session.h"

TestSuite(view_pixels, .init = set_up, .fini = tear_down);

static int pixels_unlike_disc(double radius) {
    int wrong = 0;
    FOR_PIXELS (x, y)
        wrong += is_covered(x, y) != (hypot(x + 0.5 - MIDDLE, y + 0.5 - MIDDLE) < radius);
    return wrong;
}

// The tangents make a 3-4-5 triangle, so their slope is 3/4. A flat disc of radius 3 would reach only 60 pixels.
Test(view_pixels, a_sphere_in_the_middle_is_the_circle_of_its_tangent_cone) {
    show("spheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) "}");
    cr_expect_eq(pixels_unlike_disc(75), 0);
}

Test(view_pixels, the_outline_is_the_same_for_a_tiny_sphere_far_from_the_origin) {
    show("spheres: [{position: [1, 2, 3], radius: 3e-9}]\n"
         "view: {" PLAIN ", camera: {degrees: [-90, 0], target: [1, 2, 3], field_degrees: 90, distance: 5e-9}}");
    cr_expect_eq(pixels_unlike_disc(75), 0);
}

// A ray meets the sphere if the square of its distance from the centre, (3, 3, 5) from the eye, is below 1. The
// outline's extreme slopes are (15 +- sqrt(33)) / 24, which is 38.56 and 86.44 pixels right of the middle.
Test(view_pixels, a_sphere_in_a_corner_is_an_ellipse) {
    show("spheres: [{position: [3, 0, 3], radius: 1}]\n" FROM(5) "}");
    int wrong = 0, first = SIDE, last = 0;
    FOR_PIXELS (x, y) {
        const double right = (x + 0.5 - MIDDLE) / 100, up = (MIDDLE - y - 0.5) / 100;
        const double miss_squared = 43 - pow(3 * right + 3 * up + 5, 2) / (right * right + up * up + 1);
        wrong += fabs(miss_squared - 1) > 1e-4 && is_covered(x, y) != (miss_squared < 1);
        first = is_covered(x, y) && x < first ? x : first;
        last = is_covered(x, y) && x > last ? x : last;
    }
    cr_expect_eq(wrong, 0);
    cr_expect_eq(first, 139);
    cr_expect_eq(last, 185);
}

// Radii 4 and 3, with centres 5 apart, meet in a circle of radius 2.4 at x = 3.2. Its nearest point is 8 from the eye
// in depth, and so 40 pixels right of the middle. The first material is blue, and the second red.
Test(view_pixels, two_spheres_meet_in_their_circle_of_intersection) {
    show("materials: {first: {}, second: {}}\n"
         "spheres: [{position: [0, 0, 0], radius: 4}, {position: [5, 0, 0], radius: 3, material: second}]\n" FROM(
             10.4) ", colour: material}");
    cr_expect_gt(pixel(139, MIDDLE)[2], pixel(139, MIDDLE)[0]);
    cr_expect_gt(pixel(140, MIDDLE)[0], pixel(140, MIDDLE)[2]);
    cr_expect_eq(id_at(139, MIDDLE), 1);
    cr_expect_eq(id_at(140, MIDDLE), 2);
    EXPECT_NEAR(depth_at(140, MIDDLE), 8, 0.05);
}

// The eye is at the centre of sphere 63, the middle one of a cubic pile of 125, which is not drawn. Over 150 degrees
// and 201 pixels a slope of 1 is 26.93 pixels. The sphere ahead reaches to 30 degrees, or 15.5 pixels. The one to the
// right, half of which is behind the eye, starts at 60 degrees, or 46.6 pixels. Between them is the diagonal one.
Test(view_pixels, a_camera_inside_a_pile_sees_its_neighbours) {
    const char *table = "x,y,z,radius\n";
    for (int z = -4; z <= 4; z += 2)
        for (int y = -4; y <= 4; y += 2)
            for (int x = -4; x <= 4; x += 2)
                table = formatted("%s%d,%d,%d,1\n", table, x, y, z);
    write_file("pile.csv", table);
    show_on(PRILL_BACKEND_REFERENCE, GREATEST_SIDE,
            "spheres: [{file: pile.csv}]\n"
            "view: {" PLAIN ", camera: {degrees: [-90, 0], target: [0, 1, 0], field_degrees: 150, distance: 1}}");
    for (int offset = 0; offset <= MIDDLE; offset++) {
        cr_expect_eq(id_at(MIDDLE + offset, MIDDLE), offset <= 15 ? 68 : offset <= 46 ? 69 : 64, "at %d", offset);
        cr_expect(is_covered(MIDDLE + offset, MIDDLE));
    }
    EXPECT_NEAR(depth_at(MIDDLE, MIDDLE), 1, 1e-5);
}

// The plane y = 3 leaves a cap of the sphere of radius 5, whose face has radius 4 and is 10 from the eye. The small
// sphere is wholly on the side that goes.
Test(view_pixels, a_cut_leaves_a_flat_face) {
    show("spheres: [{position: [0, 0, 0], radius: 5}, {position: [6, 1, 0], radius: 1}]\n" FROM(
        7) ", cut: {normal: [0, -2, 0], point: [9, 3, 9]}}");
    cr_expect_eq(pixels_unlike_disc(40), 0);
    EXPECT_NEAR(depth_at(MIDDLE, MIDDLE), 10, 1e-4);
    EXPECT_NEAR(depth_at(MIDDLE + 35, MIDDLE), 10, 1e-4);
}

Test(view_pixels, a_cut_seen_edge_on_takes_half_of_the_outline) {
    show("spheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) ", cut: [1, 0, 0]}");
    int wrong = 0;
    FOR_PIXELS (x, y)
        wrong += is_covered(x, y) != (x < MIDDLE && hypot(x + 0.5 - MIDDLE, y + 0.5 - MIDDLE) < 75);
    cr_expect_eq(wrong, 0);
}

// The small sphere's tangents have the slope 0.28 / 0.96, or 29.2 pixels, and its front is 0.72 from the eye.
Test(view_pixels, picking_finds_the_nearest_sphere_and_nothing_beside_it) {
    write_file("two.csv", "id,x,y,z,radius\n2147483647,0,-4,0,0.28\n7,0,0,0,3\n");
    show("spheres: [{file: two.csv}]\n" FROM(5) "}");
    cr_expect_eq(id_at(MIDDLE + 28, MIDDLE), 2147483647);
    cr_expect_eq(id_at(MIDDLE + 29, MIDDLE), 7);
    cr_expect_eq(id_at(MIDDLE, MIDDLE - 75), 7);
    cr_expect_eq(id_at(MIDDLE, MIDDLE - 76), 0);
    cr_expect_eq(id_at(-1, SIDE), 0);
    EXPECT_NEAR(depth_at(MIDDLE, MIDDLE), 0.72, 1e-3);
}

// The near wall is 1 from the eye, and the far one 9.
Test(view_pixels, a_wall_is_drawn_behind_spheres_and_not_in_front_of_them) {
    show("domain: {min: [-9, -4, -9], max: [9, 4, 9]}\nspheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) "}");
    cr_expect_eq(id_at(MIDDLE, MIDDLE), 1);
    cr_expect_eq(id_at(MIDDLE + 90, MIDDLE), 0);
    EXPECT_NEAR(depth_at(MIDDLE + 90, MIDDLE), 9, 1e-4);
}

// The spheres' bounds are 10 square, and framing fills 88% of the picture: 17.6 pixels to the unit.
Test(view_pixels, two_dimensions_are_seen_from_above) {
    show("dimensions: 2\nspheres: [{position: [4, 4], radius: 1}, {position: [-4, -4], radius: 1}]\nview: {" PLAIN "}");
    int wrong = 0;
    FOR_PIXELS (x, y) {
        const double nearest = least(hypot(x + 0.5 - 170.4, y + 0.5 - 29.6), hypot(x + 0.5 - 29.6, y + 0.5 - 170.4));
        wrong += fabs(nearest - 17.6) > 1e-3 && is_covered(x, y) != (nearest < 17.6);
    }
    cr_expect_eq(wrong, 0);
    cr_expect_eq(id_at(170, 29), 1);
}

// The outline is 75 pixels from the middle. The middle of the pixel (153, 153) is 75.7 away, and its corner 74.95;
// that of (152, 153) is 74.96 away, so the outline halves it.
Test(view_pixels, samples_blend_the_pixels_that_an_outline_crosses) {
    show("spheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) "}");
    const int inside = brightness(152, 153);
    shown.view.samples = 4;
    capture();
    cr_expect(brightness(152, 153) > inside + 100 && is_covered(152, 153));
    cr_expect_not(is_covered(154, 154));
}

Test(view_pixels, a_neighbour_darkens_the_side_that_faces_it) {
    show("spheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) ", colour: material}");
    const int near_side = brightness(MIDDLE - 65, MIDDLE), far_side = brightness(MIDDLE + 65, MIDDLE);
    show("spheres: [{position: [0, 0, 0], radius: 3}, {position: [-4.4, -2.4, 0], radius: 2}]\n" FROM(
        5) ", colour: material}");
    cr_assert_eq(id_at(MIDDLE - 65, MIDDLE), 1);
    cr_expect_lt(brightness(MIDDLE - 65, MIDDLE), near_side - 15);
    EXPECT_NEAR((double)brightness(MIDDLE + 65, MIDDLE), far_side, 6);
}

// The octants where xyz < 0 are dark, which on the side of the eye are the top right and the bottom left. An eighth of
// a turn about +y is clockwise from there, and brings the dark to the right and the left.
static void check_spin(prill_backend chosen) {
    show_on(
        chosen, SIDE,
        "dt: 0.125\nspheres: [{position: [0, 0, 0], radius: 3, spin: [0, 0.78539816, 0]}]\n" FROM(5) ", spin: true}");
    cr_expect_lt(brightness(MIDDLE + 5, MIDDLE - 5), 0.7 * brightness(MIDDLE + 5, MIDDLE + 5));
    SUCCEEDS(viewer_step(&shown, 8, &last_error));
    capture();
    cr_expect_lt(brightness(MIDDLE + 8, MIDDLE + 6), 0.7 * brightness(MIDDLE + 6, MIDDLE + 8));
    cr_expect_lt(brightness(MIDDLE + 8, MIDDLE - 6), 0.7 * brightness(MIDDLE + 6, MIDDLE - 8));
}

Test(view_pixels, spin_turns_the_pattern) {
    check_spin(PRILL_BACKEND_REFERENCE);
    check_spin(PRILL_BACKEND_OPENCL);
}

static double greatest_value(enum colouring by) {
    shown.view.colouring = by;
    shown.is_packed = false;
    SUCCEEDS(viewer_pack(&shown, &last_error));
    return shown.summary.extremes.greatest * shown.scale.unit;
}

// Sphere 1 carries sphere 2, so its contacts hold 3 + 1 weights of 10. Sphere 3 is weightless: it flies at 5, wraps
// from x = 112 to 102, and has an energy of 2 * 25 / 2 + 0.4 * 2 * 0.25 * 4 / 2. Sphere 4 leaves.
static void check_readings(prill_backend chosen) {
    show_on(chosen, SIDE,
            "dt: 0.01\ngravity: [0, 0, -10]\nmaterials: {first: {}, second: {}}\n"
            "domain: {min: [100, 0, 0], max: [110, 20, 9], boundary: [periodic, wall, [wall, open]]}\nspheres:\n"
            "- {position: [105, 2, 1], radius: 1, mass: 2}\n- {position: [105, 2, 2.5], radius: 0.5, mass: 1}\n"
            "- {position: [106, 5, 6], radius: 0.5, mass: 2, velocity: [3, 4, 0], spin: [0, 0, 2],\n"
            "   acceleration: [0, 0, 10], material: second}\n"
            "- {position: [102, 2, 8], radius: 0.5, velocity: [0, 0, 9]}\n");
    shown.chosen_id = 3;
    SUCCEEDS(viewer_step(&shown, (uint64_t)round(2 / loaded.world->model.dt), &last_error));
    EXPECT_NEAR(greatest_value(BY_SPEED), 5, 1e-4);
    EXPECT_NEAR(greatest_value(BY_RADIUS), 1, 1e-6);
    EXPECT_NEAR(greatest_value(BY_MATERIAL), 1, 0);
    EXPECT_NEAR(greatest_value(BY_CONTACTS), 2, 0);
    EXPECT_NEAR(greatest_value(BY_FORCE), 40, 0.1);
    EXPECT_NEAR(greatest_value(BY_LAYER), 6, 0); // 5/7 of the way up
    const snapshot_frame frame = shown.source.frame;
    EXPECT_NEAR(shown.summary.energy * frame.mass * frame.length * frame.length, 25.4, 1e-3);
    EXPECT_NEAR(length3(subtract3(viewer_chosen_position(&shown), make3(102, 13, 6))), 0, 1e-4);
    cr_expect_eq(shown.summary.count, 3);
}

Test(view_pixels, each_colouring_reads_its_quantity) {
    check_readings(PRILL_BACKEND_REFERENCE);
    check_readings(PRILL_BACKEND_OPENCL);
    lanes = 1;
    check_readings(PRILL_BACKEND_OPENCL);
}

static const char *const soft_spheres[] = {"solver=force", "contact={law: hooke, stiffness: 1e4}", "dt=0.0005", NULL};

Test(view_pixels, each_colouring_reads_its_quantity_from_soft_spheres) {
    overrides = soft_spheres;
    check_readings(PRILL_BACKEND_REFERENCE);
    check_readings(PRILL_BACKEND_OPENCL);
}

Test(view_pixels, the_camera_follows_the_chosen_sphere) {
    show("dt: 0.5\nspheres: [{position: [0, 0, 0], radius: 3, velocity: [7, 1, 2]}]\n" FROM(5) "}");
    shown.chosen_id = 1;
    shown.is_packed = false;
    capture();
    SUCCEEDS(viewer_step(&shown, 4, &last_error));
    capture();
    cr_expect_eq(pixels_unlike_disc(75), 0);
}

static uint64_t hash_after(uint64_t steps) {
    prill_stats stats = {.size = sizeof stats};
    SUCCEEDS(viewer_step(&shown, steps, &last_error));
    SUCCEEDS(prill_world_stats(loaded.world, &stats, &last_error));
    return stats.state_hash;
}

static void check_restart(prill_backend chosen) {
    show_on(
        chosen, SIDE,
        "gravity: [0, 0, -10]\ndomain: {min: [0, 0, 0], max: [4, 4, 4]}\n"
        "spheres: [{fill: {min: [0, 0, 0], max: [4, 4, 2]}, count: 20, radius: 0.5, random_speed: 1}]\n" FROM(9) "}");
    session live;
    SUCCEEDS(session_begin(&live, &shown, NULL, UINT64_MAX, &last_error));
    const uint64_t first = hash_after(100);
    for (int press = 0; press < 6; press++)
        SUCCEEDS(session_press_key(&live, KEY_RIGHT, &last_error));
    EXPECT_NEAR(length3(subtract3(loaded.world->model.gravity, make3(5, 0, -5 * sqrt(3)))), 0, 1e-12);
    cr_expect_neq(hash_after(10), first);
    SUCCEEDS(session_press_key(&live, 'r', &last_error));
    cr_expect_eq(hash_after(100), first);
    session_release(&live);
}

// Six presses tilt gravity by 30 degrees.
Test(view_pixels, a_restart_undoes_a_tilt_and_repeats_the_run) {
    check_restart(PRILL_BACKEND_REFERENCE);
    check_restart(PRILL_BACKEND_OPENCL);
    overrides = soft_spheres;
    check_restart(PRILL_BACKEND_OPENCL);
}

static void push_to_the_right(void) {
    session live = {.shown = &shown};
    const event stroke[] = {{EVENT_PRESS, .x = MIDDLE, .y = MIDDLE, .is_main_button = true, .has_control = true},
                            {EVENT_MOVE, .x = MIDDLE + 10, .y = MIDDLE},
                            {.kind = EVENT_RELEASE}};
    for (size_t i = 0; i < COUNT_OF(stroke); i++)
        SUCCEEDS(session_use_pointer(&live, &stroke[i], &last_error));
}

// The pointer goes 10 pixels to the right at a depth of 2, which is 0.2, in a frame of 2 steps of 0.5.
Test(view_pixels, a_push_gives_the_spheres_under_the_pointer_its_velocity) {
    show("dt: 0.5\nspheres: [{position: [0, 0, 0], radius: 3}, {position: [0, 9, 0], radius: 3}]\n" FROM(5) "}");
    push_to_the_right();
    const prill_sphere *spheres = loaded.world->model.spheres.items;
    EXPECT_NEAR(length3(subtract3(spheres[0].velocity, make3(0.2, 0, 0))), 0, 1e-4);
    cr_expect_eq(length3(spheres[1].velocity), 0);
}

// A position is six floats on the device, and a whole sphere more than twenty.
Test(view_pixels, a_push_reads_only_positions_and_writes_only_what_it_touches) {
    enum { BYSTANDERS = 1000 };
    lanes = 1;
    show_on(PRILL_BACKEND_OPENCL, SIDE,
            "dt: 0.5\nspheres: [{position: [0, 0, 0], radius: 3},\n"
            "  {fill: {min: [0, 50, 0], max: [200, 250, 200]}, count: 1000, radius: 3}]\n" FROM(5) "}");
    SUCCEEDS(viewer_step(&shown, 1, &last_error));
    const device_counts *counts = &world_backend(loaded.world)->device->counts, before = *counts;
    push_to_the_right();
    cr_expect_lt(counts->bytes_read - before.bytes_read, 7 * sizeof(float) * BYSTANDERS);
    cr_expect_lt(counts->bytes_written - before.bytes_written, BYSTANDERS);
    cr_expect_not(loaded.world->backend_is_behind, "the next step would upload the whole world");
    double velocity[3];
    SUCCEEDS(prill_world_get_column(loaded.world, "velocity", &(uint32_t){1}, 1, velocity, &last_error));
    EXPECT_NEAR(velocity[0], 0.2, 1e-4);
}

// At the target's depth of 5 a pixel is 0.05, so the pan moves the sphere 1 to the right and 0.5 down. Framing then
// fits its cube, whose near face of half-width 3 fills 88% of the picture.
Test(view_pixels, a_pan_carries_the_scene_with_the_pointer_and_framing_brings_it_back) {
    show("spheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) "}");
    session live = {.shown = &shown};
    SUCCEEDS(session_use_pointer(&live, &(event){EVENT_PRESS, .x = 50, .y = 50}, &last_error));
    SUCCEEDS(session_use_pointer(&live, &(event){EVENT_MOVE, .x = 70, .y = 60}, &last_error));
    EXPECT_NEAR(length3(subtract3(shown.view.camera.target, make3(-1, 0, 0.5))), 0, 1e-12);
    SUCCEEDS(session_press_key(&live, 'f', &last_error));
    EXPECT_NEAR(length3(shown.view.camera.target), 0, 1e-6);
    EXPECT_NEAR(shown.view.camera.distance, 3 + 3 / 0.88, 1e-6);
}

// The cut starts through the middle, and each press moves it by 1/64 of the half diagonal of the sphere's cube.
Test(view_pixels, keys_move_the_cut_and_change_the_pace) {
    show("spheres: [{position: [0, 0, 0], radius: 3}]\n" FROM(5) "}");
    session live = {.shown = &shown};
    for (const char *key = "x[[[]+++-"; *key; key++)
        SUCCEEDS(session_press_key(&live, (unsigned)*key, &last_error));
    capture();
    EXPECT_NEAR(depth_at(MIDDLE, MIDDLE), 5 + 2 * 3 * sqrt(3) / 64, 1e-4);
    cr_expect_eq(shown.view.steps_per_frame, 8);
}

#define BEHIND_A_SHEET                                                                                                 \
    "dt: 1\nspheres: [{position: [0, 1, 0], radius: 0.5}]\n"                                                           \
    "walls: [{mesh: square.obj, velocity: [0, 0, 1], spin: {axis: [0, 1, 0], point: [0, 0, 0], rpm: 15}, until: 2}]\n"

// At 5 from the eye a unit is 20 pixels. The sheet spans x from -1 to 4 and z from -1 to 1; a quarter turn about y
// takes x to -z, and by then it has risen by 1.
Test(view_pixels, a_mesh_is_glass_and_is_drawn_where_it_has_moved_to) {
    write_file("square.obj", "v -1 0 -1\nv 4 0 -1\nv 4 0 1\nv -1 0 1\nf 1 2 3 4\n");
    show(BEHIND_A_SHEET FROM(5) "}");
    cr_expect(is_covered(MIDDLE + 75, MIDDLE + 15) && !is_covered(MIDDLE + 85, MIDDLE) &&
              !is_covered(MIDDLE, MIDDLE + 25));
    cr_expect_eq(id_at(MIDDLE, MIDDLE), 1);
    const double tinted = brightness(MIDDLE, MIDDLE);
    SUCCEEDS(viewer_step(&shown, 1, &last_error));
    capture();
    cr_expect(is_covered(MIDDLE + 15, MIDDLE + 55) && is_covered(MIDDLE - 15, MIDDLE - 35));
    cr_expect(!is_covered(MIDDLE, MIDDLE + 65) && !is_covered(MIDDLE, MIDDLE - 45) && !is_covered(MIDDLE + 25, MIDDLE));
    SUCCEEDS(viewer_step(&shown, 1, &last_error));
    capture();
    cr_expect(!is_covered(MIDDLE + 15, MIDDLE - 35) && !is_covered(MIDDLE - 60, MIDDLE - 40));
    EXPECT_NEAR(brightness(MIDDLE, MIDDLE), tinted, 0.15 * tinted);
}

// The floor is seen edge on from its own height, and from above once it has sunk.
Test(view_pixels, a_plane_is_drawn_where_it_has_moved_to) {
    show("dt: 1\nspheres: [{position: [0, 0, 0.5], radius: 0.5}]\n"
         "domain: {min: [-2, -2, 0], max: [2, 2, 0], boundary: [open, open, none]}\n"
         "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}, velocity: [0, 0, -2]}]\n" FROM(5) "}");
    cr_expect(!is_covered(MIDDLE, MIDDLE + 40));
    SUCCEEDS(viewer_step(&shown, 1, &last_error));
    capture();
    EXPECT_SHARE(depth_at(MIDDLE, MIDDLE + 40), 200 / 40.5, 0.01);
}
