// Pictures of walls with no spheres.
#include "support/program.h"

#include "base/memory.h"

#include <stb_image.h>
#include <stdlib.h>

TestSuite(view_mesh, .init = enter_scratch_folder, .fini = leave_scratch_folder);

enum { WIDTH = 160, HEIGHT = 120, BYTES = 3 * WIDTH * HEIGHT, ROUNDING = 8 };

typedef struct picture {
    unsigned char bytes[BYTES];
} picture;

static picture picture_of(const char *path, const char *setting) {
    const outcome run = PRILL("view", path, "--backend", "reference", "--size", "160x120", "--set", setting,
                              "--screenshot", "shot.png");
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    int width, height, channels;
    unsigned char *pixels = stbi_load("shot.png", &width, &height, &channels, 3);
    cr_assert(pixels && width == WIDTH && height == HEIGHT);
    picture made;
    memcpy(made.bytes, pixels, BYTES);
    stbi_image_free(pixels);
    return made;
}

static int differences(const picture *first, const picture *second) {
    int count = 0;
    for (int i = 0; i < BYTES; i++)
        count += abs(first->bytes[i] - second->bytes[i]) > ROUNDING;
    return count;
}

static const char *triangle(double corner, double side) {
    return write_file("wall.obj", formatted("v %.17g 0 0\nv %.17g 0 0\nv %.17g 0 %.17g\nf 1 2 3\n", corner,
                                            corner + side, corner, side));
}

// An edge may fall on the other side of a pixel or two.
Test(view_mesh, a_mesh_fills_the_picture_in_any_unit_and_at_any_place) {
    const picture wanted = picture_of(triangle(0, 100), "view.text=false");
    picture blank;
    memset(blank.bytes, wanted.bytes[0], BYTES);
    cr_expect_gt(differences(&wanted, &blank), BYTES / 20);
    const double cases[][2] = {{0, 0.1}, {0, 1e-5}, {50, 0.1}, {5e6, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const picture found = picture_of(triangle(cases[i][0], cases[i][1]), "view.text=true");
        cr_expect_lt(differences(&wanted, &found), 30, "at %g, of side %g", cases[i][0], cases[i][1]);
    }
}

Test(view_mesh, so_does_an_endless_cylinder) {
    write_file("tube.yaml", "spheres: []\nwalls: [{cylinder: {point: [3, 0, 0], radius: 1}}]\n");
    const picture wanted = picture_of("tube.yaml", "walls[0].scale=100");
    const picture found = picture_of("tube.yaml", "walls[0].scale=0.001");
    cr_expect_lt(differences(&wanted, &found), 30);
}

Test(view_mesh, a_template_looks_like_its_spheres_inside_its_mesh) {
    write_file("grain.obj", "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 0 0 6\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n");
    write_file("plain.yaml", "spheres: [{position: [1, 1, 1], radius: 1, fixed: true}]\nwalls: [{mesh: grain.obj}]\n");
    write_file("grain.yaml", "clumps: {grain: {mesh: grain.obj, spheres: [[1, 1, 1, 1]]}}\n");
    const picture wanted = picture_of("plain.yaml", "view.text=false");
    const picture found = picture_of("grain.yaml", "view.text=false"),
                  bare = picture_of("grain.yaml", "view.walls=false");
    cr_expect_eq(differences(&wanted, &found), 0);
    cr_expect_gt(differences(&wanted, &bare), BYTES / 20);
}
