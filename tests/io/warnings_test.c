// Warnings for values that have no effect, and for spheres that start inside a wall.
#include "support/folders.h"
#include "support/loaded.h"

TestSuite(warnings, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define FLOOR "plane: {point: [0, 0, 0], normal: [0, 0, 1]}"
#define TWO "spheres: [{position: [0, 0, 1], radius: 0.5}, {position: [0, 0, 3], radius: 0.5}]\n"
#define ON_STEEL "walls: [{" FLOOR ", material: steel}]\n" TWO
#define HOOKE "solver: force\ncontact: {law: hooke, stiffness: 1}\n"
#define TUBE "cylinder: {point: [0, 0], radius: 9, length: 1}"

static const char *warnings_of(scene_request request) {
    const loaded read = load(request);
    prill_survey survey = {.size = sizeof survey};
    prill_error error;
    const char *all = "", *next;
    for (size_t i = 0; i < read.contents.notes.count; i++)
        all = formatted("%s%s\n", all, read.contents.notes.items[i]);
    if (!strstr(read_file(request.source), "rules")) // to time a rule is to compile it
        cr_assert_eq(prill_world_survey(read.contents.world, &survey, &error), PRILL_OK, "%s", error.message);
    for (size_t i = 0; (next = prill_world_warning(read.contents.world, i)); i++)
        all = formatted("%s%s\n", all, next);
    return all;
}

// Each case is a scene and a part of its only warning, which is null if it should have none.
static void expect_warnings(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *all = warnings_of((scene_request){.source = write_file("s.yaml", cases[i][0])});
        cr_expect(cases[i][1] ? strstr(all, cases[i][1]) && !strchr(all, '\n')[1] : !*all, "%s\nwarns: %s", cases[i][0],
                  all);
    }
}

Test(warnings, a_coefficient_that_the_solver_or_the_law_does_not_read) {
    const char *const cases[][2] = {
        {TWO "materials:\n  a:\n    young: 1", "s.yaml:4: young has no effect under the impulse solver"},
        {TWO "materials: {a: {poisson: 0.2}}", "s.yaml:2: poisson has no effect under the impulse solver"},
        {TWO "pairs: [{between: [default, default], damping: 1}]", "s.yaml:2: damping has no effect under the impulse"},
        {TWO "contact: {law: hooke, stiffness: 1}", "s.yaml:2: contact has no effect without solver: force"},
        {TWO "solver: impulse\nmaterials: {a: {young: 1}}", NULL},
        {TWO "solver: force\nmaterials: {a: {young: 1, stiffness: 1}}",
         "3: stiffness has no effect under the contact law hertz"},
        {TWO HOOKE "materials: {a: {young: 1}}", "4: young has no effect under the contact law hooke"},
        {TWO HOOKE "materials: {a: {viscosity: 1}}", "4: viscosity has no effect under the contact law hooke"},
        {TWO "solver: force\ncontact: {law: volume, stiffness: 1}\nmaterials: {a: {friction: 1}}",
         "4: friction has no"},
        {TWO HOOKE "materials: {a: {restitution: 0.3, damping: 1}}", "4: restitution has no effect on any contact"},
        {TWO HOOKE "materials: {a: {friction: 0, tangential_damping: 1}}", "there is no friction"},
        {TWO HOOKE "materials: {a: {stiffness: 2}}", "3: stiffness has no effect, since every material has its own"},
        {TWO HOOKE "materials: {a: {restitution: 0.3, tangential_stiffness: 1, rolling_friction: 0.1}}", NULL},
        {ON_STEEL "solver: force\nmaterials: {a: {young: 1}, steel: {young: rigid, poisson: 0.2}}",
         "4: poisson has no"},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, a_material_or_a_pair_that_no_contact_uses) {
    const char *const cases[][2] = {
        {TWO "materials: {a: , steel: {friction: 1}}", "s.yaml:2: steel has no effect, since no sphere or wall"},
        {ON_STEEL "materials: {a: , steel: {density: 7800}}", "3: density has no effect, since only walls"},
        {ON_STEEL "materials: {a: , steel: {rolling_friction: 1}}", "with \"a\", that material's is 0"},
        {ON_STEEL "materials: {a: {rolling_friction: 0.1}, steel: {rolling_friction: 1}}", NULL},
        {ON_STEEL HOOKE "materials: {a: , steel: {damping: 1}}", "leaves it to its default"},
        {ON_STEEL "materials: {a: {friction: 1}, steel: {friction: 1}}\npairs: [{between: [steel, a], friction: 2}]",
         "3: friction has no effect on any contact: with \"a\", an entry of pairs"},
        {ON_STEEL "materials: {a: , steel: }\npairs: [{between: [steel, steel], friction: 2}]", "4: this entry has no"},
        {TWO "materials: {a: }\npairs:\n- {between: [a, a], friction: 2}\n- {between: [a, a], friction: 1}",
         "4: friction has no effect, since a later entry"},
        {"materials: {a: {density: 3}}\nspheres: [{position: [0, 0, 0], radius: 1, mass: 1}]", "1: density has no"},
        {"materials: {a: {density: 3}}\nspheres: [{emit: {min: [0, 0, 0], max: [9, 9, 9]}, radius: 1, rate: 1}]", NULL},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, a_rule_that_never_acts) {
    write_file("r.cl", "float3 rule(const prill_pair pair, const float time) { return -pull * pair.normal; }");
#define RULE "materials: {a: , steel: }\nrules: [{source: r.cl, "
    const char *const cases[][2] = {
        {ON_STEEL RULE "between: [a, steel], parameters: {pull: 1}}]",
         "4: this entry has no effect, since no sphere is of \"steel\""},
        {ON_STEEL RULE "between: [a, a], parameters: {pull: 1}}]", NULL},
        {ON_STEEL RULE "parameters: {pull: 1, pul: 2}}]", "4: pul has no effect, since r.cl does not use it"},
        {"spheres: [{position: [0, 0, 0], radius: 1}]\nrules: [{source: r.cl, parameters: {pull: 1}}]",
         "only one sphere"},
        {"spheres: [{position: [0, 0, 0], radius: 1, fixed: true}, {position: [0, 0, 2], radius: 1, material: "
         "steel}]\n" RULE "between: [a, steel], symmetric: false, parameters: {pull: 1}}]",
         "are all fixed"},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, other_keys_that_change_nothing) {
    write_file("t.csv", "x,y,z,radius,material\n0,0,0,1,a\n");
    const char *const cases[][2] = {
        {"spheres:\n- {position: [0, 0, 0], radius: 1, fixed: true, spin: [0, 0, 1]}", "2: spin has no effect"},
        {"spheres:\n- {position: [0, 0, 0], radius: 1, fixed: true, velocity: [0, 0, 0]}", NULL},
        {"spheres:\n- {fill: {min: [0, 0, 0], max: [9, 9, 9]}, count: 2, radius: 1, fixed: true, random_speed: 1}",
         "2: random_speed has no"},
        {"gravity: [0, 0, -1]\nspheres: [{position: [0, 0, 0], radius: 1, fixed: true}]", "1: gravity has no effect"},
        {TWO "seed: 2", "2: seed has no effect"},
        {TWO "domain: {min: [-9, -9, -9], max: [9, 9, 9], boundary: periodic, material: default}",
         "2: material has no"},
        {TWO "walls: [{" FLOOR ", oscillate: {direction: [0, 0, 1], amplitude: 1, hertz: 0}}]", "2: oscillate has no"},
        {TWO "view: {colour: material, range: [0, 1]}", "2: range has no effect"},
        {"dimensions: 2\nspheres: [{position: [0, 0], radius: 1}]\nwalls: [{" TUBE "}]", "3: length has no effect"},
        {"dimensions: 2\nspheres: [{fill: {" TUBE "}, count: 2, radius: 1}]", "2: length has no effect"},
        {"dimensions: 2\nspheres: [{position: [1, 1], radius: 1}]\ndomain: {min: [0, 0], max: [9, 9], boundary: [wall, "
         "wall, open]}",
         "3: boundary has no effect along z"},
        {"materials: {a: }\nspheres: [{file: t.csv, material: a}]", "2: material has no effect"},
        {"materials: {b: }\nspheres: [{file: t.csv, material: b}]", NULL},
        {"materials: {a: }\nspheres: [{file: t.csv, renumber: true}]", "2: renumber has no effect"},
        {"materials: {a: }\nspheres: [{file: t.csv, fixed: true, fixed_types: [a]}]", "2: fixed_types has no effect"},
        {"materials: {a: }\nspheres: [{file: t.csv, box: {min: [-1, -1, -1], max: [1, 1, 1]}}]",
         "2: box has no effect"},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, settings_and_options_that_change_nothing) {
    write_file("s.yaml", TWO "dt: 1\nsteps: 1");
    expect_text(warnings_of((scene_request){.source = "s.yaml", SETTINGS("seed=3")}),
                "--set seed=3: seed has no effect");
    expect_text(warnings_of((scene_request){.source = "s.yaml", .radius = 1}), "--radius has no effect");
    expect_exit(PRILL("run", "s.yaml", "--backend=reference", "--set=output.every=1"), 0,
                "no effect on a run without --out");
}

Test(warnings, one_mistake_in_many_entries_is_counted) {
    const char *text = "spheres:\n";
    for (int i = 0; i < 50; i++)
        text = formatted("%s- {position: [%d, 0, 0], radius: 0.5, fixed: true, spin: [0, 0, 1]}\n", text, i);
    expect_text(warnings_of((scene_request){.source = write_file("s.yaml", text)}),
                "\n30 more values have no effect\n");
}

Test(warnings, the_built_in_scenes_have_none) {
    const char *const names[] = {"default", "gas", "pile", "bed"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_str_empty(PRILL("check", names[i]).messages);
}

// The piston goes 0.005, which is a quarter of the diameter, and the new scene puts it back.
Test(warnings, a_new_scene_that_disagrees_with_its_checkpoint) {
#define PISTON(density, height)                                                                                        \
    "solver: force\ntime: 0.1\ngravity: [0, 0, -9.81]\nmaterials: {g: {density: " #density ", young: 1e7}}\n"          \
    "walls: [{name: piston, plane: {point: [0, 0, " #height "], normal: [0, 0, 1]}, velocity: [0, 0, -0.05]}]\n"
#define SAVED "spheres: [{file: a/checkpoint.h5}]"
    write_file("a.yaml", PISTON(2500, 0) "spheres: [{position: [0, 0, 0.01], radius: 0.01, velocity: [0, 0, -0.05]}]");
    cr_expect_str_eq(json_string_value(json_object_get(
                         json_result(PRILL("run", "a.yaml", "--backend=reference", "--out=a", "--json")), "solver")),
                     "force");
    const char *const cases[][2] = {
        {PISTON(2500, 0) SAVED,
         "1 sphere starts inside the wall \"piston\", and will be pushed out along its normal; sphere 1 is 25"},
        {PISTON(2500, -0.005) SAVED, NULL},
        {PISTON(3000, -0.005) SAVED,
         "s.yaml:4: density has no effect, since every sphere of this material has its own mass"},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

// With a stiffness of 10, each unit of weight presses a contact by a tenth of the diameter.
Test(warnings, a_sphere_inside_a_wall_but_not_one_that_rests_on_it) {
    write_file("m.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
    write_file("t.csv", "x,y,z,radius\n0,0,0.45,0.5\n2,0,0.4,0.5\n4,0,0.5,0.5\n");
#define AT(z) "{position: [0, 0, " #z "], radius: 0.5, mass: 1}"
#define SOFT(stiffness) "gravity: [0, 0, -1]\nsolver: force\ncontact: {law: hooke, stiffness: " #stiffness "}\n"
    const char *const cases[][2] = {
        {"spheres: [" AT(0.45) "]", "sphere 1 is 5% of its diameter deep"},
        {"spheres: [{file: t.csv}]", "2 spheres start inside the wall \"wall1\""},
        {"spheres: [" AT(0.5) "]", NULL},
        {"spheres: [" AT(0.48) "]", NULL},
        {"spheres: [{position: [0, 0, 0.1], radius: 0.5, fixed: true}]", NULL},
        {SOFT(10) "spheres: [" AT(0.4) "]", NULL},
        {SOFT(20) "spheres: [" AT(0.35) ", " AT(1.25) ", " AT(2.2) "]", NULL},
        {SOFT(1e4) "spheres: [" AT(0.4) "]", "sphere 1 is 10% of its diameter deep"},
        {SOFT(1e7) "spheres: [" AT(0.49) "]", "sphere 1 is 1% of its diameter deep"},
        {SOFT(1e7) "spheres: [" AT(0.499999) "]", NULL},
    };
    const char *const walls[] = {FLOOR, "mesh: m.obj", "cylinder: {point: [0, 0, 9], axis: [1, 0, 0], radius: 9}"};
    for (size_t w = 0; w < COUNT_OF(walls); w++)
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            expect_warnings(
                (const char *const[][2]){{formatted("walls: [{%s}]\n%s", walls[w], cases[i][0]), cases[i][1]}}, 1);
}
