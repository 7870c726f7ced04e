// Writing particle files, and `prill convert`.
#include "base/random.h"
#include "io/formats/formats.h"
#include "io/formats/vtk/pvd.h"
#include "io/particles/set_frame.h"
#include "io/run/recording.h"
#include "io/text/number.h"
#include "support/loaded.h"
#include "support/program.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(convert, .init = enter_scratch_folder, .fini = leave_scratch_folder);

enum { COUNT = 400, MANY = 12000 }; // the second is more than a chunk of a VTK array

static const char *const names[] = {"plain", "=1+1", "a, \"b\" <c> & 'd'", "two\nlines", "%20 é", "#1", "7"};

static particle_frame random_frame(void) {
    static prill_sphere spheres[MANY];
    static real3 forces[MANY];
    static double loads[MANY];
    static uint32_t contacts[MANY];
    for (uint32_t i = 0; i < MANY; i++) {
        double v[18];
        for (uint32_t k = 0; k < COUNT_OF(v); k++)
            v[k] = pow(10, (double)(i % 40) - 20) * random_normal((random_key){.seed = i}, k).values[0];
        spheres[i] = (prill_sphere){{v[0], v[1], v[2]},
                                    {v[3], v[4], v[5]},
                                    {v[6], v[7], v[8]},
                                    {v[9], v[10], v[11]},
                                    fabs(v[12]),
                                    fabs(v[13]),
                                    PRILL_MAX_ID - 3 * (MANY - 1 - i),
                                    i % COUNT_OF(names),
                                    i % 5 == 1};
        forces[i] = make3(v[14], v[15], v[16]);
        loads[i] = fabs(v[17]);
        contacts[i] = i % 13;
    }
    const prill_boundary p = PRILL_BOUNDARY_PERIODIC, w = PRILL_BOUNDARY_WALL;
    return (particle_frame){5000000000,       0.1,   false,   {{-1, 2, 0.5}, {3, 4, 8}, {{p, p}, {w, w}, {w, w}}, 0},
                            spheres,          COUNT, names,   COUNT_OF(names),
                            .forces = forces, loads, contacts};
}

// The frame lasts until the next one is read.
static const particle_frame *read_back(const char *path, int64_t index) {
    static particle_set set;
    static set_frame made;
    recording source;
    note_list notes = {0};
    prill_error error;
    set_frame_release(&made);
    cr_assert(!recording_open(&source, path, NULL, 0, &error) &&
                  !recording_read(&source, index, &set, &notes, &error) && !set_frame_make(&made, &set, 0, &error),
              "%s", error.message);
    cr_expect_eq(notes.count, 0, "%s", notes.items[0]);
    notes_release(&notes);
    recording_close(&source);
    return &made.frame;
}

static bool same3(real3 a, real3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// What each format holds is as the manual's table has it.
static void expect_round_trip(const particle_frame *frame, const char *format, const char *path) {
    const bool is_yade = strcmp(format, "yade") == 0, is_data = strcmp(format, "data") == 0;
    const bool has_box = !is_yade && strcmp(format, "csv") != 0;
    cr_assert_eq(frame_save(path, format, frame, NULL), PRILL_OK);
    const particle_frame *read = read_back(path, -1);
    cr_assert_eq(read->count, frame->count, "%s", path);
    cr_expect(!has_box || (same3(read->domain.min, frame->domain.min) && same3(read->domain.max, frame->domain.max)));
    if (has_box && !is_data) {
        cr_expect_arr_eq(read->domain.boundary, frame->domain.boundary, sizeof frame->domain.boundary, "%s", path);
        cr_expect(read->step == frame->step && (read->time == frame->time || strcmp(format, "dump") == 0), "%s", path);
    }
    size_t wrong = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const prill_sphere *a = &frame->spheres[i], *b = &read->spheres[i];
        wrong += !same3(a->position, b->position) || a->radius != b->radius;
        if (is_yade)
            continue;
        wrong += a->id != b->id || !same3(a->velocity, b->velocity) || !same3(a->spin, b->spin) ||
                 strcmp(names[a->material], read->materials[b->material]) != 0;
        wrong += fabs(b->mass - a->mass) > (is_data ? 0x1p-51 * a->mass : 0); // a quotient and a product
        wrong += !is_data && (!same3(a->acceleration, b->acceleration) || a->fixed != b->fixed ||
                              !same3(frame->forces[i], read->forces[i]) || frame->loads[i] != read->loads[i] ||
                              frame->contact_counts[i] != read->contact_counts[i]);
    }
    cr_expect_eq(wrong, 0, "%s", path);
}

static const char *const written[] = {"csv", "data", "dump", "xyz", "yade", "vtp"};

Test(convert, every_format_reads_back_the_same_by_its_extension_or_its_first_lines) {
    particle_frame frame = random_frame(), empty = frame;
    empty.count = 0;
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        expect_round_trip(&frame, written[i], formatted("a.%s", written[i]));
        expect_round_trip(&frame, written[i], formatted("%s.gz", written[i]));
        cr_expect_arr_eq(read_file(formatted("%s.gz", written[i])), "\x1f\x8b", 2);
        expect_round_trip(&empty, written[i], formatted("empty.%s.gz", written[i]));
    }
    frame.count = MANY;
    expect_round_trip(&frame, "vtp", "many.vtp");
}

Test(convert, a_number_has_fifteen_digits_wherever_those_read_back_the_same) {
    size_t wrong = 0;
    for (uint32_t i = 0; i < 40000; i++) {
        char text[32];
        const double drawn = pow(10, (double)(i % 61) - 30) * random_normal((random_key){.seed = i}, 0).values[0];
        snprintf(text, sizeof text, "%.*g", (int)(i % 17) + 1, drawn);
        const double value = strtod(text, NULL);
        snprintf(text, sizeof text, "%.15g", value);
        if (strtod(text, NULL) != value)
            snprintf(text, sizeof text, "%.17g", value);
        wrong += strcmp(number_format(value).text, text) != 0;
    }
    cr_expect_eq(wrong, 0);
}

Test(convert, a_decimal_comma_locale_changes_no_format) {
    const particle_frame frame = random_frame();
    use_comma_locale();
    for (size_t i = 0; i < COUNT_OF(written); i++)
        expect_round_trip(&frame, written[i], formatted("a.%s", written[i]));
}

Test(convert, a_vtp_file_cut_short_anywhere_in_its_spheres_is_refused) {
    particle_frame frame = random_frame();
    frame.count = 2;
    cr_assert_eq(frame_save("a.vtp", NULL, &frame, NULL), PRILL_OK);
    struct stat file;
    cr_assert_eq(stat("a.vtp", &file), 0);
    for (off_t size = file.st_size - 64; size > 0; size -= 13) { // the last 60 bytes are cells and closing tags
        cr_assert_eq(truncate("a.vtp", size), 0);
        expect_refused((scene_request){.source = "a.vtp"}, "a.vtp:");
    }
}

Test(convert, an_index_keeps_its_times_and_any_file_name) {
    series files = {0}, read = {0};
    cr_assert(!series_add(&files, 0.1 + 0.2, PART_CONTACTS, "a \"<&>\"\n.vtp", NULL) &&
              !pvd_save("a.pvd", &files, NULL));
    cr_assert(!pvd_load("a.pvd", &read, NULL) && read.count == 1);
    cr_expect(read.items->time == 0.1 + 0.2 && read.items->part == PART_CONTACTS);
    cr_expect_str_eq(read.items->file, files.items->file);
    series_release(&files);
    series_release(&read);
}

Test(convert, a_final_file_keeps_fixed_spheres_and_accelerations) {
    write_file("s.yaml", "dt: 0.5\nsteps: 2\nspheres:\n- {position: [0, 0, 0], radius: 1, fixed: true}\n"
                         "- {position: [9, 0, 0], radius: 1, acceleration: [0, 2, 0]}\n");
    const char *const paths[] = {"end.csv", "end.dump.gz", "end.xyz", "end.vtp"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        cr_assert_eq(PRILL("run", "s.yaml", "--backend", "reference", "--final", paths[i]).exit_code, 0);
        const loaded read = load((scene_request){.source = paths[i]});
        cr_expect(read.spheres[0].fixed && !read.spheres[1].fixed);
        expect_vector(read.spheres[1].acceleration, 0, 2, 0);
        expect_vector(read.spheres[1].position, 9, 1, 0);
    }
    cr_expect(!load((scene_request){"end.csv", SETTINGS("spheres[0].fixed=false")}).spheres[0].fixed);
}

Test(convert, types_keep_their_numbers_through_a_table_and_missing_masses_are_named) {
    write_file("in.txt", "2\nspecies x y z\n3 0 0 0\n1 5 0 0\n");
    expect_text(PRILL("convert", "in.txt", "a.csv", "--radius", "1").messages, "a density of 1000");
    cr_expect_str_empty(PRILL("convert", "in.txt", "a.csv", "--radius", "1", "--density", "2.5").messages);
    const outcome data = PRILL("convert", "a.csv", "-", "--to", "data");
    expect_text(data.output, "2 atoms\n3 atom types\n\n-1 6 xlo xhi\n");
    expect_text(data.output, "\n1 3 2 2.5 0 0 0\n2 1 2 2.5 5 0 0\n");
}

Test(convert, all_frames_go_to_a_trajectory_or_an_index_and_back) {
    write_file("in.xyz", "1\n\nA 1 0 0 1\n0\n\n2\n\nA 3 0 0 1\nB 4 0 0 1\n");
    expect_text(PRILL("convert", "in.xyz", "last.vtp").messages, "has 3 frames, and the last is taken");
    const outcome indexed = PRILL("convert", "in.xyz", "all.pvd", "--json");
    cr_expect_eq(json_field(json_result(indexed), "frames"), 3);
    cr_expect_str_eq(indexed.messages,
                     "prill: warning: in.xyz: the columns have no names, so they are read as species x y z radius\n");
    cr_expect_eq(PRILL("convert", "all.pvd", "all.dump.gz", "--frame", "all").exit_code, 0);
    cr_expect_eq(read_back("all.dump.gz", 0)->spheres[0].position.x, 1);
    cr_expect_eq(read_back("all.dump.gz", 1)->count, 0);
    cr_expect_eq(read_back("all.dump.gz", 2)->step, 2);
    const char *const piped[] = {"sh", "-c", "cat all.dump.gz | \"$0\" convert - - --to yade --frame 0", PRILL_PROGRAM,
                                 NULL};
    cr_expect_str_eq(finish_program(start_program(piped, NULL)).output, "#format x_y_z_r\n1\t0\t0\t1\n");
}

Test(convert, a_refusal_names_its_cause_and_leaves_an_older_file) {
    write_file("in.csv", "x,y,z,r\n0,0,0,1\n");
    write_file("bad.csv", "x,y,z,r\n0,0,0,-1\n");
    write_file("old.csv", "old");
    const char *const cases[][5] = {{"give --to", "in.csv", "out.foo"},
                                    {"only read", "in.csv", "out.xyzd"},
                                    {"needs IN OUT", "in.csv"},
                                    {"unexpected argument \"c\"", "a", "b", "c"},
                                    {"holds one frame", "in.csv", "old.csv", "--frame=all"},
                                    {"bad.csv:2:", "bad.csv", "old.csv"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const outcome run = PRILL("convert", cases[i][1], cases[i][2], cases[i][3]);
        cr_expect_eq(run.exit_code, 2);
        expect_text(run.messages, cases[i][0]);
    }
    cr_expect_str_eq(read_file("old.csv"), "old");
    cr_assert_eq(symlink("/dev/full", "full.csv.gz"), 0);
    cr_expect_eq(PRILL("convert", "in.csv", "full.csv.gz").exit_code, 3);
}
