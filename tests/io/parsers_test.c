// The fuzzer's seeds, and the inputs with which it once found faults.
#include "base/memory.h"
#include "support/parsers.h"
#include "support/scratch.h"

#include <glob.h>
#include <string.h>

TestSuite(parsers, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(parsers, every_seed_is_read) {
    glob_t found;
    cr_assert_eq(glob(PARSER_INPUTS "/*.*", 0, NULL, &found), 0);
    cr_assert_eq(glob(PARSER_INPUTS "/*/*.*", GLOB_APPEND, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        prill_error error = {""};
        if (!strstr(*path, "/fault-") && !strstr(*path, "/pull.cl"))
            cr_expect_eq(parse_and_use(*path, &error), PRILL_OK, "%s: %s", *path, error.message);
    }
    globfree(&found);
}

static void expect_read_or_refused(const char *name, const char *text) {
    prill_error error = {""};
    const prill_status status = parse_and_use(write_file(name, text), &error);
    cr_expect(status == PRILL_OK || (status == PRILL_BAD_INPUT && *error.message), "status %d, \"%s\", from:\n%s",
              status, error.message, text);
}

// Under the sanitizers this finds a number that is used as a size or an index before it has been checked.
static void try_extremes(const char *name) {
    static const char *const extremes[] = {"0", "-1", "1e-300", "4294967296", "1e300", "-1.7e308", "nan"};
    const char *text = read_file(formatted(PARSER_INPUTS "/%s", name));
    for (const char *start = text, *end; *(start += strcspn(start, "0123456789")); start = end) {
        end = start + strspn(start, "0123456789.eE+-");
        for (size_t i = 0; i < COUNT_OF(extremes); i++)
            expect_read_or_refused(basename(name), formatted("%.*s%s%s", (int)(start - text), text, extremes[i], end));
    }
}

Test(parsers, any_number_of_a_table_may_be_extreme) {
    static const char *const names[] = {"tables/named.csv",
                                        "tables/driven.csv",
                                        "tables/all.pairs",
                                        "spheres.data",
                                        "atomic.data",
                                        "frames.dump",
                                        "xyz/extended.xyz",
                                        "xyz/flat.xyz",
                                        "periodic.yade",
                                        "results.json",
                                        "labelled.data",
                                        "edges.dump",
                                        "xyz/momenta.xyz",
                                        "frames.mercury",
                                        "vtk/spheres.vtk",
                                        "vtk/mesh.vtk",
                                        "vtk/text.vtp",
                                        "clumps/bent.mol",
                                        "clumps/pebble.multisphere"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        try_extremes(names[i]);
}

Test(parsers, any_number_of_a_box_may_be_extreme) {
    try_extremes("box.yaml");
}

Test(parsers, any_number_of_a_fill_or_an_emitter_may_be_extreme) {
    try_extremes("sources.yaml");
}

Test(parsers, any_number_of_a_wall_may_be_extreme) {
    try_extremes("walls.yaml");
}
