// Input past a stated limit is refused by a program that has little memory and little processor time.
#include "support/folders.h"

#include <stdlib.h>

TestSuite(limits, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// AddressSanitizer reserves terabytes of addresses, so it is capped by its own option.
#ifdef __SANITIZE_ADDRESS__
#define CAPS "ulimit -t 60; export ASAN_OPTIONS=$ASAN_OPTIONS:max_allocation_size_mb=256"
#else
#define CAPS "ulimit -t 20; ulimit -d 262144"
#endif

// `making` is a shell command that prints the file, which may be "-".
static void expect_refusal(const char *making, const char *file, const char *message) {
    const char *script = formatted("{ %s; } %s (" CAPS "; exec \"$0\" check --backend reference %s)", making,
                                   strcmp(file, "-") == 0 ? "|" : formatted(">%s;", file), file);
    expect_exit(finish_program(start_program((const char *const[]){"sh", "-c", script, PRILL_PROGRAM, NULL}, NULL)), 2,
                message);
}

static void expect_text_refused(const char *text, const char *file, const char *message) {
    write_file("text", text);
    expect_refusal("cat text", file, message);
}

Test(limits, too_many_spheres) {
#define FILL "spheres: [{fill: {min: [0, 0, 0], max: [1, 1, 1]}, "
    expect_text_refused(FILL "radius: 1e-4, count: 100000001}]", "a.yaml", "from 0 to 100000000");
    expect_text_refused(FILL "radius: [1e-4, 2e-4], fraction: 0.5}]", "a.yaml", "more than the 100000000 spheres");
    write_file("a.csv", "x,y,z,r\n0,0,0,1\n");
    expect_text_refused("spheres: [{file: a.csv, box: {min: [0, 0, 0], max: [2, 2, 2]}, replicate: [500, 500, 401]}]",
                        "a.yaml", "more than the 100000000 spheres");
}

Test(limits, a_headers_count_allocates_nothing) {
    expect_text_refused("title\n99999999 atoms\nAtoms\n1 1 1 1 0 0 0\n", "a.data", "declares 99999999 atoms");
    expect_text_refused("ITEM: NUMBER OF ATOMS\n99999999\nITEM: ATOMS x y z radius\n0 0 0 1\n", "a.dump",
                        "declares 99999999 spheres");
    expect_text_refused("99999999\nx y z radius\n0 0 0 1\n", "a.xyz", "declares 99999999 spheres");
    expect_refusal("LC_ALL=C sed 's/NumberOfPoints=\"2\"/NumberOfPoints=\"99999999\"/' '" PRILL_SOURCE_DIR
                   "/tests/fuzz/inputs/vtk/spheres.vtp'",
                   "a.vtp", "cut short or damaged");
    expect_refusal("head -c 80 /dev/zero; printf '\\377\\377\\377\\177'", "a.stl", "counts 2147483647 triangles");
}

Test(limits, too_many_triangles) {
#define CORNERS "echo 'v 0 0 0'; echo 'v 1 0 0'; echo 'v 0 1 0'; "
    expect_refusal(CORNERS "yes 'f 1 2 3 1 2 3' | head -n 1000001", "a.obj", "more than 4000000 triangles");
    expect_refusal(CORNERS "printf f; yes ' 1' | head -n 10001 | tr -d '\\n'", "a.obj", "more than 10000 corners");
    expect_refusal(CORNERS "printf 'f \\\\\\r\\n'; yes '1 \\' | head -n 10001", "a.obj", "more than 10000 corners");
    expect_refusal("truncate -s 1025M a.stl", "a.stl", "at most 1 GiB");
}

Test(limits, a_line_or_a_cell_that_never_ends) {
    expect_refusal("yes | tr -d '\\n'", "-", "the line is longer than 1048576 bytes");
    expect_refusal("echo x,y,z,r; echo '0,0,0,1'; echo '\"'; yes", "-", "a quotation mark is never closed");
    expect_refusal("echo 'spheres: \"'; yes \"$(seq -s ' ' 200)\"", "-", "a value is longer than 4 MiB");
}

Test(limits, yaml_that_is_too_deep_or_too_wide) {
    expect_refusal("echo spheres:; yes ' ['", "-", "nested more than 32 deep");
    expect_refusal("echo spheres:; seq -f 'key%.0f: 1' 1e9", "-", "more than 4096 keys");
    expect_refusal("echo spheres:; seq -f '- &a%.0f 1' 1e9", "-", "more than 4096 anchors");
    expect_refusal("echo '# a scene'; seq -f '%%TAG !a%.0f! b' 1e5", "a.yaml", "more than 4096 %TAG directives");
}

Test(limits, aliases_that_double_and_double_again) {
    const char *text = "a0: &a0 1\n";
    for (int i = 0; i < 60; i++)
        text = formatted("%sa%d: &a%d [*a%d, *a%d]\n", text, i + 1, i + 1, i, i);
    expect_text_refused(text, "a.yaml", "aliases expand to more than 64 MiB");
}

Test(limits, gzip_that_expands_too_far) {
#define BLANKS "printf '%1000000s\\n' '' | gzip >blank; echo 1 | gzip; yes blank | head -n 1100 | xargs cat"
    expect_refusal(BLANKS, "a.xyz.gz", "expands to more than 200 times its size");
    if (is_long_run())
        expect_refusal(BLANKS, "-", "may expand to 1024 MiB");
}

Test(limits, too_many_of_a_worlds_parts) {
#define BOX "{min: [0, 0, 0], max: [9, 9, 9]}"
#define PLANE "{point: [0, 0, 0], normal: [0, 0, 1]}"
    expect_refusal("echo spheres:; echo materials:; seq -f '  m%.0f:' 65", "a.yaml", "at most 64 names");
    expect_refusal("echo x,y,z,r,material; seq -f '0,0,0,1,m%.0f' 65", "a.csv", "at most 64 materials");
    expect_refusal("echo spheres:; echo walls:; yes -- '- plane: " PLANE "' | head -n 1025", "a.yaml",
                   "at most 1024 walls");
    expect_refusal("echo spheres:; echo 'domain: " BOX "'; echo walls:; yes -- '- plane: " PLANE "' | head -n 1019",
                   "a.yaml", "at most 1024 walls");
    expect_refusal("echo spheres:; yes -- '- {emit: " BOX ", rate: 1, radius: 1}' | head -n 1025", "a.yaml",
                   "at most 1024 emitters");
    expect_refusal("echo spheres:; echo probes:; yes -- '- box: " BOX "' | head -n 1025", "a.yaml",
                   "at most 1024 probes");
    expect_text_refused(formatted("spheres:\nprobes: [{box: " BOX ", name: p%063d}]", 0), "a.yaml", "at most 63 bytes");
    expect_refusal("echo 'spheres: [{fill: " BOX
                   ", count: 1, radius: {sieve: ['; seq -f ' [%.0f, 1],' 65; echo ' ]}}]'",
                   "a.yaml", "1 to 64 rows");
}

Test(limits, an_id_that_is_too_great) {
    expect_text_refused("id,x,y,z,r\n2147483648,0,0,0,1\n", "a.csv", "2147483647");
    write_file("a.csv", "id,x,y,z,r\n2147483647,0,0,0,1\n");
    expect_text_refused("spheres: [{file: a.csv}, {position: [9, 0, 0], radius: 1}]", "a.yaml", "at most 2147483647");
}

Test(limits, a_rule_that_is_too_long) {
    expect_refusal("yes '// a comment' | head -c 1100000 >a.cl; echo spheres:; echo 'rules: [{source: a.cl}]'",
                   "a.yaml", "at most 1 MiB");
}

Test(limits, a_particle_file_that_is_too_wide_or_too_varied) {
    expect_refusal("echo x,y,z,r,type; seq -f '0,0,0,1,%.0f' 4097", "a.csv", "more than 4096 types");
    expect_refusal("printf 'title\\n4097 atoms\\nAtoms\\n'; seq 4097 | sed 's/.*/& & 1 1 0 0 0/'", "a.data",
                   "more than 4096 types");
    expect_text_refused("1\nProperties=pos:R:3:radius:R:1:q:R:2000\n0 0 0 1\n", "a.xyz", "more than 1024 columns");
    expect_refusal("printf 'ITEM: NUMBER OF ATOMS\\n1\\nITEM: ATOMS x y z radius '; seq -s ' ' -f 'c%.0f' 1021",
                   "a.dump", "more than 1024 columns");
}

Test(limits, a_table_that_begins_too_late_or_has_too_long_a_cell) {
    expect_refusal("yes title | head -n 1001; echo x,y,z,r; echo 0,0,0,1", "a.csv", "first 1000 lines");
    expect_refusal("echo x,y,z,r,material; echo '0,0,0,1,\"'; yes | head -c 1100000; echo '\"'", "a.csv",
                   "a quoted cell is longer than 1 MiB");
}
