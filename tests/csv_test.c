#include "base/random.h"
#include "io/frame.h"
#include "loaded.h"

TestSuite(csv, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static scene_request csv(const char *text) {
    return (scene_request){.source = write_file("s.csv", text)};
}

Test(csv, columns_are_found_by_name_and_spheres_come_in_id_order) {
    const loaded read = load(csv("material,az,ay,ax,wz,wy,wx,vz,vy,vx,mass,diameter,z,y,x,id\n"
                                 "glass,12,11,10,9,8,7,6,5,4,2.5,0.5,3,2,1,70\n"
                                 ",0,0,0,0,0,0,0,0,0,1,1,0,0,0,5\n"));
    cr_assert_eq(read.count, 2);
    const prill_sphere sphere = read.spheres[1];
    cr_expect(read.spheres[0].id == 5 && sphere.id == 70 && sphere.radius == 0.25 && sphere.mass == 2.5);
    expect_vector(sphere.position, 1, 2, 3);
    expect_vector(sphere.velocity, 4, 5, 6);
    expect_vector(sphere.spin, 7, 8, 9);
    expect_vector(sphere.acceleration, 10, 11, 12);
    cr_expect_str_eq(material_of(&read, 0), "default");
    cr_expect_str_eq(material_of(&read, 1), "glass");
}

Test(csv, mass_comes_from_the_files_density_or_else_the_materials) {
    cr_expect_float_eq(load(csv("x,y,z,r,density\n0,0,0,1,3\n")).spheres[0].mass, 4 * M_PI, 1e-12);
    cr_expect_float_eq(load(csv("x,y,z,r\n0,0,0,1\n")).spheres[0].mass, 4000 * M_PI / 3, 1e-9);
}

Test(csv, four_unnamed_columns_are_a_position_and_a_radius_with_a_note) {
    scene_request request = {.source = write_file("grains.txt", "1 2 3 0.5\n")};
    const loaded read = load(request);
    expect_vector(read.spheres[0].position, 1, 2, 3);
    cr_expect_eq(read.spheres[0].radius, 0.5);
    expect_note(&read, "read as x y z radius");
    request.radius = 1;
    expect_refused(request, "grains.txt:1: four unnamed columns could be");
}

Test(csv, a_file_without_radii_needs_one_to_be_given) {
    const char *const texts[] = {"x,y,z\n1,2,3\n", "1,2,3\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        scene_request request = csv(texts[i]);
        expect_refused(request, "--radius");
        request.radius = 0.125;
        cr_expect_eq(load(request).spheres[0].radius, 0.125);
    }
}

Test(csv, columns_that_are_not_used_are_named) {
    const loaded read = load(csv("# x y z vel_x r colour\n0 0 0 5 1 red\n"));
    expect_note(&read, "not used: vel_x, colour");
}

Test(csv, ids_from_zero_are_raised_with_a_note) {
    const loaded read = load(csv("id,x,y,z,r\n1,9,0,0,1\n0,0,0,0,1\n"));
    cr_expect(read.spheres[1].id == 2 && read.spheres[1].position.x == 9);
    expect_note(&read, "raised by one");
}

Test(csv, bad_spheres_are_refused_with_their_line) {
    expect_refused(csv("x,y,z,r\n0,0,0,1\n0,0,0,-1\n"), "s.csv:3: the radius must be positive");
    expect_refused(csv("x,y,z,diameter\n0,0,0,0\n"), "s.csv:2: the diameter must be positive");
    expect_refused(csv("x,y,z,r,mass\n0,0,0,1,0\n"), "s.csv:2: the mass must be positive");
    expect_refused(csv("x,y,z,r\n0,NaN,0,1\n"), "s.csv:2: y is \"NaN\"");
    expect_refused(csv("id,x,y,z,r\n1.5,0,0,0,1\n"), "s.csv:2: the id 1.5 is not a whole number");
    expect_refused(csv("id,x,y,z,r\n7,0,0,0,1\n2,0,0,0,1\n7,0,0,0,1\n"), "s.csv:4: duplicate id 7, which line 2");
    expect_refused(csv("x,y,r\n0,0,1\n"), "s.csv:1: the header has no column \"z\"");
}

static prill_sphere random_sphere(uint32_t index, uint32_t materials) {
    const double size = pow(10, (double)(index % 40) - 20);
    double v[12];
    for (uint32_t i = 0; i < 12; i++)
        v[i] = size * random_normal((random_key){.seed = index}, i).values[0];
    return (prill_sphere){{v[0], v[1], v[2]},  {v[3], v[4], v[5]},  {v[6], v[7], v[8]},           .radius = fabs(v[9]),
                          .mass = fabs(v[10]), .id = 3 * index + 1, .material = index % materials};
}

static void expect_round_trip(void) {
    const char *const names[] = {"plain", "=1+1", "'=x", "'", "a, \"b\"", " padded ", "two\nlines", "%s é", "-", "#1"};
    enum { COUNT = 400 };
    const prill_world_def def = prill_default_world_def();
    const prill_surface surface = prill_default_surface();
    prill_world *world;
    cr_assert_eq(prill_world_create(&def, &world, NULL), PRILL_OK);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_eq(prill_world_add_material(world, names[i], 1, &surface, NULL, NULL), PRILL_OK);
    prill_sphere spheres[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        spheres[i] = random_sphere(i, COUNT_OF(names));
    cr_assert_eq(prill_world_add_spheres(world, spheres, COUNT, NULL), PRILL_OK);
    cr_assert_eq(prill_world_write_particles(world, "written.csv", NULL, NULL), PRILL_OK);
    prill_world_destroy(world);

    expect_text(read_file("written.csv"), "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,material\n1,");
    expect_text(read_file("written.csv"), ",'=1+1\n");
    const loaded read = load((scene_request){.source = "written.csv"});
    cr_assert_eq(read.count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert_arr_eq(&read.spheres[i], &spheres[i], offsetof(prill_sphere, material), "sphere %zu", i);
        cr_assert_str_eq(material_of(&read, i), names[i % COUNT_OF(names)]);
    }
}

Test(csv, a_written_file_reads_back_to_the_same_bits_and_names) {
    expect_round_trip();
}

Test(csv, a_decimal_comma_locale_writes_and_reads_the_same_file) {
    expect_round_trip();
    const char *plain = read_file("written.csv");
    use_comma_locale();
    expect_round_trip();
    cr_expect(strcmp(read_file("written.csv"), plain) == 0);
}

Test(csv, the_published_tables_read_with_their_published_figures) {
    const loaded yade = load((scene_request){.source = sample_path("triax.spheres")});
    cr_assert_eq(yade.count, 100);
    double volume = 0;
    for (size_t i = 0; i < yade.count; i++)
        volume += sphere_volume(yade.spheres[i].radius);
    cr_expect_float_eq(volume, 0.555183, 1e-6);
    cr_expect_eq(load((scene_request){.source = sample_path("teddybear.csv")}).count, 18);
}
