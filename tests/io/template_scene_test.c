// A scene's `clumps`, the files that it names, and what `prill check` says of them.
#include "support/loaded.h"
#include "support/program.h"
#include "support/worlds.h"

TestSuite(template_scenes, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define TETRAHEDRON "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 0 0 6\nf 1 2 3\nf 1 2 4\nf 1 3 4\n"
#define LAST_FACE "f 2 3 4\n"
#define MOLECULE_HEAD "a pair\n\n2 atoms\n\nCoords\n\n"

static scene_request scene_with(const char *entry) {
    return (scene_request){.source = write_file("scene.yaml", formatted("clumps:\n  grain: %s\n", entry))};
}

static prill_template template_in(const loaded *result) {
    prill_template found = {.size = sizeof found};
    cr_assert(prill_world_template(result->contents.world, 0, &found));
    return found;
}

// It lasts until the next scene is loaded.
static prill_template template_from(const char *entry) {
    const loaded result = load(scene_with(entry));
    return template_in(&result);
}

static void expect_sample(const char *name, size_t count, double volume, real3 moments) {
    const prill_template found = template_from(formatted("{file: '%s'}", sample_path(formatted("clumps/%s", name))));
    cr_expect_eq(found.member_count, count);
    EXPECT_SHARE(found.volume, volume, 5e-5);
    for (int axis = 0; axis < 3; axis++)
        EXPECT_SHARE(found.moments[axis], along(moments, axis), 5e-5);
}

// The tetrahedron's four spheres only touch, and each is at a distance of √(3/8) from the middle.
Test(template_scenes, the_files_of_other_programs_give_their_known_figures) {
    expect_sample("deme_3_clump.csv", 3, 5.5893, make3(2.6031, 2.9283, 3.9910));
    expect_sample("deme_ellipsoid_2_1_1.csv", 5, 8.06766, make3(2.94736, 8.74744, 8.74744));
    expect_sample("liggghts_stone1.multisphere", 50, 18406, make3(1.5891e6, 2.9354e6, 3.7840e6));
    const double volume = 4 * M_PI / 6, moment = volume * (0.4 / 4 + 2.0 / 3 * 3 / 8);
    expect_sample("lammps_tetra.mol", 4, volume, make3(moment, moment, moment));
    const prill_template found =
        template_from(formatted("{file: '%s'}", sample_path("clumps/mercury_rattleback_spheres.txt")));
    cr_expect_eq(found.member_count, 500);
    expect_vector(found.members[0].centre, 134.196302, 88.951657, -0.299680);
    cr_expect_eq(found.members[0].radius, 4.601245);
}

Test(template_scenes, thirty_spheres_cover_nearly_half_of_the_rattleback_and_more_cover_more) {
    double covered = 0.45;
    for (int count = 30; count <= 120; count *= 2) {
        const prill_template found =
            template_from(formatted("{mesh: '%s', count: %d}", sample_path("clumps/mercury_rattleback.stl"), count));
        cr_expect_gt(found.coverage, covered);
        covered = found.coverage;
    }
}

Test(template_scenes, every_way_of_writing_a_pair_gives_the_same_members) {
    static const char *const texts[] = {
        "1 2 3 0.5\n1.5 2 3 0.25",
        "# a pair\r\n1, 2, 3,  0.5\r\n\r\n1.5, 2, 3,  0.25\r\n# volume = 1",
        "R;X;Y;Z\n0,5;1;2;3\n0,25;1,5;2;3\n",
        "x,y,z,diameter\n1,2,3,1\n1.5,2,3,0.5\n",
        MOLECULE_HEAD "2 1.5 2 3\n1 1 2 3 # the larger\n\nTypes\n\n1 1\n2 1\n\nDiameters\n\n1 1\n2 0.5\n",
        "2 ATOMS\r\n0 bonds\r\ndiameters\r\n1 1\r\n2\t0.5\r\ncoords\r\n1 1 2 3\r\n2 1.5 2 3",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_file("pair.txt", texts[i]);
        const loaded result = load(scene_with("{file: pair.txt, scale: 2}"));
        const prill_template found = template_in(&result);
        cr_assert_eq(found.member_count, 2, "%s", texts[i]);
        expect_vector(found.members[0].centre, 2, 4, 6);
        expect_vector(found.members[1].centre, 3, 4, 6);
        cr_expect(found.members[0].radius == 1 && found.members[1].radius == 0.5, "%s", texts[i]);
        cr_expect_eq(result.contents.notes.count, 0, "%s", texts[i]);
    }
}

Test(template_scenes, what_a_molecule_has_besides_is_named) {
    write_file("pair.mol", MOLECULE_HEAD "1 0 0 0\n2 1 0 0\nTypes\n1 1\n2 2\nMasses\n1 3\n2 3\nCharges\n1 1\n2 -1\n");
    const loaded result = load((scene_request){.source = "pair.mol"});
    EXPECT_SHARE(template_in(&result).volume, M_PI / 3, 1e-12);
    expect_note(&result, "each diameter is 1");
    expect_note(&result, "not used: Types, Charges");
    expect_note(&result, "pair.mol:12: the file's masses are not used");
}

Test(template_scenes, a_faulty_file_is_refused_at_its_line) {
    static const char *const cases[][2] = {
        {"x,y,z,r\n", ":1: the template is empty"},
        {"0 0 0\n1 0 0\n", ":1: the table has no radius"},
        {"0 0 0 1\n1 0 0 0\n", ":2: the radius must be positive"},
        {MOLECULE_HEAD "1 0 0 0\n", ":5: the section Coords has no row for atom 2"},
        {MOLECULE_HEAD "1 0 0 0\n1 1 0 0\n", ":8: atom 1 already has a row"},
        {MOLECULE_HEAD "1 0 0 0\n3 1 0 0\n", ":8: the id must be from 1 to 2"},
        {MOLECULE_HEAD "1 0 0 0\n2 1 0\n", ":8: a row of Coords must be"},
        {MOLECULE_HEAD "1 0 0 0\n2 1 0 0\nDiameters\n1 1\n", ":9: the section Diameters has no row for atom 2"},
        {MOLECULE_HEAD "1 0 0 0\n2 1 0 0\nDiameter\n1 1\n", ":9: unknown section"},
        {MOLECULE_HEAD "1 0 0 0\n2 1 0 0\n3 atoms\n", ":9: the atoms were counted on line 3"},
        {"many\n10001 atoms\nCoords\n", ":2: a template has from 1 to 10000 spheres"},
        {"none\nCoords\n1 0 0 0\n", ":2: the header has no line"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("bad.txt", cases[i][0]);
        expect_refused(scene_with("{file: bad.txt}"), formatted("scene.yaml:2: bad.txt%s", cases[i][1]));
    }
    FILE *file = fopen("many.txt", "w");
    for (unsigned i = 0; i <= PRILL_MAX_MEMBERS; i++)
        fprintf(file, "%u 0 0 1\n", i);
    fclose(file);
    expect_refused(scene_with("{file: many.txt}"), "many.txt:10001: a template has at most 10000 spheres");
}

Test(template_scenes, a_faulty_template_is_refused_at_its_line) {
    write_file("open.obj", TETRAHEDRON);
    write_file("closed.obj", TETRAHEDRON LAST_FACE);
    static const char *const cases[][2] = {
        {"{}", "the template \"grain\": it is empty"},
        {"{mesh: closed.obj}", "the template \"grain\": it is empty"},
        {"{spheres: []}", "spheres must be a list of 1 to 10000"},
        {"{spheres: [[0, 0, 0, -1]]}", "a sphere's radius must be positive"},
        {"{mesh: open.obj, count: 3}", "the template \"grain\": its mesh is open"},
        {"{mesh: closed.obj, count: 10001}", "count must be a whole number from 1 to 10000"},
        {"{mesh: closed.obj, spheres: [[50, 0, 0, 1]]}", "the template \"grain\": its spheres cover none"},
        {"{count: 3}", "count is how many spheres to fit"},
        {"{spheres: [[0, 0, 0, 1]], file: more.csv}", "give \"spheres\" or \"file\", not both"},
        {"{spheres: [[0, 0, 0, 1]], mass: 1, inertia: [0, 0, 0]}", "no body has this inertia"},
        {"{spheres: [[0, 0, 0, 1]], mass: 1, inertia: [1, 1, 3]}", "the template \"grain\": its inertia has the"},
        {"{spheres: [[0, 0, 0, 1]]}\nsolver: impulse", "the impulse solver lacks clumps; give solver: force"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(scene_with(cases[i][0]), formatted("scene.yaml:2: %s", cases[i][1]));
}

// The tetrahedron has sides of 3 along the axes once it is scaled.
Test(template_scenes, check_describes_each_template) {
    write_file("closed.obj", TETRAHEDRON LAST_FACE);
    write_file("scene.yaml", "clumps:\n"
                             "  corner: {mesh: closed.obj, spheres: [[1, 1, 1, 1]], scale: 0.5}\n"
                             "  top: {spheres: [[0, 0, 0, 1]], mass: 2, inertia: [4, 2, 3]}\n");
    const json_t *list = json_object_get(json_result(PRILL("check", "scene.yaml", "--json")), "clump_templates");
    cr_assert_eq(json_array_size(list), 2);
    const double ball = 4 * M_PI / 3;
    const double wanted[2][4] = {{4.5, 243.0 / 96, 243.0 / 96, 243.0 / 60}, {ball, ball, 1.5 * ball, 2 * ball}};
    for (size_t t = 0; t < 2; t++) {
        const json_t *entry = json_array_get(list, t), *moments = json_object_get(entry, "moments");
        cr_expect_str_eq(json_string_value(json_object_get(entry, "name")), t ? "top" : "corner");
        EXPECT_SHARE(json_field(entry, "volume"), wanted[t][0], 1e-12);
        for (size_t k = 0; k < 3; k++)
            EXPECT_SHARE(json_number_value(json_array_get(moments, k)), wanted[t][k + 1], 1e-12);
    }
    EXPECT_NEAR(json_field(json_array_get(list, 0), "coverage"), ball / 8 / 4.5, 2e-3);
    cr_expect(json_is_null(json_object_get(json_array_get(list, 1), "coverage")));
    const char *text = PRILL("check", "scene.yaml").output;
    expect_text(text, "\"corner\": 1 sphere, volume 4.5, moments 2.53125, 2.53125 and 4.05 at density 1; covers 11.");
}

Test(template_scenes, a_view_has_the_templates_in_a_row_or_the_one_that_is_named) {
    write_file("closed.obj", TETRAHEDRON LAST_FACE);
    const char *templates = "clumps:\n"
                            "  pill: {spheres: [[0, 0, 0, 1], [1, 0, 0, 1]]}\n"
                            "  corner: {mesh: closed.obj, spheres: [[1, 1, 1, 1]]}\n";
    loaded result = load((scene_request){.source = write_file("only.yaml", templates), .is_viewed = true});
    cr_assert_eq(result.count, 3);
    cr_expect_gt(result.spheres[2].position.x - 1, 2);

    write_file("whole.yaml", formatted("%ssolver: force\nspheres: [{position: [9, 9, 9], radius: 3}]\n", templates));
    result = load((scene_request){.source = "whole.yaml", .is_viewed = true, .shown_template = "corner"});
    cr_assert_eq(result.count, 1);
    expect_vector(result.spheres[0].position, 1, 1, 1);
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(result.contents.world, &survey, &last_error));
    expect_vector(survey.mesh_max, 6, 6, 6);
    expect_refused((scene_request){.source = "whole.yaml", .shown_template = "pil"}, "it has pill, corner");
}
