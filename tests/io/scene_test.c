#include "support/loaded.h"

#include <math.h>
#include <sys/stat.h>

TestSuite(scene, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define BALL "spheres:\n  - {position: [0, 0, 1], radius: 0.5}\n"
#define TWO_MATERIALS "materials: {glass: {density: 3, friction: 0.25}, steel: {friction: 1, young: rigid}}\n"
#define TWO_ATOMS                                                                                                      \
    "title\n2 atoms\n2 atom types\n0 10 xlo xhi\n0 20 ylo yhi\n0 30 zlo zhi\nAtoms\n"                                  \
    "1 1 2 3 1 2 3\n5 2 2 3 6 7 8\nVelocities\n1 1 0 0 0 0 0\n5 0 0 0 0 0 0\n"

static scene_request yaml(const char *text) {
    return (scene_request){.source = write_file("s.yaml", text)};
}

static prill_surface pair_of(const loaded *read, uint32_t first, uint32_t second) {
    prill_surface surface = prill_default_surface();
    cr_assert_eq(prill_world_get_pair(read->contents.world, first, second, &surface, NULL), PRILL_OK);
    return surface;
}

static const char *wall_names(const loaded *read) {
    const char *names = "";
    prill_wall_state wall = {.size = sizeof wall};
    for (size_t i = 0; prill_world_wall(read->contents.world, i, &wall); i++)
        names = formatted("%s%s ", names, wall.name);
    return names;
}

static void step(loaded *read, uint64_t steps) {
    prill_error error;
    cr_assert_eq(prill_world_step(read->contents.world, steps, &error), PRILL_OK, "%s", error.message);
    cr_assert_eq(prill_world_spheres(read->contents.world, &read->spheres, &read->count, NULL), PRILL_OK);
}

static void expect_a_whole_scene(void) {
    loaded read = load(yaml("\xEF\xBB\xBFprill: 1\r\nsolver: impulse\r\ndt: 0.125\r\ntime: 2.5\ngravity: [0, 0, -2]\n"
                            "domain: {min: [-50, -50, -50], max: [50, 50, 50], material: steel,\n"
                            "         boundary: [periodic, open, [wall, none]]}\n" TWO_MATERIALS
                            "pairs: [{between: [steel, glass], restitution: 0.75}]\n"
                            "walls:\n"
                            "  - {plane: {point: [0, 0, 40], normal: [0, 0, -1]}}\n"
                            "  - {name: lid, plane: {point: [0, 0, 45], normal: [0, 0, -1]}, material: steel}\n"
                            "spheres:\n"
                            "  - {position: [1, 2, 3], radius: 1.0E+0, velocity: [1, 0, 0], spin: [0, 4, 0],\n"
                            "     acceleration: [0, 6, 0]}\n"
                            "  - {position: [9, 9, 9], radius: 1, mass: 2.5, material: steel, fixed: true}\n"));
    cr_expect(read.contents.time == 2.5 && isnan(read.contents.steps));
    cr_expect_str_eq(wall_names(&read), "zmin wall1 lid ");
    cr_expect(pair_of(&read, 0, 1).restitution == 0.75 && pair_of(&read, 0, 1).friction == 0.5);
    cr_assert_eq(read.count, 2);
    cr_expect_float_eq(read.spheres[0].mass, 4 * M_PI, 1e-12);
    cr_expect(read.spheres[1].id == 2 && read.spheres[1].mass == 2.5);
    cr_expect_str_eq(material_of(&read, 1), "steel");
    step(&read, 8);
    expect_vector(read.spheres[0].position, 1 + 1, 2 + 6 / 2.0, 3 - 2 / 2.0);
    expect_vector(read.spheres[0].spin, 0, 4, 0);
    expect_vector(read.spheres[1].position, 9, 9, 9);
}

Test(scene, every_key_reaches_the_world) {
    expect_a_whole_scene();
}

Test(scene, a_decimal_comma_locale_changes_nothing) {
    use_comma_locale();
    expect_a_whole_scene();
}

Test(scene, the_domains_faces_are_of_its_material) {
    loaded read = load(yaml("dt: 0.25\ndomain: {min: [-9, -9, 0], max: [9, 9, 9], material: soft}\n"
                            "materials: {hard: {restitution: 1}, soft: {restitution: 0.25}}\n"
                            "spheres: [{position: [0, 0, 1], radius: 0.4, velocity: [0, 0, -1]}]\n"));
    step(&read, 4);
    expect_vector(read.spheres[0].velocity, 0, 0, sqrt(1 * 0.25));
}

Test(scene, a_fill_follows_its_keys_and_the_seed) {
    scene_request request = yaml("dimensions: 2\n" TWO_MATERIALS "spheres:\n"
                                 "  - {fill: {min: [0, 0], max: [20, 10]}, fraction: 0.25, radius: 0.5,\n"
                                 "     material: steel, velocity: [3, 4]}\n");
    const loaded read = load(request);
    cr_assert_eq(read.count, (size_t)round(0.25 * 200 / (M_PI / 4)));
    expect_vector(read.spheres[7].velocity, 3, 4, 0);
    cr_expect_str_eq(material_of(&read, 7), "steel");
    const double x = read.spheres[0].position.x;
    cr_expect_neq(load((scene_request){.source = request.source, SETTINGS("seed=2")}).spheres[0].position.x, x);
}

Test(scene, a_file_is_found_beside_the_scene_then_scaled_typed_and_tiled) {
    mkdir("my scène", 0777);
    write_file("my scène/bed.data", TWO_ATOMS);
    write_file("my scène/s.yaml", "dt: 1\ndomain: {boundary: periodic}\n" TWO_MATERIALS "spheres:\n"
                                  "  - {file: bed.data, scale: 0.5, types: {2: steel}, fixed_types: [2],\n"
                                  "     replicate: [2, 1, 3]}\n"
                                  "  - {position: [4, 9, 14], radius: 0.1}\n");
    loaded read = load((scene_request){.source = "my scène/s.yaml"});
    cr_assert_eq(read.count, 13);
    const prill_sphere last = read.spheres[11];
    cr_expect(last.id == 30 && read.spheres[12].id == 31 && last.radius == 0.5 && last.fixed &&
              !read.spheres[10].fixed);
    cr_expect_float_eq(last.mass, 3 * M_PI / 6, 1e-12);
    expect_vector(last.position, 3 + 5, 3.5, 4 + 2 * 15);
    cr_expect_str_eq(material_of(&read, 10), "glass");
    cr_expect_str_eq(material_of(&read, 11), "steel");
    step(&read, 32); // at 0.5 a step, once round the tiled box of length 10, and 6 further
    expect_vector(read.spheres[0].position, 0.5 + 6, 1, 1.5);
}

Test(scene, a_table_is_tiled_by_the_box_that_its_entry_gives) {
    write_file("t.txt", "x y z\n1 1 1\n");
    const loaded read = load(
        yaml("spheres: [{file: t.txt, radius: 0.5, box: {min: [0, 0, 0], max: [2, 3, 4]}, replicate: [2, 2, 1]}]"));
    cr_assert_eq(read.count, 4);
    expect_vector(read.spheres[3].position, 3, 4, 1);
    expect_refused(yaml("spheres:\n- file: t.txt\n  radius: 1\n  replicate: [2, 2, 1]"), "s.yaml:4: t.txt has no box");
}

Test(scene, only_the_key_spheres_makes_a_scene_of_a_file_whose_name_says_nothing) {
    const char *const texts[] = {"# spheres: 1\n0 0 0 7\n", "Number of spheres: 1\n0 0 0 7\n",
                                 "dt: 1\n  \nspheres :\n- {position: [0, 0, 0], radius: 7}\n",
                                 "{\"dt\": 1, \"spheres\": [{\"position\": [0, 0, 0], \"radius\": 7}]}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_eq(load((scene_request){.source = write_file("grains.txt", texts[i])}).spheres[0].radius, 7);
    expect_refused((scene_request){.source = write_file("a.pvd", "<DataSet name=\"spheres\"/>")}, "an index of frames");
}

Test(scene, ids_that_clash_are_refused_unless_renumbered) {
    write_file("bed.data", TWO_ATOMS);
    expect_refused(yaml(BALL "  - {file: bed.data}\n"), "bed.data:8: duplicate id 1");
    cr_expect_eq(load(yaml(BALL "  - {file: bed.data, renumber: true}\n")).spheres[2].id, 3);
}

Test(scene, a_files_materials_and_types_are_checked_against_the_scene) {
    write_file("t.csv", "x,y,z,r,material\n0,0,0,1,glass\n5,0,1,1,stele\n");
    expect_refused(yaml(TWO_MATERIALS "spheres: [{file: t.csv}]"),
                   "t.csv:3: the scene has no material \"stele\"; did you mean \"steel\"?");
    const loaded read = load(yaml(TWO_MATERIALS "spheres: [{file: t.csv, types: {stele: steel}, fixed_types: [7]}]"));
    cr_expect_str_eq(material_of(&read, 1), "steel");
    expect_note(&read, "no sphere of the type \"7\"");
    expect_refused(yaml("dimensions: 2\nspheres: [{file: t.csv}]"), "t.csv:3: in two dimensions");
}

Test(scene, settings_replace_values_and_add_those_left_out) {
    write_file("s.yaml",
               "time: 1\n" TWO_MATERIALS "spheres:\n  - &ball {position: [0, 0, 1], radius: 0.5}\n  - *ball\n");
    const loaded read = load((scene_request){
        .source = "s.yaml",
        SETTINGS("materials.glass.friction=0.4", "materials.steel.restitution=1", "spheres[1].position[0]=7",
                 "spheres.0.velocity=[0,0,-1]", "spheres[2]={position: [3, 3, 3], radius: 2}", "steps=12",
                 "walls[0].plane.point=[0,0,0]", "walls[0].plane.normal=[0,0,1]", "materials.glas.density=1")});
    cr_expect(pair_of(&read, 0, 0).friction == 0.4 && pair_of(&read, 1, 1).restitution == 1);
    cr_expect(read.contents.steps == 12 && isnan(read.contents.time));
    cr_assert_eq(read.count, 3);
    expect_vector(read.spheres[0].position, 0, 0, 1);
    expect_vector(read.spheres[0].velocity, 0, 0, -1);
    expect_vector(read.spheres[1].position, 7, 0, 1);
    cr_expect_str_eq(wall_names(&read), "wall1 ");
    expect_note(&read, "\"glas\" is a new material");
}

Test(scene, a_bad_setting_is_named_in_the_error) {
    const char *const cases[][2] = {
        {"gravty=[0,0,1]", "unknown key \"gravty\"; did you mean \"gravity\"?"},
        {"dt=-1", "dt must be a positive number, or auto"},
        {"dt", "expected PATH=VALUE"},
        {"dt=[1", "not valid YAML"},
        {"spheres[5].radius=1", "\"5\" is not an index into a list of 1"},
        {"spheres[0].radius.x=1", "\"0.5\" is a single value"},
    };
    write_file("s.yaml", BALL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused((scene_request){.source = "s.yaml", SETTINGS(cases[i][0])},
                       formatted("--set %s: %s", cases[i][0], cases[i][1]));
}

Test(scene, faults_name_the_file_the_line_and_the_cause) {
    const char *const cases[][2] = {
        {"materials:\n  glass: {frction: 1}", "4: unknown key \"frction\"; did you mean \"friction\"?"},
        {"  - {fil: {min: [0, 0, 0], max: [1, 1, 1]}, count: 1}", "3: unknown key \"fil\"; did you mean \"fill\"?"},
        {"  - {fiel: a.csv}", "3: unknown key \"fiel\"; did you mean \"fi"},
        {"dt: 1\ndt: 2", "4: duplicate key \"dt\", which line 3 also has"},
        {"  - {position: [0, 0, 0], radius: -1}", "3: radius must be a positive number, not \"-1\""},
        {"  - {position: [0, .nan, 0], radius: 1}", "3: each entry of position must be a finite number"},
        {"  - {position: [0, 0, 0]}", "3: each entry of spheres needs \"radius\""},
        {"  - {position: [0, 0, 0], radius: 1, material: gold}", "3: the scene has no material \"gold\""},
        {"  - {fill: {min: [0, 0, 0], max: [1, 1, 1]}, radius: 1}", "3: each entry of spheres needs \"count\" or"},
        {"  - {fill: {min: [0, 0, 0], max: [1, 1, 1]}, radius: [2, 1], count: 1}", "3: a fill's radii"},
        {"  - {file: absent.csv}", "3: cannot read absent.csv"},
        {"gravity: [0, -9.81]", "3: gravity must be a list [x, y, z], not a list of 2"},
        {"dt: 0,01", "3: dt must be a positive number, or auto, not \"0,01\""},
        {"dt:", "3: dt is empty"},
        {"steps: 1.5", "3: steps must be a whole number"},
        {"time: 1\nsteps: 1", "4: give \"time\" or \"steps\", not both"},
        {"prill: 2", "3: prill must be 1"},
        {"materials: {a: {restitution: 1.1}}", "3: restitution must be a number from 0 to 1"},
        {"domain: {boundary: wall}", "3: the domain needs min and max"},
        {"domain: {min: [0, 0, 0], max: [9, 9, 9], boundary: [wall, [periodic, wall], wall]}", "3: an axis is"},
        {"domain: {min: [0, 0, 0], max: [9, 9, 9], material: gold}", "3: the scene has no material \"gold\""},
        {"domain: {min: [0, 0, 0], max: [9, 0, 9]}", "3: "},
        {"walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 0]}}]", "3: "},
        {"\tdt: 1", "3: not valid YAML"},
        {"dt:\u00A01\nseed: 1", "4: not valid YAML: could not find expected ':'; line 3 has a tab or a no-break"},
        {"# caf\xE9\n", "3: "},
        {"dt: *nowhere", "3: the alias *nowhere"},
        {"---\ndt: 1", "4: a second YAML document"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(yaml(formatted(BALL "%s\n", cases[i][0])), formatted("s.yaml:%s", cases[i][1]));
    expect_refused(yaml(""), "s.yaml:1: a scene needs \"spheres\"");
}

Test(scene, only_a_near_spelling_is_suggested) {
    const char *const cases[][2] = {
        {"materials: {a: {cohesion: 1}}", "unknown key \"cohesion\"; the keys here are: density, young, poisson,"},
        {"materials: {a: {static_friction: 1}}", "\"static_friction\"; the keys here are"},
        {"materials: {a: {restitusoin: 1}}", "did you mean \"restitution\"?"},
        {"materials: {a: {Density: 1}}", "did you mean \"density\"?"},
        {"g: 9.81", "view, probes, rules, forces, fluid, output"},
        {"td: 1", "did you mean \"dt\"?"},
        {"heat: 1", "\"heat\"; the keys here are"},
        {"  - {position: [0, 0, 0], radius: 1, material: c}\nmaterials: {a: , b: }", "\"c\"; its materials are: a, b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(yaml(formatted(BALL "%s\n", cases[i][0])), cases[i][1]);
}

Test(scene, nesting_and_the_growth_of_aliases_are_bounded) {
    char brackets[10001] = {0};
    memset(brackets, '[', sizeof brackets - 1);
    expect_refused(yaml(formatted("spheres: %s", brackets)), "nested more than");
    const char *text = formatted("a0: &a0 \"%10000s\"\n", "");
    for (int i = 0; i < 30; i++)
        text = formatted("%sa%d: &a%d [*a%d, *a%d]\n", text, i + 1, i + 1, i, i);
    expect_refused(yaml(text), "aliases expand to more than");
    expect_refused(yaml("spheres: &own [*own]"), "no finished anchor");
}

Test(scene, the_built_in_gas_has_its_stated_size_and_temperature) {
    const loaded read = load((scene_request){.source = "gas"});
    cr_assert_eq(read.count, 262144);
    double squares = 0, farthest = 0;
    for (size_t i = 0; i < read.count; i++) {
        const prill_vec3 v = read.spheres[i].velocity;
        squares += read.spheres[i].mass * (v.x * v.x + v.y * v.y + v.z * v.z);
        farthest = fmax(farthest, read.spheres[i].position.x);
    }
    cr_expect_float_eq(squares / 3 / 262144, 1, 1e-9);
    cr_expect_float_eq(262144 * M_PI / 6 / pow(farthest, 3), 0.3, 0.01);
    expect_refused((scene_request){.source = "gass"}, "the built-in scenes are: bed, default, gas, pile");
}

Test(scene, the_default_scene_fills_completely) {
    const loaded read = load((scene_request){.source = "default"});
    cr_expect_geq(read.count, 200000);
    cr_expect_null(prill_world_warning(read.contents.world, 0));
}
