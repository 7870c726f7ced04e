// The optional columns of a world in particle files.
#include "base/memory.h"
#include "support/program.h"

#include <stdlib.h>

TestSuite(optional_column, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define USUAL "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,material"
#define FORCE ",external_force_x,external_force_y,external_force_z"
#define TORQUE ",external_torque_x,external_torque_y,external_torque_z"

// As prill writes it. The numbers need all their digits, and no float holds them.
#define FIRST_ROW "3,0,0,0,0.5,0,0,0,0,0,0,2,default,0.30000000000000004,-2,0.1,0,0.7,-0.33333333333333331\n"
#define SECOND_ROW "8,5,0,0,0.5,0,0,0,0,0,0,2,default,0,1.0000000000000002,0,0.2,0,0\n"
#define TABLE USUAL FORCE TORQUE "\n" FIRST_ROW SECOND_ROW

static const char *quietly(outcome run) {
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    cr_expect_str_empty(run.messages);
    return run.output;
}

static const char *as_table(const char *path) {
    return quietly(PRILL("convert", path, "-", "--to", "csv"));
}

static const char *start_of(const char *scene_text) {
    const outcome run = PRILL("run", write_file("scene.yaml", scene_text), "--backend", "reference", "--steps", "0",
                              "--final", "start.csv");
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    return read_file("start.csv");
}

Test(optional_column, each_format_keeps_every_bit_with_its_own_sphere) {
    write_file("in.csv", USUAL FORCE TORQUE "\n" SECOND_ROW FIRST_ROW);
    static const char *const paths[] = {"out.csv", "out.dump", "out.xyz", "out.vtp"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        quietly(PRILL("convert", "in.csv", paths[i]));
        cr_expect_str_eq(as_table(paths[i]), TABLE, "through %s", paths[i]);
    }
    expect_text(read_file("out.xyz"), ":external_force:R:3:external_torque:R:3:");
    expect_text(read_file("out.dump"), " mass external_force_x external_force_y external_force_z external_torque_x");
}

Test(optional_column, other_programs_spellings_are_read_and_a_missing_component_is_zero) {
    static const char *const tables[] = {"x,y,z,r,mass,External Torque.Y\n0,0,0,1,2,7\n",
                                         "x,y,z,r,mass,external_torque:0,external_torque:1,external_torque:2\n"
                                         "0,0,0,1,2,0,7,0\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        cr_expect_str_eq(as_table(write_file("in.csv", tables[i])),
                         USUAL TORQUE "\n1,0,0,0,1,0,0,0,0,0,0,2,default,0,7,0\n");
}

Test(optional_column, a_world_has_only_those_that_it_was_given) {
    write_file("in.csv", "x,y,z,r,mass,external_force_z\n0,0,0,1,2,7\n");
    cr_expect_str_eq(start_of("dt: 1\nspheres: [{position: [9, 0, 0], radius: 1, mass: 2}]"),
                     USUAL "\n1,9,0,0,1,0,0,0,0,0,0,2,default\n");
    cr_expect_str_eq(start_of("dt: 1\nspheres: [{position: [9, 0, 0], radius: 1, mass: 2}, {file: in.csv},\n"
                              "          {position: [5, 0, 0], radius: 1, mass: 2}]"),
                     USUAL FORCE "\n1,9,0,0,1,0,0,0,0,0,0,2,default,0,0,0\n2,0,0,0,1,0,0,0,0,0,0,2,default,0,0,7\n"
                                 "3,5,0,0,1,0,0,0,0,0,0,2,default,0,0,0\n");
}

// A force has one length in its unit, and a torque two.
Test(optional_column, every_copy_gets_them_in_the_new_unit_of_length) {
    write_file("in.csv", "id,x,y,z,r,mass,external_force_x,external_torque_z\n2,3,1,1,0.5,2,5,7\n1,1,1,1,0.5,2,1,3\n");
    cr_expect_str_eq(
        start_of(
            "dt: 1\nspheres: [{file: in.csv, scale: 2, replicate: [1, 2, 1], box: {min: [0, 0, 0], max: [4, 4, 4]}}]"),
        USUAL FORCE TORQUE "\n1,2,2,2,1,0,0,0,0,0,0,2,default,2,0,0,0,0,12\n"
                           "2,6,2,2,1,0,0,0,0,0,0,2,default,10,0,0,0,0,28\n"
                           "3,2,10,2,1,0,0,0,0,0,0,2,default,2,0,0,0,0,12\n"
                           "4,6,10,2,1,0,0,0,0,0,0,2,default,10,0,0,0,0,28\n");
}

static double first_rows_cell(const char *path, int column) {
    const char *cell = strchr(as_table(path), '\n');
    for (int i = 0; i < column; i++)
        cell = strchr(cell + 1, ',');
    return strtod(cell + 1, NULL);
}

// After a time of 1, v = F / m = 3, and w = T / (0.4 m r^2) = 5.
Test(optional_column, they_act_in_a_run_and_are_in_all_that_it_writes) {
    enum { VX = 5, WZ = 10 };
    write_file("in.csv", "x,y,z,r,mass,external_force_x,external_torque_z\n0,0,0,1,2,6,4\n");
    const outcome run = PRILL("run", "in.csv", "--backend", "reference", "--set", "dt=0.125", "--steps", "8", "--out",
                              "run", "--final", "end.xyz");
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    cr_expect_float_eq(first_rows_cell("end.xyz", VX), 3, 1e-12);
    cr_expect_float_eq(first_rows_cell("end.xyz", WZ), 5, 1e-12);
    expect_text(as_table("end.xyz"), ",6,0,0,0,0,4\n");
    expect_text(as_table("run/checkpoint.h5"), ",6,0,0,0,0,4\n");
    expect_text(quietly(PRILL("convert", "run", "-", "--to", "csv", "--frame", "last")), ",6,0,0,0,0,4\n");
    expect_text(start_of("dt: 1\nspheres: [{file: run/checkpoint.h5}]"), ",6,0,0,0,0,4\n");
}

Test(optional_column, whatever_cannot_use_them_says_so) {
    write_file("in.csv", TABLE);
    expect_text(PRILL("convert", "in.csv", "out.data").messages, "data cannot hold external_force, external_torque");
    expect_text(PRILL("run", "in.csv", "--backend", "reference", "--set", "dt=1", "--steps", "0", "--final", "out.yade")
                    .messages,
                "yade cannot hold external_force, external_torque");
    expect_text(PRILL("meet", "in.csv", "--crowd", "--until", "1", "--backend", "reference").messages,
                "not used: external_force, external_torque");
}

Test(optional_column, one_that_leaves_the_plane_is_refused) {
    write_file("in.csv", "x,y,z,r,external_force_z\n0,0,0,1,7\n");
    const outcome run = PRILL("check", write_file("scene.yaml", "dimensions: 2\nspheres: [{file: in.csv}]"));
    cr_expect_eq(run.exit_code, 2);
    expect_text(run.messages, "scene.yaml:2");
    expect_text(run.messages, "external_force");
}
