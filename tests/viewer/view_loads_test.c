// Force chains and the colours of walls, against the weights of spheres at rest.
#include "pixels.h"

#include "viewer/window/session.h"

TestSuite(view_loads, .init = set_up, .fini = tear_down);

static const char *const soft_spheres[] = {"solver=force", "contact={law: hooke, stiffness: 1e5}", "dt=0.0005", NULL};

static void settle(void) {
    step((uint64_t)round(1 / loaded.world->model.dt));
}

static int width_at(int y) {
    int covered = 0;
    for (int x = 0; x < SIDE; x++)
        covered += pixel(x, y)[1] < 220;
    return covered;
}

// The two pairs carry weights of 20 and 10. At 4 from the eye a unit is 25 pixels, and the thickest line has 0.42 of a
// radius on each side.
static void check_stack(prill_backend chosen) {
    show_on(
        chosen, SIDE,
        "dt: 0.01\ngravity: [0, 0, -10]\nmaterials: {a: {restitution: 0.1}}\n"
        "walls: [{plane: {point: [0, 0, -3], normal: [0, 0, 1]}}]\n"
        "spheres: [{position: [0, 0, -2], radius: 1, mass: 1}, {position: [0, 0, 0], radius: 1, mass: 1},\n"
        "  {position: [0, 0, 2], radius: 1, mass: 1}]\n" FROM(4) ", walls: false, chains: true, chain_range: [0, 20]}");
    settle();
    cr_assert_eq(shown.forces.links.count, 2);
    EXPECT_NEAR(shown.forces.links.items[0].force, 20, 0.1);
    EXPECT_NEAR(shown.forces.links.items[1].force, 10, 0.1);
    EXPECT_NEAR((double)width_at(MIDDLE + 25), 21, 1.5);
    EXPECT_NEAR((double)width_at(MIDDLE - 25), 10.5, 1.5);
}

Test(view_loads, a_chain_is_as_wide_as_its_force_and_whole_spheres_hide_it) {
    check_stack(PRILL_BACKEND_REFERENCE);
    overrides = soft_spheres;
    check_stack(PRILL_BACKEND_REFERENCE);
    overrides = NULL;
    wishes.rasteriser = RASTERISER_OPENCL;
    check_stack(PRILL_BACKEND_OPENCL);
    shown.view.chain_forces.least = 15;
    shown.is_packed = false;
    capture();
    cr_expect(width_at(MIDDLE - 25) == 0 && redness(MIDDLE, MIDDLE + 12) > 40);
    shown.view.sphere_size = 1;
    shown.view.colouring = BY_MATERIAL;
    shown.is_packed = false;
    capture();
    cr_expect_lt(redness(MIDDLE, MIDDLE + 12), -20);
}

// The spheres overlap by 0.2 across the face, so the spring gives 20. A unit is 20 pixels.
Test(view_loads, a_chain_across_a_periodic_face_does_not_cross_the_box) {
    show("solver: force\ncontact: {law: hooke, stiffness: 100}\ndt: 1e-3\n"
         "domain: {min: [-4, -4, -4], max: [4, 4, 4], boundary: periodic}\n"
         "spheres: [{position: [-3.1, 0, 0], radius: 1}, {position: [3.1, 0, 0], radius: 1}]\n" FROM(
             5) ", walls: false, chains: true}");
    step(1);
    EXPECT_NEAR(shown.forces.forces.values, 20, 0.01);
    cr_expect(is_covered(MIDDLE - 76, MIDDLE) && is_covered(MIDDLE + 76, MIDDLE));
    cr_expect(!is_covered(MIDDLE, MIDDLE) && !is_covered(MIDDLE + 45, MIDDLE));
}

#define FROM_ABOVE                                                                                                     \
    "view: {" PLAIN ", sphere_size: 0, camera: {degrees: [-90, 90], target: [0, 0, 0], field_degrees: 90, distance: "  \
    "5}"

// Each triangle has an area of 32. A sphere of weight 64 drops on the one at the lower right, so only a late mean is 2.
static void check_pressure(prill_backend chosen) {
    write_file("floor.obj", "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nf 1 2 3\nf 1 3 4\n");
    show_on(chosen, SIDE,
            "dt: 0.01\ngravity: [0, 0, -10]\nmaterials: {a: {restitution: 0.1}}\nwalls: [{mesh: floor.obj}]\n"
            "spheres: [{position: [2, -2, 1.1], radius: 1, mass: 6.4, velocity: [0, 0, -1]}]\n" FROM_ABOVE
            ", wall_colour: pressure}");
    shown.meter.interval = (uint64_t)round(0.25 / loaded.world->model.dt);
    settle();
    cr_assert_eq(shown.paint.triangles.count, 1);
    EXPECT_NEAR(shown.paint.triangles.items[0].value, 2, 0.01);
    cr_expect_str_eq(shown.paint.remark, "mean since time 0.75");
    cr_expect(redness(MIDDLE + 40, MIDDLE + 40) > 40 && redness(MIDDLE - 40, MIDDLE - 40) <= 0);
}

Test(view_loads, a_triangle_has_the_colour_of_the_weight_on_it_over_its_area) {
    check_pressure(PRILL_BACKEND_REFERENCE);
    overrides = soft_spheres;
    check_pressure(PRILL_BACKEND_REFERENCE);
}

// The floor's area is 64. The sphere slides all the while, with a friction of 0.1 times its weight of 64.
Test(view_loads, a_plane_has_its_load_over_the_area_that_is_drawn_also_after_a_restart) {
    show("dt: 0.01\ngravity: [0, 0, -10]\nmaterials: {a: {friction: 0.1}}\n"
         "domain: {min: [-4, -4, 0], max: [4, 4, 4], boundary: [periodic, periodic, [wall, none]]}\n"
         "spheres: [{position: [0, 0, 1], radius: 1, mass: 6.4, velocity: [5, 0, 0]}]\n" FROM_ABOVE "}");
    session live;
    SUCCEEDS(session_begin(&live, &shown, NULL, UINT64_MAX, &last_error));
    static const char *const keys[] = {"l", "rl"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        for (const char *key = keys[i]; *key; key++)
            SUCCEEDS(session_press_key(&live, (unsigned)*key, &last_error));
        settle();
        EXPECT_SHARE(shown.paint.values.extremes.greatest, i ? 0.1 : 1, 0.02);
        cr_expect_gt(redness(MIDDLE, MIDDLE), 40);
    }
    session_release(&live);
}

// Archard's volume is the coefficient times the weight of 64 times the slip. That is 5 - 3.5 t over one unit of time.
Test(view_loads, wear_is_shown_as_a_depth) {
    write_file("floor.obj", "v -8 -4 0\nv 8 -4 0\nv 0 12 0\nf 1 2 3\n");
    show("dt: 0.01\ngravity: [0, 0, -10]\nmaterials: {a: {friction: 0.1}}\n"
         "walls: [{mesh: floor.obj, wear: {archard: 1e-6}}]\n"
         "spheres: [{position: [-2, 0, 1], radius: 1, mass: 6.4, velocity: [5, 0, 0]}]\n" FROM_ABOVE
         ", wall_colour: wear}");
    settle();
    EXPECT_SHARE(shown.paint.values.extremes.greatest, 1e-6 * 64 * 3.25 / 128, 0.03);
    cr_expect_null(viewer_lack(&shown, 0));
}
