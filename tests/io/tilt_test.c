// Tilted boxes in particle files.
#include "io/formats/formats.h"
#include "model/cell.h"
#include "support/folders.h"
#include "support/loaded.h"
#include "support/read_frame.h"
#include "support/scenes.h"
#include "support/walls.h"
#include "world/world.h"

TestSuite(tilt, .init = enter_scratch_folder, .fini = leave_scenes);

// The two touch through the faces of z: the second's image lies 0.9 below the first.
static const prill_sphere spheres[] = {{{2, 4, 3.25}, {1, 2, 3}, .radius = 0.5, .mass = 2, .id = 1},
                                       {{-0.5, 5, 10.35}, .radius = 0.5, .mass = 2, .id = 2}};

#define PERIODIC                                                                                                       \
    { PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC }
static const particle_frame frame = {
    .domain = {.min = {1, 2, 3}, .max = {7, 9, 11}, .boundary = {PERIODIC, PERIODIC, PERIODIC}},
    .is_triclinic = true,
    .tilt = {1.5, -2.5, 1},
    .spheres = spheres,
    .count = 2,
    .materials = (const char *const[]){"default"},
    .material_count = 1};

static void expect_box(const char *path, real3 tilt) {
    const prill_particles *read = read_frame(path, 0);
    expect_vector(read->box.min, 1, 2, 3);
    expect_vector(read->box.max, 7, 9, 11);
    expect_vector(read->tilt, tilt.x, tilt.y, tilt.z);
    cr_expect_null(strstr(warnings_of(read), "box"));
}

static void expect_frame(const char *path) {
    expect_box(path, frame.tilt);
    for (size_t i = 0; i < 2; i++)
        EXPECT_NEAR(distance3(read_frame(path, 0)->spheres[i].position, spheres[i].position), 0, 1e-14);
}

Test(tilt, each_format_carries_a_tilt_or_says_that_it_does_not) {
    const char *const paths[] = {"a.data", "a.dump", "a.xyz", "a.vtp"};
    SUCCEEDS(frame_save(paths[0], NULL, &frame, &last_error));
    for (size_t k = 1; k < COUNT_OF(paths); k++) {
        cr_expect_str_empty(PRILL("convert", paths[k - 1], paths[k]).messages);
        expect_frame(paths[k]);
    }
    expect_text(read_file("a.xyz"), "Lattice=\"6 0 0 1.5 7 0 -2.5 1 8\"");
    expect_exit(PRILL("convert", "a.vtp", "a.yade"), 0, "cannot hold a tilted box");
    expect_vector(read_frame("a.yade", 0)->box.max, 0, 0, 0);
}

// LAMMPS takes the box of a data file, and then that of a dump, and must find the same pair through it in each. The
// second data file has a tilt that LAMMPS would refuse, if it were written as it is.
Test(tilt, lammps_reads_and_writes_the_same_box) {
    particle_frame leaning = frame, upright = frame;
    leaning.tilt.y -= 6;
    upright.tilt = zero3();
    cr_assert(!frame_save("a.data", NULL, &leaning, NULL) && !frame_save("a.dump", NULL, &frame, NULL) &&
              !frame_save("upright.data", NULL, &upright, NULL));
#define LOOK(name)                                                                                                     \
    "pair_style soft 1\npair_coeff * * 1\nrun 0 post no\nprint \"" name " $(pe:%.6f)\"\n"                              \
    "write_data " name ".data nocoeff\nwrite_dump all custom " name                                                    \
    ".dump id type xs ys zs radius modify format float %.17g\nclear\n"
    write_file("in.lmp", "units si\natom_style sphere\nread_data a.data\n" LOOK(
                             "first") "units si\natom_style sphere\nread_data upright.data\nread_dump a.dump 0 x y z "
                                      "box yes\n" LOOK("second"));
    const outcome run =
        finish_program(start_program((const char *const[]){"lmp", "-in", "in.lmp", "-log", "none", NULL}, NULL));
    cr_assert_eq(run.exit_code, 0, "%s", run.output);
    expect_text(run.output, formatted("first %.6f", 1 + cos(0.9 * M_PI)));
    expect_text(run.output, formatted("second %.6f", 1 + cos(0.9 * M_PI)));
    expect_frame("first.data");
    expect_frame("first.dump");
    expect_box("second.dump", frame.tilt);
}

Test(tilt, a_domain_takes_its_files_tilt_and_so_do_the_copies) {
    SUCCEEDS(frame_save("a.data", NULL, &frame, &last_error));
    const char *text =
        "dt: 0.01\ndomain: {boundary: periodic}\nspheres: [{file: a.data, scale: 2, replicate: [3, 1, 2]}]";
    prill_world *world = world_of_scene(def_for(PRILL_BACKEND_REFERENCE), text, NULL);
    expect_vector(world_model(world)->cell.tilt, 3, -10, 4);
    cr_expect_eq(stats_of(world).contacts, 6);
    EXPECT_NEAR(stats_of(world).mean_overlap, 0.1, 1e-12);
    SUCCEEDS(prill_world_write_checkpoint(world, "a.h5", &last_error));
    SUCCEEDS(prill_world_write_particles(world, "b.dump", NULL, &last_error));
    expect_vector(read_frame("a.h5", 0)->tilt, 3, -10, 4);
    expect_vector(read_frame("b.dump", 0)->tilt, 3, -10, 4);
    const char *path = write_file("scene.yaml", text);
    const loaded upright = load((scene_request){path, SETTINGS("domain.min=[0, 0, 0]", "domain.max=[40, 40, 40]")});
    expect_note(&upright, "the box is tilted, and the periodic domain is not");
    expect_refused((scene_request){path, SETTINGS("domain.boundary=wall")}, "must be periodic along every axis");
}

Test(tilt, a_contacts_line_ends_at_the_tilted_image) {
    particle_frame touching = frame;
    touching.contacts = &(frame_contact){1, .second = 2};
    touching.contact_count = 1;
    SUCCEEDS(frame_save_contacts("a.vtp", &touching, &last_error));
    const file_bytes file = bytes_of("a.vtp");
    const real3 ends[] = {spheres[0].position, {2, 4, 10.35 - 8}};
    cr_expect_not_null(memmem(file.bytes, file.count, ends, sizeof ends));
    free(file.bytes);
}

Test(tilt, a_dump_whose_bounds_cannot_hold_its_tilt_is_refused) {
    write_file("a.dump", "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS xy xz yz pp pp pp\n0 1 2\n0 1 0\n0 1 0\nITEM: "
                         "ATOMS x y z radius\n0 0 0 1\n");
    expect_refused((scene_request){.source = "a.dump"}, "a.dump:6: the box's tilts are greater than its bounds");
}
