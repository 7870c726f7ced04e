// Scenes as people type them, and names that mean something to a spreadsheet, to XML, to a compiler or to a shell.
#include "base/memory.h"
#include "prill/rule.h"
#include "support/folders.h"
#include "support/loaded.h"

#include <stdlib.h>
#include <sys/stat.h>

TestSuite(text, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define RUN(...) PRILL("run", __VA_ARGS__, "--backend", "reference", "--json")
#define AWKWARD "=a \"b\", <c> & %s%n \\ é"

Test(text, a_scene_gives_one_result_however_it_is_typed_and_wherever_it_lies) {
    write_file("grains.csv", "x,y,z,radius\n0,0,0,0.5\n0.99,0,0,0.5\n");
    const char *expected = hash_of(RUN(write_file("plain.yaml", "solver: force\ndt: 0.0001\nsteps: 20\n"
                                                                "materials: {glass: {young: 10000000}}\n"
                                                                "spheres: [{file: grains.csv}]\n")));
    cr_assert_eq(mkdir("Mes données (2)", 0777), 0);
    write_file("Mes données (2)/grès fin.csv", "\xEF\xBB\xBFX;Y;Z;Radius\r\n0;0;0;5,0E-1\r\n9,9e-1;0;0;0,5\r\n\r\n");
    static const char *const typed[] = {
        "\xEF\xBB\xBF# Essai\r\n---\r\nsolver: force  \r\ndt: 1e-4 # s\r\n\r\nsteps: 2e1\r\nmaterials:\r\n"
        "    glass:\r\n        young: 1e7\r\nspheres:\r\n- file: grès fin.csv",
        "solver: 'force'\rdt: .0001\rsteps: +20.0\rmaterials: {glass: {young: 1.0E+7,},}\r"
        "spheres:\r  - {file: \"./grès fin.csv\"}\r...\r",
        "{\"solver\": \"force\", \"dt\": 1.0E-4, \"steps\": 20, \"materials\": {\"glass\": {\"young\": \"1e+07\"}},\n"
        " \"spheres\": [{\"file\": \"gr\\u00e8s fin.csv\"}]}\n",
    };
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        cr_expect_str_eq(hash_of(RUN(write_file("Mes données (2)/Scène 1.YAML", typed[i]))), expected, "%zu", i);
}

static void write_awkward_scene(void) {
    write_file("a.yaml", "dt: 0.01\nsteps: 2\nmaterials: {'" AWKWARD "': {}}\n"
                         "walls: [{name: '" AWKWARD "', plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
                         "probes: [{name: '" AWKWARD "', plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
                         "spheres: [{position: [0, 0, 2], radius: 1}]\n");
}

Test(text, names_stay_text_in_all_that_a_run_writes) {
    write_awkward_scene();
    const json_t *printed = json_result(RUN("a.yaml", "--out", AWKWARD, "--final", AWKWARD ".csv"));
    cr_expect_not_null(json_object_get(json_object_get(printed, "wall_forces"), AWKWARD));
    json_t *saved = json_load_file(AWKWARD "/summary.json", 0, NULL);
    cr_expect_not_null(json_object_get(json_object_get(saved, "wall_forces"), AWKWARD));
    json_decref(saved);

    // Quoted as RFC 4180 says, with an apostrophe so that no spreadsheet takes it for a formula.
#define AS_CELL(suffix) ",\"'=a \"\"b\"\", <c> & %s%n \\ é" suffix "\""
    expect_text(read_file(AWKWARD "/stats.csv"), AS_CELL("_crossed") AS_CELL("_fx"));
    expect_text(read_file(AWKWARD ".csv"), AS_CELL("") "\n");

    const char *const written[] = {AWKWARD ".csv", AWKWARD "/frames/spheres_000000002.vtp", AWKWARD "/checkpoint.h5"};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        const loaded read = load((scene_request){.source = written[i]});
        cr_expect_str_eq(material_of(&read, 0), AWKWARD, "%s", written[i]);
    }
}

Test(text, a_name_stays_text_in_a_message) {
    write_awkward_scene();
    expect_exit(RUN("a.yaml", "--set", "spheres[0].material='" AWKWARD "2'"), 2, AWKWARD "2");
    expect_exit(RUN(AWKWARD ".yaml"), 2, AWKWARD ".yaml");
}

// The name goes into a #line directive, where a quote, a backslash, a trigraph or a line break could end it.
Test(text, a_rules_file_name_stays_text_in_kernel_source) {
    prill_rule_def def = prill_default_rule_def();
    def.name = "\"\n#error ?\?/" AWKWARD "\\";
    def.source = "float3 rule(const prill_pair pair, const float time) { return pair.normal; }";
    prill_rule *rule;
    prill_error error;
    prill_vec3 force;
    cr_assert_eq(prill_rule_create(&def, &rule, &error), PRILL_OK, "%s", error.message);
    const prill_sphere to = {.position.x = 1, .radius = 1, .mass = 1, .id = 1}, by = {.radius = 1, .mass = 1, .id = 2};
    cr_assert_eq(prill_rule_force(rule, &to, &by, 0, &force, &error), PRILL_OK, "%s", error.message);
    expect_vector(force, 1, 0, 0);
    prill_rule_destroy(rule);
}

#ifdef PRILL_HAS_VIEWER
// To ffmpeg a leading dash is an option, a colon ends a protocol, and %d numbers a series of files.
Test(text, a_videos_name_stays_text_in_ffmpegs_arguments) {
    write_awkward_scene();
    const char *name = "-y pipe:1 %d $HOME" AWKWARD ".mp4";
    json_result(PRILL("view", "a.yaml", "--backend", "reference", "--size", "16x16", "--frames", "2", "--json",
                      formatted("--video=%s", name)));
    const file_bytes video = bytes_of(name);
    cr_expect(video.count > 8 && memcmp(video.bytes + 4, "ftyp", 4) == 0);
    free(video.bytes);
    cr_expect_eq(count_files("*.mp4*"), 1);
}
#endif
