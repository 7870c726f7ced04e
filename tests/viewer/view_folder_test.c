// A run's folder must look as the live world did, with all that is drawn from the files beside its frames.
#include "support/program.h"

#include "base/memory.h"

#include <stb_image.h>
#include <stdlib.h>

#define SMALL "--backend", "reference", "--size", "160x120", "--json"
#define CAMERA "camera: {degrees: [-60, 20], target: [0, 0, 1], distance: 22}, text: false, samples: 1, shadows: false"

enum { BYTES = 3 * 160 * 120, FEW = 40, MANY = 300 };

TestSuite(view_folder, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static int differences(const char *first, const char *second) {
    int width, height, channels, count = 0;
    unsigned char *one = stbi_load(first, &width, &height, &channels, 3);
    unsigned char *other = stbi_load(second, &width, &height, &channels, 3);
    cr_assert(one && other && 3 * width * height == BYTES);
    for (int i = 0; i < BYTES; i++)
        count += abs(one[i] - other[i]) > 8;
    stbi_image_free(one);
    stbi_image_free(other);
    return count;
}

static const char *picture(const char *source, const char *steps, const char *setting, const char *name) {
    json_result(PRILL("view", source, SMALL, "--steps", steps, "--set", setting, "--screenshot", name));
    return name;
}

// The second stage turns each wall back and the lid falls, so the checkpoint's motions say nothing of step 20. With
// wall_loads, the triangles of a mesh are written in another order.
Test(view_folder, walls_stand_where_they_did_though_a_stage_has_changed_their_motion) {
    write_file("arm.obj",
               "v 4 0 0\nv 0 0 0\nv 0 0 1\nv 4 0 1\nv 4 2 1\nv 4 2 0\nv 9 2 0\nf 6 5 7\nf 1 4 5 6\nf 1 2 3 4\n");
    write_file(
        "a.yaml",
        "dt: 0.05\ndomain: {min: [-6, -6, -6], max: [6, 6, 6], boundary: [open, open, open]}\n"
        "spheres: [{position: [-5, -5, 5], radius: 0.4}]\noutput: {every: 1}\nview: {" CAMERA "}\nwalls:\n"
        "- {name: arm, mesh: arm.obj, spin: {axis: [0, 1, 1], point: [0, 0, 0], rpm: 10}}\n"
        "- {name: tube, cylinder: {point: [-3, 2, 0], axis: [0, 0, 1], radius: 1, length: 3},\n"
        "   spin: {axis: [1, 0, 1], point: [-3, 2, 0], rpm: 7}}\n"
        "- {name: lid, mesh: arm.obj, scale: 0.5, translate: [0, -4, 4], mass: 1, free: [z], force: [0, 0, -2]}\n"
        "- {name: floor, plane: {point: [0, 0, -5], normal: [0, 0, 1]}, velocity: [0, 0, 1],\n"
        "   spin: {axis: [1, 0, 0], point: [0, 0, -5], rpm: 1}}\n"
        "stages: [{duration: 2}, {duration: 1, set: {walls.arm.spin.rpm: -20, walls.tube.spin.rpm: -9,\n"
        "  walls.floor.velocity: [0, 0, -2], walls.floor.spin.rpm: 0}}]\n");
    picture("a.yaml", "20", "view.colour=radius", "live.png");
    static const char *const outputs[] = {"output.wall_loads=false", "output.wall_loads=true"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        json_result(
            PRILL("run", "a.yaml", "--backend", "reference", "--json", "--force", "--out", "a", "--set", outputs[i]));
        cr_expect_lt(differences("live.png", picture("a", "20", "view.colour=radius", "played.png")), FEW);
    }
    cr_expect_gt(differences("live.png", picture("a", "60", "view.colour=radius", "last.png")), MANY);
}

static void write_bed(void) {
    write_file("floor.obj", "v -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nv 1 0 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    write_file(
        "bed.yaml",
        "dt: 0.01\nsteps: 200\ngravity: [0, 0, -10]\nmaterials: {a: {restitution: 0.1, friction: 0.5}}\n"
        "domain: {min: [-3, -3, -1], max: [3, 3, 9], boundary: [periodic, wall, none]}\nwalls: [{mesh: floor.obj}]\n"
        "spheres: [{fill: {min: [-3, -3, 0], max: [3, 3, 6]}, count: 40, radius: [0.7, 0.8]}]\n"
        "output: {every: 0.5}\nview: {" CAMERA ", colour: vz, range: [-1, 1]}\n");
}

Test(view_folder, chains_and_the_walls_colours_are_those_of_the_live_world) {
    write_bed();
    static const char *const views[] = {"view.chains=true", "view.wall_colour=pressure"};
    static const char *const outputs[] = {"output={every: 0.5, contacts: true, wall_loads: true}",
                                          "output={every: 0.5, wall_contacts: true, wall_loads: true, frames: csv}"};
    picture("bed.yaml", "150", "view.sphere_size=0.15", "plain.png");
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        json_result(PRILL("run", "bed.yaml", "--backend", "reference", "--json", "--out", i ? "csv" : "vtp", "--set",
                          outputs[i]));
    for (size_t k = 0; k < COUNT_OF(views); k++) {
        picture("bed.yaml", "150", views[k], "live.png");
        cr_expect_gt(differences("live.png", "plain.png"), MANY);
        cr_expect_lt(differences("live.png", picture("vtp", "150", views[k], "played.png")), FEW, "%s", views[k]);
        cr_expect_lt(differences("live.png", picture("csv", "150", views[k], "played.png")), FEW, "%s", views[k]);
    }
}

Test(view_folder, what_was_not_recorded_is_warned_of) {
    write_bed();
    json_result(PRILL("run", "bed.yaml", "--backend", "reference", "--json", "--steps", "2", "--out", "bare"));
    const outcome played = PRILL("view", "bare", SMALL, "--chains", "--wall-colour", "shear", "--screenshot", "a.png");
    expect_text(played.messages, "output: {contacts: true}");
    expect_text(played.messages, "output: {wall_loads: true}");
    expect_text(
        PRILL("view", "bare/checkpoint.h5", SMALL, "--wall-colour", "pressure", "--screenshot", "a.png").messages,
        "their loads were not summed");
}

static const char *view_of(outcome run) {
    return json_string_value(json_object_get(json_result(run), "view"));
}

Test(view_folder, a_files_own_column_is_played_and_outlasts_a_run) {
    write_file("a.csv", "x,y,z,r,fx,\"it's: a, b\"\n0,0,0,1,-8,1.5\n3,0,0,1,8,2.5\n");
    const outcome named = PRILL("view", "a.csv", SMALL, "--colour", "it's: a, b", "--screenshot", "a.png");
    cr_expect_str_empty(named.messages);
    expect_text(
        view_of(PRILL("view", "a.csv", SMALL, "--set", formatted("view=%s", view_of(named)), "--screenshot", "a.png")),
        "colour: \"it\\x27s: a, b\", range: [1.5, 2.5]");
    expect_text(view_of(PRILL("view", "a.csv", SMALL, "--colour", "force_x", "--screenshot", "a.png")),
                "range: [-8, 8]");
    write_file("a.xyz", "2\nx y z r heat\n0 0 0 1 1.5\n3 0 0 1 2.5\n2\nx y z r heat\n0 0 0 1 3.5\n3 0 0 1 7.5\n");
    expect_text(view_of(PRILL("view", "a.xyz", SMALL, "--colour", "heat", "--screenshot", "a.png")),
                "range: [3.5, 7.5]");
    write_file("a.yaml", "dt: 1\nsteps: 1\nspheres: [{file: a.xyz, frame: 0}]\nview: {colour: heat}\n");
    json_result(PRILL("run", "a.yaml", "--backend", "reference", "--json", "--out", "out"));
    expect_text(view_of(PRILL("view", "out", SMALL, "--screenshot", "a.png")), "colour: heat, range: [1.5, 2.5]");
}

Test(view_folder, an_unknown_colour_is_refused_with_those_that_there_are) {
    write_file("a.csv", "x,y,z,r,heat,name\n0,0,0,1,3,red\n");
    write_file("a.yaml", "dt: 1\nsteps: 1\nspheres: [{file: a.csv}]\nview: {colour: sped}\n");
    const outcome run = PRILL("run", "a.yaml");
    cr_expect_eq(run.exit_code, 2);
    expect_text(run.messages, "a.yaml:4: no column \"sped\" has numbers to colour by; did you mean \"speed\"?");
    expect_text(run.messages, "vx, vy, vz");
    expect_text(run.messages, "the files also have heat, name");
    cr_expect_eq(PRILL("view", "a.csv", "--colour", "name", "--screenshot", "a.png").exit_code, 2);
}

Test(view_folder, a_sheared_box_and_the_chains_across_it_are_those_of_each_frame) {
    write_file("a.yaml", "solver: force\ncontact: {law: hooke, stiffness: 1e6}\ndt: 0.002\nsteps: 400\n"
                         "domain: {min: [-3, -3, -2], max: [3, 3, 4], boundary: periodic, deform: {xz: {rate: 0.5}}}\n"
                         "spheres: [{fill: {min: [-3, -3, -2], max: [3, 3, 4]}, fraction: 0.5, radius: [0.7, 0.8]}]\n"
                         "output: {every: 0.4, contacts: true}\nview: {" CAMERA ", chains: true}\n");
    json_result(PRILL("run", "a.yaml", "--backend", "reference", "--json", "--out", "a"));
    picture("a.yaml", "200", "view.colour=vx", "live.png");
    cr_expect_lt(differences("live.png", picture("a", "200", "view.colour=vx", "played.png")), FEW);
    cr_expect_gt(differences("live.png", picture("a", "400", "view.colour=vx", "last.png")), MANY);
}
