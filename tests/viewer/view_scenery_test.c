// What the camera frames, how walls and the domain are outlined, and the scale of length.
#include "pixels.h"

TestSuite(view_scenery, .init = set_up, .fini = tear_down);

#define LOOKING_ALONG_Y "view: {" PLAIN ", camera: {degrees: [-90, 0], field_degrees: 90}}"

// A cube of half-width h is framed from h + h / 0.88.
Test(view_scenery, the_camera_frames_the_spheres_and_only_the_faces_near_them) {
    show("domain: {min: [-99, -99, -99], max: [99, 99, 99]}\nspheres: [{position: [7, 0, 0], radius: "
         "3}]\n" LOOKING_ALONG_Y);
    EXPECT_NEAR(shown.view.camera.distance, 3 + 3 / 0.88, 1e-5);
    EXPECT_NEAR(shown.view.camera.target.x, 7, 1e-5);
    show("domain: {min: [-4, -4, -4], max: [4, 4, 4]}\nspheres: [{position: [0, 0, 0], radius: 3}]\n" LOOKING_ALONG_Y);
    EXPECT_NEAR(shown.view.camera.distance, 4 + 4 / 0.88, 1e-5);
}

Test(view_scenery, a_film_also_frames_the_floor_that_the_spheres_will_fall_to) {
    show("gravity: [0, 0, -10]\ndomain: {min: [-99, -99, -20], max: [99, 99, 99]}\n"
         "spheres: [{position: [0, 0, 0], radius: 1}]\n" LOOKING_ALONG_Y);
    const wall_moment moment = {shown.setting, .time = 0};
    const box3 subject = scenery_subject(&shown.walls, &moment, viewer_sphere_bounds(&shown), true);
    EXPECT_NEAR(subject.low.z, -20, 1e-6);
    EXPECT_NEAR(subject.high.z, 1, 1e-6);
    EXPECT_NEAR(subject.high.x, 1, 1e-6);
}

#define PLANE(y, way) "{plane: {point: [0, " #y ", 0], normal: [0, " #way ", 0]}}"
#define TUBE "{cylinder: {point: [0, -1, 0], axis: [0, 1, 0], radius: 3, length: 2}}"
#define IN_DRUM "spheres: [{position: [0, 0, 0], radius: 0.5}]\n" FROM(5) "}"

// The far cap is 6 from the eye, where a unit is 16.7 pixels.
static bool shows_plane(double x, double z) {
    return fabs(depth_at(MIDDLE + (int)(x * 100 / 6), MIDDLE - (int)(z * 100 / 6)) - 6) < 1e-3;
}

Test(view_scenery, the_caps_of_a_drum_end_at_the_drum) {
    show("walls: [" TUBE ", " PLANE(1, -1) ", " PLANE(-1, 1) "]\n" IN_DRUM);
    cr_expect(shows_plane(2.85, 0) && shows_plane(2, 2) && shows_plane(-2, -2));
    cr_expect(!shows_plane(3.15, 0) && !shows_plane(2.3, 2.3) && !shows_plane(-2.3, -2.3));
    write_file("drum.obj", "v 3 -1 0\nv 0 -1 3\nv -3 -1 0\nv 0 -1 -3\nv 3 1 0\nv 0 1 3\nv -3 1 0\nv 0 1 -3\n"
                           "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    show("gravity: [0, 0, -10]\nwalls: [{mesh: drum.obj}, " PLANE(1, -1) "]\n" IN_DRUM);
    cr_expect(shows_plane(2.7, 0) && shows_plane(1.3, 1.3) && !shows_plane(1.7, 1.7));
}

Test(view_scenery, a_floor_under_an_open_tube_is_no_cap_nor_are_planes_round_a_post) {
    overrides = (const char *const[]){"view.camera.up=z", NULL};
    show("gravity: [0, 10, 0]\nwalls: [" TUBE ", " PLANE(1, -1) "]\n" IN_DRUM);
    cr_expect(shows_plane(2.9, 2.9));
    show("walls: [" TUBE
         ", " PLANE(1, -1) ", " PLANE(-1, 1) "]\nspheres: [{position: [4, 0, 0], radius: 0.5}]\n" FROM(5) "}");
    cr_expect(shows_plane(2.9, 2.9));
}

// The near face is 5 from the eye, where a unit is 20 pixels. By then its top has slid by 1, and stands at z = 2.
static void check_shear(prill_backend chosen) {
    show_on(chosen, SIDE,
            "dt: 0.125\ndomain: {min: [-2, -2, -2], max: [2, 2, 2], boundary: periodic, deform: {xz: {rate: 0.25}}}\n"
            "spheres: [{position: [1.4, 0, 1.5], radius: 0.2}]\n" FROM(7) "}");
    step(8);
    cr_expect(is_covered(MIDDLE + 50, MIDDLE) && is_covered(MIDDLE - 30, MIDDLE));
    cr_expect(!is_covered(MIDDLE + 40, MIDDLE) && !is_covered(MIDDLE - 40, MIDDLE));
    const prill_sphere *spheres;
    size_t count;
    SUCCEEDS(prill_world_spheres(loaded.world, &spheres, &count, &last_error));
    EXPECT_NEAR(box_middle(viewer_sphere_bounds(&shown)).x, spheres->position.x, 1e-5);
}

Test(view_scenery, a_sheared_box_is_outlined_as_it_is_now) {
    check_shear(PRILL_BACKEND_REFERENCE);
    if (getenv("PRILL_LONG_TESTS")) // it needs programs of its own
        check_shear(PRILL_BACKEND_OPENCL);
}

// The second stage begins after a quarter turn, which the wall's own triangles then take up.
Test(view_scenery, a_mesh_stays_in_its_place_when_a_stage_changes_its_motion) {
    write_file("arm.obj", "v 0 0 -0.5\nv 4 0 -0.5\nv 4 0 0.5\nv 0 0 0.5\nf 1 2 3 4\n");
    show("dt: 0.25\nspheres: [{position: [-3, 3, 3], radius: 0.1}]\n"
         "walls: [{name: arm, mesh: arm.obj, spin: {axis: [0, 1, 0], point: [0, 0, 0], rpm: 15}}]\n"
         "stages: [{duration: 1}, {duration: 1, set: {walls.arm.spin.rpm: 0}}]\n" FROM(5) "}");
    step(6);
    cr_expect(is_covered(MIDDLE, MIDDLE + 70) && !is_covered(MIDDLE + 70, MIDDLE) &&
              !is_covered(MIDDLE + 40, MIDDLE + 40));
}

// The picture is 100 pixels high over 10 units. Letters are 12 high, so the longest bar that fits is that of 5 units.
Test(view_scenery, the_scale_bar_is_as_long_as_it_says) {
    show("spheres: [{position: [0, 0, 0], radius: 0.1}]\n" FROM(5) "}");
    shown.view.shows_text = true;
    shown.size = (picture_size){400, 100};
    capture();
    int longest = 0, run = 0;
    FOR_PIXELS (x, y) {
        run = x < 180 && brightness(x, y) < 200 ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    cr_expect_eq(longest, 50);
}
