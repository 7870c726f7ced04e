// `prill view` without a display: pictures, videos, sharing and refusals.
#include "support/program.h"

#include "base/memory.h"

#include <stb_image.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL "--size", "160x120", "--json"
#define REFERENCE "--backend", "reference"

enum { MISUSE = 70 }; // the stand-in's exit code

static void set_up(void) {
    enter_scratch_folder();
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    write_file("box.yaml", "gravity: [0, 0, -10]\ndomain: {min: [0, 0, 0], max: [8, 8, 8]}\nsteps: 60\n"
                           "spheres: [{fill: {min: [0, 0, 0], max: [8, 8, 4]}, count: 150, radius: [0.4, 0.5], "
                           "random_speed: 3}]\n");
}

TestSuite(view_command, .init = set_up, .fini = leave_scratch_folder);

static const char *text_field(const json_t *result, const char *name) {
    const char *text = json_string_value(json_object_get(result, name));
    cr_assert_not_null(text, "%s is not text", name);
    return text;
}

// How many bytes of two pictures of 160 x 120 differ by more than the tolerance.
static int differences(const char *first, const char *second, int tolerance) {
    int width, height, channels, count = 0;
    unsigned char *one = stbi_load(first, &width, &height, &channels, 3);
    cr_assert(one && width == 160 && height == 120);
    unsigned char *other = stbi_load(second, &width, &height, &channels, 3);
    cr_assert(other && width == 160 && height == 120);
    for (int i = 0; i < 3 * width * height; i++)
        count += abs(one[i] - other[i]) > tolerance;
    stbi_image_free(one);
    stbi_image_free(other);
    return count;
}

Test(view_command, the_reported_view_makes_the_picture_again) {
    const json_t *first = json_result(PRILL("view", "box.yaml", REFERENCE, SMALL, "--steps", "20", "--camera", "30,40",
                                            "--colour", "force", "--cut", "1,0,0", "--screenshot", "first.png"));
    cr_expect_eq(json_field(first, "steps"), 20);
    expect_text(text_field(first, "view"), "degrees: [30, 40]");
    json_result(PRILL("view", "box.yaml", REFERENCE, SMALL, "--steps", "20", "--set",
                      formatted("view=%s", text_field(first, "view")), "--screenshot", "again.png"));
    json_result(PRILL("view", "box.yaml", REFERENCE, SMALL, "--steps", "20", "--screenshot", "plain.png"));
    cr_expect_lt(differences("first.png", "again.png", 1), 10);
    cr_expect_gt(differences("first.png", "plain.png", 1), 5000);
}

// stb_image reads the binary kind of PPM too.
Test(view_command, a_ppm_of_a_checkpoint_has_the_pixels_of_its_png) {
    json_result(PRILL("run", "box.yaml", REFERENCE, "--steps", "2", "--out", "box", "--json"));
    json_result(PRILL("view", "box/checkpoint.h5", REFERENCE, SMALL, "--screenshot", "box.png"));
    json_result(PRILL("view", "box/checkpoint.h5", REFERENCE, SMALL, "--screenshot", "box.PPM"));
    cr_expect_eq(strncmp(read_file("box.PPM"), "P6\n160 120\n255\n", 15), 0);
    cr_expect_eq(differences("box.png", "box.PPM", 0), 0);
}

Test(view_command, a_particle_file_at_rest_needs_no_time_step) {
    write_file("still.csv", "x,y,z,radius\n0,0,0,1\n3,0,0,2\n");
    const json_t *result = json_result(PRILL("view", "still.csv", SMALL, "--screenshot", "still.png"));
    cr_expect_eq(json_field(result, "spheres"), 2);
    expect_text(text_field(result, "view"), "colour: radius, range: [");
}

Test(view_command, another_colouring_drops_the_scenes_range) {
    write_file("ranged.yaml", "spheres: [{position: [0, 0, 0], radius: 1}]\nview: {colour: speed, range: [3, 40]}\n");
    const json_t *own = json_result(PRILL("view", "ranged.yaml", SMALL, "--screenshot", "own.png"));
    expect_text(text_field(own, "view"), "colour: speed, range: [3, 40]");
    const json_t *other =
        json_result(PRILL("view", "ranged.yaml", SMALL, "--colour", "layer", "--screenshot", "other.png"));
    expect_text(text_field(other, "view"), "colour: layer, range: [1, 8]");
}

Test(view_command, both_back_ends_draw_the_same_start) {
    json_result(PRILL("view", "box.yaml", REFERENCE, SMALL, "--screenshot", "reference.png"));
    json_result(PRILL("view", "box.yaml", "--backend", "opencl", SMALL, "--screenshot", "opencl.png"));
    cr_expect_lt(differences("reference.png", "opencl.png", 8), 30);
}

// The LLVM of Oclgrind clashes with that of llvmpipe, so Mesa draws with softpipe, which has all that the shaders use
// but claims only OpenGL 3.3.
static void draw_without_llvm(void) {
    setenv("GALLIUM_DRIVER", "softpipe", 1);
    setenv("DRAW_USE_LLVM", "0", 1);
    setenv("MESA_GL_VERSION_OVERRIDE", "4.1", 1);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "410", 1);
}

// Oclgrind reports races, stray accesses and misuse of the API on standard error.
Test(view_command, oclgrind_finds_nothing_in_packing_as_a_gpu_does_it) {
    draw_without_llvm();
    write_file("one.yaml", "gravity: [0, 0, -10]\ndomain: {min: [0, 0, 0], max: [8, 8, 8]}\n"
                           "spheres: [{position: [4, 4, 0.5], radius: 0.5, spin: [0, 1, 0]}]\n"
                           "view: {colour: force, spin: true}\n");
    const char *const command[] = {"oclgrind", "--check-api",  "--data-races", PRILL_PROGRAM, "view", "one.yaml",
                                   "--size",   "16x16",        "--json",       "--lanes",     "1",    "--steps",
                                   "1",        "--screenshot", "checked.png",  NULL};
    const outcome checked = finish_program(start_program(command, NULL));
    cr_expect_str_empty(checked.messages);
    expect_text(text_field(json_result(checked), "device"), "Oclgrind");
}

// A sphere that is wide for a GPU's work-item, two that overlap it and one behind the eye, with all that a view offers.
static void write_few_spheres(void) {
    write_file("few.yaml", "domain: {min: [-4, -9, -2], max: [4, 4, 4]}\n"
                           "spheres: [{position: [0, 0, 0], radius: 2}, {position: [1, -1, 1], radius: 0.4},\n"
                           "  {position: [-2, -1, 0], radius: 0.7}, {position: [0, -8, 0], radius: 1}]\n"
                           "view: {spin: true, cut: {normal: [0, 0, 1], point: [0, 0, 1.1]}, text: false,\n"
                           "  camera: {degrees: [-90, 20], target: [0, 0, 0], distance: 5, field_degrees: 70}}\n");
}

Test(view_command, oclgrind_finds_nothing_in_the_rasteriser) {
    draw_without_llvm();
    write_few_spheres();
    static const char *const widths[] = {"1", "8"};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const char *const command[] = {"oclgrind", "--check-api", "--data-races", PRILL_PROGRAM, "view",     "few.yaml",
                                       "--size",   "15x8",        "--rasteriser", "opencl",      "--device", "Oclgrind",
                                       "--lanes",  widths[i],     "--screenshot", "checked.png", NULL};
        const outcome checked = finish_program(start_program(command, NULL));
        cr_expect_eq(checked.exit_code, 0);
        cr_expect_str_empty(checked.messages);
    }
}

Test(view_command, the_rasteriser_on_rusticl_draws_what_opengl_does) {
    setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    if (!strstr(PRILL("devices").output, "llvmpipe"))
        cr_skip_test("rusticl offers no device");
    write_few_spheres();
    json_result(PRILL("view", "few.yaml", SMALL, "--rasteriser", "opengl", "--screenshot", "opengl.png"));
    json_result(PRILL("view", "few.yaml", SMALL, "--rasteriser", "opencl", "--device", "llvmpipe", "--lanes", "1",
                      "--screenshot", "opencl.png"));
    cr_expect_lt(differences("opengl.png", "opencl.png", 8), 30);
}

// Spheres arrive and leave, so the records grow and some of them are empty.
Test(view_command, the_rasteriser_draws_a_world_from_its_device_and_changes_no_result) {
    static const char *const kinds[] = {"opengl", "opencl"};
    const char *hashes[COUNT_OF(kinds)];
    write_file("flow.yaml", "gravity: [0, 0, -10]\ndt: 0.01\nsteps: 90\nview: {spin: true}\n"
                            "domain: {min: [0, 0, 0], max: [8, 8, 8], boundary: [wall, wall, [open, wall]]}\n"
                            "spheres: [{emit: {min: [0, 0, 1], max: [8, 8, 8]}, rate: 200, radius: [0.3, 0.5]}]\n");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const json_t *result = json_result(PRILL("view", "flow.yaml", SMALL, "--rasteriser", kinds[i], "--frames", "4",
                                                 "--video", "flow.mp4", "--screenshot", formatted("%s.png", kinds[i])));
        cr_expect_str_eq(text_field(result, "rasteriser"), kinds[i]);
        cr_expect_gt(json_field(result, "removed"), 0);
        hashes[i] = text_field(result, "state_hash");
    }
    cr_expect_str_eq(hashes[0], hashes[1]);
    cr_expect_lt(differences("opengl.png", "opencl.png", 8), 30);
}

Test(view_command, without_an_opencl_device_auto_draws_with_opengl_and_opencl_fails) {
    cr_assert_eq(mkdir("no-drivers", 0700), 0);
    setenv("OCL_ICD_VENDORS", "no-drivers", 1);
    unsetenv("OCL_ICD_FILENAMES");
    write_few_spheres();
    const json_t *result =
        json_result(PRILL("view", "few.yaml", "--size", "500x400", "--json", "--screenshot", "a.png"));
    cr_expect_str_eq(text_field(result, "rasteriser"), "opengl");
    if (strstr(text_field(result, "renderer"), "llvmpipe"))
        expect_text(text_field(result, "why_not_opencl"), "no OpenCL device");
    const outcome demanded = PRILL("view", "few.yaml", SMALL, "--rasteriser", "opencl", "--screenshot", "b.png");
    cr_expect_eq(demanded.exit_code, 3);
    expect_text(demanded.messages, "cannot draw with OpenCL: no OpenCL device");
}

Test(view_command, the_reference_back_end_draws_with_opencl_only_if_told_to) {
    write_few_spheres();
    const json_t *left =
        json_result(PRILL("view", "few.yaml", REFERENCE, "--size", "500x400", "--json", "--screenshot", "a.png"));
    expect_text(text_field(left, "why_not_opencl"), "the reference back end");
    json_result(PRILL("view", "box.yaml", REFERENCE, SMALL, "--steps", "5", "--screenshot", "opengl.png"));
    const json_t *told = json_result(PRILL("view", "box.yaml", REFERENCE, SMALL, "--steps", "5", "--rasteriser",
                                           "opencl", "--screenshot", "opencl.png"));
    cr_expect_str_eq(text_field(told, "rasteriser"), "opencl");
    cr_expect_lt(differences("opengl.png", "opencl.png", 8), 30);
}

Test(view_command, a_video_has_its_frames_and_drawing_changes_no_result) {
    const json_t *run = json_result(PRILL("run", "box.yaml", "--json"));
    const json_t *filmed =
        json_result(PRILL("view", "box.yaml", "--size", "161x121", "--json", "--frames", "7", "--set", "view.spin=true",
                          "--colour", "force", "--video", "-a b:$(c).mp4"));
    cr_expect_str_eq(text_field(filmed, "state_hash"), text_field(run, "state_hash"));
    const char *const probe[] = {"ffprobe",
                                 "-v",
                                 "error",
                                 "-show_entries",
                                 "stream=width,height,nb_frames",
                                 "-of",
                                 "csv=p=0",
                                 "file:-a b:$(c).mp4",
                                 NULL};
    cr_expect_str_eq(finish_program(start_program(probe, NULL)).output, "162,122,7\n");
}

// A tray that rises, so that a wall in the wrong place shows. The view is fixed, so that only the state can differ.
#define TRAY_VIEW                                                                                                      \
    "view={camera: {degrees: [-60, 20], target: [0, 0, 2], distance: 20}, colour: speed, range: [0, 9], text: false}"

static void run_tray(const char *frames) {
    write_file("tray.obj", "v -3 -3 0\nv 3 -3 0\nv 3 3 0\nv -3 3 0\nf 1 2 3 4\n");
    write_file("tray.yaml", "gravity: [0, 0, -10]\ndt: 0.01\nsteps: 60\noutput: {every: 0.2}\n"
                            "walls: [{mesh: tray.obj, velocity: [0, 0, 4]}]\n"
                            "spheres: [{fill: {min: [-2, -2, 0], max: [2, 2, 3]}, count: 12, radius: [0.4, 0.5]}]\n");
    json_result(PRILL("run", "tray.yaml", REFERENCE, "--json", "--out", frames, "--set",
                      formatted("output.frames=%s", frames)));
}

Test(view_command, a_runs_frame_and_its_checkpoint_look_as_the_simulation_does_at_that_step) {
    const char *const formats[] = {"vtp", "csv"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        run_tray(formats[i]);
        if (!i)
            json_result(PRILL("view", "tray.yaml", REFERENCE, SMALL, "--set", TRAY_VIEW, "--steps", "40",
                              "--screenshot", "live.png"));
        const json_t *played = json_result(
            PRILL("view", formats[i], SMALL, "--set", TRAY_VIEW, "--time", "0.3", "--screenshot", "played.png"));
        cr_expect(json_field(played, "frame") == 2 && json_field(played, "steps") == 40);
        cr_expect(json_field(played, "recorded_frames") == 4 && json_field(played, "time") == 0.4);
        cr_expect_lt(differences("live.png", "played.png", 8), 30);
    }
    json_result(PRILL("view", "vtp", SMALL, "--set", TRAY_VIEW, "--time", "0.3", "--rasteriser", "opencl", "--video",
                      "played.mp4", "--screenshot", "rasterised.png"));
    cr_expect_lt(differences("live.png", "rasterised.png", 8), 30);
    json_result(PRILL("view", "vtp/spheres.pvd", SMALL, "--set", TRAY_VIEW, "--screenshot", "last.png"));
    json_result(PRILL("view", "vtp/checkpoint.h5", REFERENCE, SMALL, "--set", TRAY_VIEW, "--screenshot", "saved.png"));
    cr_expect_lt(differences("last.png", "saved.png", 8), 30);
    cr_expect_gt(differences("last.png", "live.png", 8), 1000);
    const json_t *further =
        json_result(PRILL("view", "vtp/checkpoint.h5", REFERENCE, SMALL, "--steps", "62", "--video", "on.mp4"));
    cr_expect(json_field(further, "frames") == 3 && json_field(further, "steps") == 62);
}

Test(view_command, a_file_of_frames_is_filmed_as_far_as_it_is_whole_and_shows_its_own_forces) {
    const char *frame = "2\nx y z r normal_force\n0 0 0 1 8\n3 0 0 1 8\n";
    write_file("a.xyz", formatted("0\n\n%s%s%.30s", frame, frame, frame));
    const outcome run = PRILL("view", "a.xyz", SMALL, "--colour", "force", "--video", "a.mp4");
    const json_t *result = json_result(run);
    cr_expect(json_field(result, "frames") == 3 && json_field(result, "spheres") == 2);
    expect_text(text_field(result, "view"), "colour: force, range: [0, 8]");
    expect_text(run.messages, "a.xyz:11: the frame declares 2 spheres, but has 1 rows; the frames before it are shown");
    expect_text(PRILL("view", "a.xyz", SMALL, "--time", "1", "--screenshot", "a.png").messages,
                "choose one with --frame");
    expect_text(PRILL("view", "./", SMALL, "--screenshot", "a.png").messages, "is a folder, but none that");
}

Test(view_command, a_missing_or_failing_ffmpeg_leaves_no_file) {
    setenv("PATH", ".", 1);
    outcome run = PRILL("view", "box.yaml", REFERENCE, SMALL, "--video", "film.mp4");
    cr_expect_eq(run.exit_code, 3);
    expect_text(run.messages, "cannot start ffmpeg");
    cr_assert_eq(chmod(write_file("ffmpeg", "#!/bin/sh\nexit 1\n"), 0700), 0);
    run = PRILL("view", "box.yaml", REFERENCE, SMALL, "--video", "film.mp4");
    cr_expect_eq(run.exit_code, 3);
    expect_text(run.messages, "ffmpeg stopped");
    cr_expect(access("film.mp4", F_OK) != 0 && access("film.mp4.part0", F_OK) != 0);
}

static outcome film_with_sharing(const char *choice, const char *picture) {
    return PRILL("view", "box.yaml", SMALL, "--set", "view.spin=true", "--sharing", choice, "--frames", "4", "--video",
                 "film.mp4", "--screenshot", picture);
}

Test(view_command, a_shared_buffer_gives_the_copied_picture) {
    setenv("LD_PRELOAD", PRILL_SHARING_STAND_IN, 1);
    const outcome shared = film_with_sharing("auto", "shared.png");
    cr_expect_str_eq(text_field(json_result(shared), "buffer_path"), "shared");
    expect_text(shared.messages, "stand-in: 4 handovers");
    cr_expect_str_eq(text_field(json_result(film_with_sharing("off", "copied.png")), "buffer_path"), "copy");
    cr_expect_eq(differences("shared.png", "copied.png", 0), 0);
}

Test(view_command, wherever_sharing_fails_auto_copies_and_on_fails) {
    static const char *const cases[][2] = {{"query", "0"},   {"context", "0"}, {"buffer", "0"},
                                           {"acquire", "0"}, {"acquire", "2"}, {"release", "2"}};
    json_result(film_with_sharing("off", "copied.png"));
    setenv("LD_PRELOAD", PRILL_SHARING_STAND_IN, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("STAND_IN_FAILS", cases[i][0], 1);
        setenv("STAND_IN_FAILS_AFTER", cases[i][1], 1);
        const json_t *result = json_result(film_with_sharing("auto", "auto.png"));
        cr_expect_str_eq(text_field(result, "buffer_path"), "copy", "%s", cases[i][0]);
        expect_text(text_field(result, "why_not_shared"), "OpenCL failed");
        cr_expect_eq(differences("auto.png", "copied.png", 0), 0, "%s", cases[i][0]);
        const outcome demanded = film_with_sharing("on", "on.png");
        cr_expect_eq(demanded.exit_code, 3);
        expect_text(demanded.messages, "cannot share buffers with OpenGL");
    }
}

Test(view_command, the_stand_in_catches_a_missing_wait) {
    static const char *const cases[][2] = {{"glFinish", "glFinish must come before"}, {"clFinish", "must not draw"}};
    setenv("LD_PRELOAD", PRILL_SHARING_STAND_IN, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("STAND_IN_LOSES", cases[i][0], 1);
        const outcome run = PRILL("view", "box.yaml", SMALL, "--screenshot", "lost.png");
        cr_expect_eq(run.exit_code, MISUSE);
        expect_text(run.messages, cases[i][1]);
    }
}

Test(view_command, where_another_device_draws_auto_copies_and_on_fails) {
    setenv("LD_PRELOAD", PRILL_SHARING_STAND_IN, 1);
    setenv("STAND_IN_OTHER_DEVICE", "1", 1);
    const json_t *result = json_result(PRILL("view", "box.yaml", SMALL, "--screenshot", "auto.png"));
    cr_expect_str_eq(text_field(result, "buffer_path"), "copy");
    expect_text(text_field(result, "why_not_shared"), "is not the device that draws");
    const outcome run = PRILL("view", "box.yaml", "--sharing", "on", "--screenshot", "on.png");
    cr_expect_eq(run.exit_code, 3);
    expect_text(run.messages, "is not the device that draws");
}

Test(view_command, without_a_display_a_window_fails_and_says_what_works) {
    const outcome run = PRILL("view", "box.yaml", REFERENCE);
    cr_expect_eq(run.exit_code, 3);
    expect_text(run.messages, "--screenshot and --video need none");
}

Test(view_command, bad_options_exit_with_2_and_say_why) {
    static const char *const cases[][3] = {
        {"--size", "100", "like 1920x1080"},
        {"--size", "0x10", "from 1 to 16384"},
        {"--sharing", "maybe", "on, off or auto"},
        {"--sharing", "on", "the reference back end"},
        {"--rasteriser", "vulkan", "opencl, opengl or auto"},
        {"--rasteriser=opencl", "--sharing=on", "has none to share"},
        {"--colour", "red", "speed, radius, material"},
        {"--camera", "0,91", "from -90 to 90"},
        {"--camera", "{zom: 2}", "did you mean \"zoom\""},
        {"--cut", "0,0,0", "not zero"},
        {"--set", "view.range=[2, 1]", "must rise"},
        {"--frames", "3", "goes with --video"},
        {"--video", "film.avi", "a .mp4 file"},
        {"--video", "nowhere/film.mp4", "cannot write"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const outcome run = PRILL("view", "box.yaml", REFERENCE, "--screenshot", "bad.png", cases[i][0], cases[i][1]);
        cr_expect_eq(run.exit_code, 2, "%s %s", cases[i][0], cases[i][1]);
        expect_text(run.messages, cases[i][2]);
    }
    cr_expect_neq(access("bad.png", F_OK), 0);
}
