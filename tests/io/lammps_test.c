#include "support/loaded.h"
#include "support/program.h"

#include <math.h>

TestSuite(lammps, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Nine lines, so that a section's name is on line 10 and its first row on line 12.
#define HEADER "a title\n\n2 atoms\n2 atom types\n\n0 10 xlo xhi\n-5 5 ylo yhi\n0 4 zlo zhi\n\n"
#define ATOMS "Atoms # sphere\n\n9 2 2 3 1 2 3 5 0 -1\n4 1 1 6 4 -2 1 0 0 0\n"

static scene_request data(const char *text) {
    return (scene_request){.source = write_file("data.bed", text)};
}

Test(lammps, spheres_take_their_size_mass_and_motion_from_the_file) {
    const loaded read = load(data(HEADER ATOMS "\nVelocities\n\n4 0 0 0 0 0 0\n9\t1 2 3  4 5 6 # fast\n"));
    cr_assert_eq(read.count, 2);
    const prill_sphere sphere = read.spheres[1];
    cr_expect(read.spheres[0].id == 4 && sphere.id == 9 && sphere.radius == 1);
    cr_expect_float_eq(sphere.mass, 4 * M_PI, 1e-12);
    expect_vector(sphere.position, 1, 2, 3);
    expect_vector(sphere.velocity, 1, 2, 3);
    expect_vector(sphere.spin, 4, 5, 6);
}

Test(lammps, the_atomic_style_needs_a_radius_and_has_masses_by_type) {
    scene_request request =
        data(HEADER "Masses\n\n1 7\n2 8\n\nPair Coeffs\n\n1 1 1\n\nAtoms\n\n1 2 1 2 3\n2 1 0 0 0\n");
    expect_refused(request, "--radius");
    request.radius = 0.25;
    const loaded read = load(request);
    cr_expect(read.spheres[0].mass == 8 && read.spheres[1].mass == 7 && read.spheres[0].radius == 0.25);
    expect_vector(read.spheres[0].position, 1, 2, 3);
    expect_note(&read, "data.bed:15: the section \"Pair Coeffs\" is ignored");
}

Test(lammps, a_count_that_disagrees_with_the_header_is_refused) {
    expect_refused(data(HEADER "Atoms\n\n1 1 1 1 0 0 0\n"), "data.bed:3: the header declares 2 atoms, but Atoms has 1");
    expect_refused(data(HEADER ATOMS "5 1 1 1 0 0 0\n"), "Atoms has 3 rows");
    expect_refused(data(HEADER ATOMS "Velocities\n4 0 0 0 0 0 0\n"), "Velocities has 1 rows");
    expect_refused(data(HEADER), "Atoms has 0 rows");
    expect_refused(data("t\n900000000000000 atoms\n1 atom types\nAtoms\n1 1 1 1 0 0 0\n"), "Atoms has 1 rows");
}

Test(lammps, bad_rows_are_refused_with_their_line) {
    const char *const cases[][2] = {
        {"Atoms\n\n1 1 -1 1 0 0 0\n", "data.bed:12: the diameter must be positive"},
        {"Atoms\n\n1 1 1 0 0 0 0\n", "data.bed:12: the density must be positive"},
        {"Atoms\n\n1 1 1 1 nan 0 0\n", "data.bed:12: \"nan\" is not a finite number"},
        {"Atoms\n\n1 1 1 1 0,5 0 0\n", "data.bed:12: \"0,5\" is not a number"},
        {"Atoms\n\n1 3 1 1 0 0 0\n", "data.bed:12: the type 3 is not one of the header's 2"},
        {"Atoms\n\n1 1 1 1 0 0 0\n2 1 1 1 0\n", "data.bed:13: the row has 5 numbers"},
        {"Atoms\n\n1 1 1 1 0 0 0\n1 1 1 1 0 0 0\n", "data.bed:13: duplicate id 1, which line 12"},
        {"Atoms # full\n", "data.bed:10: the atom style \"full\""},
        {ATOMS "Velocities\n5 0 0 0 0 0 0\n", "data.bed:15: no atom above has the id 5"},
        {ATOMS "Velocities\n4 0 0 0 0 0 0\n4 0 0 0 0 0 0\n", "data.bed:16: duplicate id 4"},
        {ATOMS "Atoms\n", "data.bed:14: a second Atoms section"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(data(formatted("%s%s", HEADER, cases[i][0])), cases[i][1]);
}

Test(lammps, the_published_files_read_with_their_published_figures) {
    const struct {
        const char *name;
        size_t spheres, of_type_2;
        double min_radius, max_radius, density;
    } samples[] = {{"chute.data", 32000, 912, 0.5, 0.5, 1},
                   {"hydrogel.data", 514, 0, 0.00908352, 0.0122803, 11.5},
                   {"gravity.data", 105, 75, 0.45, 0.45, 1}};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const loaded read =
            load((scene_request){.source = sample_path(samples[i].name), SETTINGS("spheres[0].fixed_types=[2]")});
        cr_assert_eq(read.count, samples[i].spheres);
        size_t fixed = 0;
        double smallest = INFINITY, largest = 0;
        for (size_t j = 0; j < read.count; j++) {
            fixed += read.spheres[j].fixed;
            smallest = fmin(smallest, read.spheres[j].radius);
            largest = fmax(largest, read.spheres[j].radius);
        }
        cr_expect_eq(fixed, samples[i].of_type_2);
        cr_expect_float_eq(smallest, samples[i].min_radius, 1e-7);
        cr_expect_float_eq(largest, samples[i].max_radius, 1e-7);
        cr_expect_float_eq(read.spheres[0].mass * 0.75 / M_PI / pow(read.spheres[0].radius, 3), samples[i].density,
                           1e-9);
    }
}

Test(lammps, the_chute_has_the_energies_that_lammps_logs_at_step_0) {
    const loaded read = load((scene_request){.source = sample_path("chute.data")});
    prill_stats stats = {.size = sizeof stats};
    cr_assert_eq(prill_world_stats(read.contents.world, &stats, NULL), PRILL_OK);
    cr_expect_float_eq(stats.kinetic_energy, 784139.13, 0.01);
    cr_expect_float_eq(stats.rotational_energy, 1601.1263, 0.0001);
}

// Each name is a function of the script, which runs some rows of docs/lammps.md in both programs.
#define EXPECT_TRANSLATIONS(...)                                                                                       \
    expect_success((const char *const[]){"/usr/bin/python3", SCRIPT, PRILL_PROGRAM, __VA_ARGS__, NULL})

static const char SCRIPT[] = PRILL_SOURCE_DIR "/tests/io/lammps_translations.py";

static void expect_success(const char *const *command) {
    const outcome run = finish_program(start_program(command, NULL));
    cr_expect_eq(run.exit_code, 0, "%s%s", run.output, run.messages);
}

Test(lammps, the_manual_translates_units_boundaries_files_and_sources) {
    EXPECT_TRANSLATIONS("units_and_dimension", "boundaries", "files", "frozen", "chute", "sources");
}

Test(lammps, the_manual_translates_walls_and_their_motion) {
    EXPECT_TRANSLATIONS("walls", "wiggle", "deform");
}

Test(lammps, the_manual_translates_the_meshes_of_liggghts) {
    EXPECT_TRANSLATIONS("meshes");
}

Test(lammps, the_manual_translates_output_and_restarts) {
    EXPECT_TRANSLATIONS("output", "going_on");
}

Test(lammps, the_manual_translates_contact_laws) {
    EXPECT_TRANSLATIONS("hooke", "hertz_history", "tsuji", "types", "rolling");
}

Test(lammps, the_manual_translates_cohesion) {
    EXPECT_TRANSLATIONS("jkr", "sjkr");
}

Test(lammps, the_manual_translates_the_heat_of_liggghts) {
    EXPECT_TRANSLATIONS("heat");
}

Test(lammps, the_manual_translates_an_overlaid_pair_style) {
    EXPECT_TRANSLATIONS("overlay");
}

Test(lammps, the_manual_translates_coeff_restitution) {
    write_file("in.probe",
               "atom_style sphere\nregion box block 0 1 0 1 0 1\ncreate_box 1 box\npair_style granular\n"
               "pair_coeff * * hertz/material 1 0.5 0 tangential mindlin NULL 1 0 damping coeff_restitution\n");
    if (finish_program(start_program((const char *const[]){"lmp", "-in", "in.probe", NULL}, NULL)).exit_code)
        cr_skip_test("this LAMMPS is older than damping coeff_restitution");
    EXPECT_TRANSLATIONS("coeff_restitution");
}
